import type { Verdict } from "../../api/entry";
import { lineKindOf, type LineKind } from "./line-kind";
import { BUN_FAILURE, isUnhandled, latestCycle, linesOf, type Line } from "./output-lines";

const GAP = "…";
const FAILURE_ROOM = { lines: 25, characters: 1200 };
const SUMMARY_ROOM = { lines: 5, characters: 400 };
/** What a runner appends to a line. A longer unit, as in "retries after 5 seconds", is part of a title. */
const APPENDED_TIMING = /(?:; finished in| in)?\s[([]?\d[\d.]* ?m?s[)\]]?(?= ===$|$)/;

/** The telling lines of plain output, in their order. A line of `…` stands where something other than noise was left out. */
export function outputExcerpt(output: string, verdict: Verdict): string {
  const all = linesOf(output);
  const cycle = latestCycle(all);
  const lines = (cycle.length > 0 ? cycle : all).filter(({ kind }) => kind !== "noise").map(steady);
  const room = verdict === "failed" ? FAILURE_ROOM : SUMMARY_ROOM;
  const chosen = new Set<number>();
  const seen = new Set<string>();
  for (const at of verdict === "failed" ? failureLines(lines) : summaryLines(lines)) {
    const text = lines[at].text.trim();
    if (seen.has(text)) continue;
    const longer = render(lines, chosen.add(at));
    if (longer.length > room.lines || longer.join("\n").length > room.characters) chosen.delete(at);
    else seen.add(text);
  }
  return render(lines, chosen).join("\n");
}

/** Without timings, thread ids and the terminal's width, two runs that end alike have one excerpt. */
function steady({ text, kind }: Line): Line {
  if (kind === "error") return { kind, text: text.replace(/^(thread '[^']*') \(\d+\)/, "$1") };
  if (kind !== "test" && kind !== "failure" && kind !== "success") return { kind, text };
  return { kind, text: text.replace(/^([=_!])\1{3,} (.*) \1{3,}$/, "$1$1$1 $2 $1$1$1").replace(APPENDED_TIMING, "") };
}

/** Places in `lines`, the most wanted first. */
function failureLines(lines: Line[]): number[] {
  const marked = placesOf(lines, "error");
  const errors = marked.length > 0 ? marked : placesOf(lines, "complaint");
  const tests = placesOf(lines, "test");
  const summary = placesOf(lines, "failure").slice(-3);
  const first: number | undefined = errors[0] ?? tests[0];
  if (first === undefined) return [...summary, ...lastPlaces(lines, 12)];

  const between = (from: number, to: number): number[] => lines.slice(Math.max(from, 0), to).map((_line, at) => Math.max(from, 0) + at);
  const isFrame = (at: number): boolean => lines[at].kind === "frame";
  const titleOf = (error: number): number[] => {
    // Bun names a test under its error.
    const below = tests.find((at) => at > error);
    const above = tests.filter((at) => at < error).slice(-1);
    return below !== undefined && !isUnhandled(lines, error) && lines[below].text.includes(BUN_FAILURE) ? [below] : above;
  };
  const end = Math.min(tests.find((at) => at > first) ?? Infinity, first + 40);
  const following = between(first + 1, end);
  const frames = following.filter(isFrame).slice(0, 3);
  // Python prints the innermost frame last, before the error.
  const framesAbove = between(first - 8, first)
    .filter(isFrame)
    .slice(-2);
  const differences = following.filter((at) => /^\s*(?:[-+] |Expected|Received|> *\d+ \|)/.test(lines[at].text));
  const details = following.slice(0, 6).filter((at) => !isFrame(at) && !/^\s*\d+ ?\| /.test(lines[at].text));
  const others = [...errors.slice(1).slice(-1), ...errors.slice(1, 5)];
  // Out of its place, an error that a test only logged would read as the failure.
  const complaints = placesOf(lines, "complaint")
    .slice(0, 10)
    .filter((at) => lineKindOf(lines[at].text.trim()) === "complaint");
  return [
    first,
    ...summary,
    ...titleOf(first),
    ...others.slice(0, 1),
    ...frames.slice(0, 1),
    ...framesAbove,
    ...differences.slice(0, 4),
    ...details.slice(0, 3),
    ...between(first - 1, first),
    ...others.flatMap((at) => [at, ...titleOf(at)]),
    ...frames,
    ...details,
    ...(lines.length <= 10 ? between(0, 10) : complaints.slice(0, 2)),
  ];
}

function summaryLines(lines: Line[]): number[] {
  const summary = placesOf(lines, "success").slice(-3).reverse();
  return summary.length > 0 ? summary : lastPlaces(lines, lines.length <= SUMMARY_ROOM.lines ? SUMMARY_ROOM.lines : 3);
}

function placesOf(lines: Line[], wanted: LineKind): number[] {
  return lines.flatMap(({ kind }, at) => (kind === wanted ? [at] : []));
}

function lastPlaces(lines: Line[], count: number): number[] {
  return lines.slice(-count).map((_line, back) => lines.length - 1 - back);
}

function render(lines: Line[], chosen: Set<number>): string[] {
  const places = [...chosen].sort((a, b) => a - b);
  return places.flatMap((at, order) => (order > 0 && at > places[order - 1] + 1 ? [GAP, lines[at].text] : [lines[at].text]));
}
