/** A stretch of a turn: prose with its code, a tool call, or the rule that SpecStory puts between them. */
export interface TurnPart {
  kind: "text" | "tool" | "rule";
  text: string;
}

export interface SpecStoryTurn {
  isUsers: boolean;
  isSubagent: boolean;
  /** What the heading has in brackets: a model, a time, both or nothing. */
  detail: string;
  time?: number;
  pieces: TurnPart[];
}

const HEADING = /^_\*\*(User|Agent|Assistant|)( - sidechain)?(?: \((.*)\))?\*\*_\s*$/;
const TIME = /(\d{4}-\d\d-\d\d)[ _](\d\d)[:-](\d\d)(?:[:-](\d\d)(?!\d))?(Z|[+-]\d\d:?\d\d)?/;
const FENCE = /^ {0,3}(`{3,})([^`]*)$/;
const BLOCKS = [
  { opens: /^<tool-use[ >]/, closes: /<\/tool-use>\s*$/ },
  { opens: /^<think>/, closes: /<\/think>\s*$/ },
];

/** Without a zone, it is this machine's time. */
export function timeIn(text: string): number | undefined {
  const [, day, hour, minute, second = "00", zone = ""] = TIME.exec(text) ?? [];
  return (day && Date.parse(`${day}T${hour}:${minute}:${second}${zone}`)) || undefined;
}

/** SpecStory escapes nothing, so a heading counts only where it would have written one itself. Thinking is left out. */
export function turnsIn(lines: string[]): { head: string; turns: SpecStoryTurn[] } {
  const [ends, turns, head] = [blockEnds(lines), [] as SpecStoryTurn[], [] as string[]];
  for (let at = 0; at < lines.length; at++) {
    const [line, turn] = [lines[at], turns.at(-1)];
    const next = turnAt(line, turns);
    if (next) turns.push(next);
    else if (!turn) head.push(line);
    else {
      const blockEnd = ends.get(at);
      const end = blockEnd ?? fenceEnd(lines, at) ?? at;
      const text = lines.slice(at, end + 1).join("\n");
      const last = turn.pieces.at(-1);
      at = end;
      if (blockEnd !== undefined && !turn.isUsers) {
        if (line.startsWith("<tool-use")) turn.pieces.push({ kind: "tool", text });
      } else if (line.trim() === "---") turn.pieces.push({ kind: "rule", text });
      else if (last?.kind === "text") last.text += `\n${text}`;
      else if (line.trim()) turn.pieces.push({ kind: "text", text });
    }
  }
  return { head: head.join("\n"), turns };
}

function turnAt(line: string, earlier: SpecStoryTurn[]): SpecStoryTurn | undefined {
  const [, speaker, sidechain, detail = ""] = HEADING.exec(line) ?? [];
  if (speaker === undefined) return undefined;
  const turn = { isUsers: speaker === "User", isSubagent: Boolean(sidechain), detail, time: timeIn(detail), pieces: [] };
  const [first, last] = [earlier[0], earlier.at(-1)];
  if (!last) return turn;
  // History that is quoted is older than the session that quotes it.
  const isQuoted = first.time !== undefined && (turn.time === undefined ? turn.isUsers : turn.time < first.time);
  // In doubt, words are the agent's.
  if (!turn.isUsers) return isQuoted ? { ...turn, time: undefined } : turn;
  return !isQuoted && (last.isUsers || last.pieces.at(-1)?.kind === "rule") ? turn : undefined;
}

/** The last line of each tool call and thought, by its first. A call may show a file that has calls of its own, whole or in part. */
function blockEnds(lines: string[]): Map<number, number> {
  const ends = new Map<number, number>();
  for (const { opens, closes } of BLOCKS) {
    const [open, waiting] = [[] as number[], [] as number[]];
    lines.forEach((line, at) => {
      if (opens.test(line)) for (const list of [open, waiting]) list.push(at);
      if (!closes.test(line)) return;
      // The nearest end stands until a block's own is found.
      for (const start of [...waiting.splice(0), ...open.splice(-1)]) ends.set(start, at);
    });
  }
  return ends;
}

/** Nothing for a fence that was never closed, as in a reply that was cut short. */
function fenceEnd(lines: string[], start: number): number | undefined {
  const marks = FENCE.exec(lines[start])?.[1];
  for (let at = start + 1; marks && at < lines.length; at++) {
    const [, found = "", language] = FENCE.exec(lines[at]) ?? [];
    if (found.length >= marks.length) return language.trim() ? undefined : at;
    if (marks.length === 3 && BLOCKS[0].opens.test(lines[at])) break;
  }
  return undefined;
}
