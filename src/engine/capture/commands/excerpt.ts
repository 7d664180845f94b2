import type { Verdict } from "../recorded";
import { type Line, type LineKind, linesOf } from "./output-lines";

const GAP = "…";
const FAILURE_ROOM = { lines: 25, characters: 1200 };
const SUMMARY_ROOM = { lines: 5, characters: 400 };

/** The telling lines of plain output, in their order. A line of `…` stands where something other than noise was left out. */
export function excerptOf(output: string, verdict: Verdict): string {
  const lines = withoutNoise(linesOf(output));
  const isFailure = verdict === "failed";
  const room = isFailure ? FAILURE_ROOM : SUMMARY_ROOM;
  const chosen = new Set<number>();
  const seen = new Set<string>();
  let excerpt = "";
  for (const at of (isFailure ? failureLines(lines) : summaryLines(lines)).slice(0, 200)) {
    const text = lines[at].text.trim();
    if (seen.has(text)) continue;
    const longer = render(lines, chosen.add(at));
    if (longer.length > room.lines || longer.join("\n").length > room.characters) chosen.delete(at);
    else {
      excerpt = longer.join("\n");
      seen.add(text);
    }
  }
  return excerpt;
}

/** Timings go too, so that two runs that end alike have one excerpt. */
function withoutNoise(lines: Line[]): Line[] {
  return lines
    .filter(({ kind }) => kind !== "noise")
    .map(({ text, kind }) => {
      const tidy = text.replace(/^([=_!-])\1{3,} (.*) \1{4,}$/, (_all, rule: string, title: string) => `${rule.repeat(3)} ${title} ${rule.repeat(3)}`);
      const isReport = kind === "test" || kind === "failure" || kind === "success";
      return { kind, text: isReport ? tidy.replace(/(?:;? finished in| in)?\s\(?\d[\d.]* ?m?s\)?(?= ===$|$)/, "").replace(/^\[?\d+:\d\d:\d\d(?: [AP]M)?(?:\]| -) /, "") : tidy };
    });
}

/** Places in `lines`, the most wanted first. */
function failureLines(lines: Line[]): number[] {
  const marked = placesOf(lines, "error");
  const errors = marked.length > 0 ? marked : placesOf(lines, "complaint");
  const tests = placesOf(lines, "test");
  const summary = placesOf(lines, "failure").slice(-3);
  const [first = tests[0], ...others] = errors;
  if (first === undefined) return [...summary, ...lastPlaces(lines, 12)];
  const near = (from: number, to: number): number[] => lines.slice(Math.max(from, 0), to).map((_line, at) => Math.max(from, 0) + at);
  const isFrame = (at: number): boolean => lines[at].kind === "frame";
  const after = near(first + 1, first + 30).filter(isFrame).slice(0, 3);
  // Python prints the innermost frame last, before the error.
  const before = near(first - 8, first).filter(isFrame).slice(-2);
  const details = near(first + 1, first + 8).filter((at) => !isFrame(at));
  const title = tests.findLast((at) => at < first);
  return [
    first,
    ...summary,
    ...(title === undefined ? [] : [title]),
    ...others.slice(-1),
    ...after.slice(0, 1),
    ...before,
    ...details.slice(0, 4),
    ...near(first - 1, first),
    ...others.slice(0, 4),
    ...after,
    ...tests.slice(0, 3),
    ...details,
    ...(lines.length <= 10 ? near(0, 10) : []),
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
