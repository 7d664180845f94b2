/** What was entered at a prompt. If it is not whole, `text` is how it starts. */
export interface TypedLine {
  text: string;
  isWhole: boolean;
}

/** Takes the editor's latest word on the command. Gives nothing for a line that its user kept out of the history. */
export type TypedLineReader = (reported: string) => TypedLine | undefined;

/** What the hook in `bash-hook.ts` notes before each command. */
interface Mark {
  /** `unsure` is either a repeat of the last history entry or hidden. `partial` is a line of a paste whose earlier lines are lost. */
  kind: "whole" | "partial" | "unsure" | "hidden";
  /** It was entered together with the command before. */
  isContinued: boolean;
  /** Of the history entry, or of the paste so far. */
  checksum: number;
}

/** Follows one shell's marks, and says which of the editor's reports are whole lines and which are private. */
export class BashHistory {
  private next?: number;
  private wasPrivate = false;
  private lastWhole = "";

  constructor(private readonly readMarks: () => string) {}

  /** Call it once for each command, as it starts. */
  started(reported: string): TypedLineReader {
    const marks = this.marks();
    // After a reload, or under a reused process id, the earlier marks are not ours to judge by.
    const from = this.next ?? marks.findLastIndex(({ isContinued }) => !isContinued);
    const waiting = [...marks.entries()].filter(([at, { isContinued }]) => at >= from && !isContinued);
    const firstLine = reported.split("\n")[0];
    const textOf = ({ kind, checksum }: Mark): string | undefined =>
      kind === "hidden" || reported.startsWith(" ") ? undefined : [reported, firstLine].find((text) => checksumOf(text) === checksum);
    const match = waiting.find(([, mark]) => textOf(mark) !== undefined);
    // Commands that are typed ahead can outrun their events. Then a private one covers those around it.
    const doubt = waiting.findLast(([, mark]) => mark.kind !== "whole" && textOf(mark) === undefined);
    this.next = Math.max(from - 1, match?.[0] ?? -1, doubt?.[0] ?? -1) + 1;
    if (doubt || match) this.wasPrivate = doubt !== undefined;
    if (this.wasPrivate || reported.trim() === "") return () => undefined;
    if (!match) return () => ({ text: reported, isWhole: false });

    const [at, mark] = match;
    const shown = (textOf(mark) ?? reported).trimEnd();
    // The screen may space a repeat differently where it wraps.
    const text = mark.kind === "unsure" && checksumOf(this.lastWhole) === mark.checksum ? this.lastWhole : shown;
    this.lastWhole = text;
    return (latest) => this.withRestOfPaste(text, this.marks().slice(at + 1), latest);
  }

  private withRestOfPaste(text: string, later: Mark[], latest: string): TypedLine | undefined {
    // The integration does not notice a subshell, so what is pasted after one is not marked as continued.
    const end = text.startsWith("(") ? -1 : later.findIndex(({ isContinued }) => !isContinued);
    const rest = end < 0 ? later : later.slice(0, end);
    if (rest.some(({ kind }) => kind === "hidden" || kind === "unsure")) return undefined;
    if (rest.length === 0) return { text, isWhole: true };
    const isWhole = rest.every(({ kind, isContinued }) => kind === "whole" && isContinued) && checksumOf(latest) === rest.at(-1)?.checksum;
    return { text: isWhole ? latest : text, isWhole };
  }

  private marks(): Mark[] {
    const lines = this.readMarks().split("\n").slice(0, -1);
    return lines.map((line) => {
      const [kind, place, , checksum] = line.split(" ");
      const isKnown = kind === "whole" || kind === "partial" || kind === "unsure";
      return { kind: isKnown ? kind : "hidden", isContinued: Number(place) > 1, checksum: parseInt(checksum) };
    });
  }
}

/** Of the text without its blanks, as `cksum` prints it, which is the one checksum that every system has. It is not zlib's CRC-32. */
function checksumOf(text: string): number {
  const bytes = [...Buffer.from(text.replace(/[ \t\r\n]/g, ""))];
  for (let length = bytes.length; length > 0; length >>>= 8) bytes.push(length & 0xff);
  let sum = 0;
  for (const byte of bytes) {
    sum ^= byte << 24;
    for (let bit = 0; bit < 8; bit++) sum = sum < 0 ? (sum << 1) ^ 0x04c11db7 : sum << 1;
  }
  return ~sum >>> 0;
}
