/**
 * The editor's bash integration strips a leading space from a command, and with `ignorespace` never sees it. Bash's own history
 * still tells. Before each command, this prints nothing and appends one mark about the last history entry: its number and time,
 * its leading spaces and a checksum, and none of its text.
 */
export const MARKING_PS0 =
  "$([ -d \"${MEMORY_MARKS-}\" ] && { h=$(HISTTIMEFORMAT='%s|' builtin history 1); l=${h#*|}; " +
  'echo "${h%%|*}|${l%%[^ ]*}|$(printf %s "$l" | cksum)" >>"$MEMORY_MARKS/$$"; } 2>/dev/null)';

interface Mark {
  isNewEntry: boolean;
  hasLeadingSpace: boolean;
  checksum: number;
}

/** An entry older than this came from the history file, and is not the command that is starting. */
const FRESH_MS = 3000;

/** Follows one shell's marks, and says which commands its user kept out of the history. */
export class BashHistory {
  private lastEntry?: string;
  private lastShared?: string;
  private marks: Mark[] = [];

  /** `lines` are the marks since the last call, read at the time `now`. */
  isPrivate(command: string, lines: string[], now: number): boolean {
    // Pasted commands can outrun their events. Then one private mark covers them all.
    if (lines.length > 0) this.marks = lines.map((line) => this.read(line, now));
    // `ignoredups` also leaves out a command that repeats the last entry.
    const repeats = ({ checksum }: Mark): boolean => command === this.lastShared || checksum === posixChecksum(command);
    const isPrivate = this.marks.some((mark) => (mark.isNewEntry ? mark.hasLeadingSpace : mark.hasLeadingSpace || !repeats(mark)));
    if (!isPrivate) this.lastShared = command;
    return isPrivate;
  }

  private read(line: string, now: number): Mark {
    const [entry, spaces = "", sum = ""] = line.split("|");
    const addedAt = Number(/\d+$/.exec(entry)?.[0]) * 1000;
    const isNewEntry = this.lastEntry === undefined ? now - addedAt <= FRESH_MS : entry !== this.lastEntry;
    this.lastEntry = entry;
    return { isNewEntry, hasLeadingSpace: spaces !== "", checksum: parseInt(sum) };
  }
}

/** As `cksum` prints it, which is the one checksum that every system has. It is not zlib's CRC-32. */
function posixChecksum(text: string): number {
  const bytes = [...Buffer.from(text)];
  for (let length = bytes.length; length > 0; length >>>= 8) bytes.push(length & 0xff);
  let sum = 0;
  for (const byte of bytes) {
    sum ^= byte << 24;
    for (let bit = 0; bit < 8; bit++) sum = sum < 0 ? (sum << 1) ^ 0x04c11db7 : sum << 1;
  }
  return ~sum >>> 0;
}
