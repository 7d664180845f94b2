import { headOfError } from "../../api/fix-wording";
import { groupBy } from "../../platform/grouping";
import { codeSpan, codeSpansIn } from "../../platform/markdown";
import type { RetryPoint, RulePoint } from "../analysis/analyse";
import type { OutlinedAnalysis } from "../analysis/outline";
import type { Point } from "../analysis/point";
import { pathsMeantBy } from "../anchors/named-paths";
import type { KnownFix } from "../fixes/known-fix";
import { bareCommandOf, remedyIdOf } from "../fixes/same-fix";
import { findConflicts } from "../language/likeness/conflicts";
import { takenBack } from "../language/claims/retractions";
import { stanceOf } from "../language/claims/rules";
import { isCommandInstructed, isInstructed, namesCommand, repeatsRule, reverses, wordingOf } from "../language/likeness/already-said";
import { linesOverlap } from "../records/citations";
import { firstWordsOf, partsOf } from "../shell/command-key";
import { newLastingId } from "../store/entry-id";
import type { LearntLesson } from "./lesson-store";

const IMPORTANCE = { conventions: 8, decisions: 7, howto: 6 };
/** In how many sessions a thing must have happened. A remedy that was needed twice may be chance. */
const LEAST_SESSIONS = { form: 2, remedy: 3 };
const MOST_SOURCES = 4;

/** A rule, each time that it was said. `first` is its place among all that were. */
interface Thread extends Pick<LearntLesson, "id" | "text" | "replaces" | "retiredBy"> {
  first: number;
  points: RulePoint[];
  isReplaced?: true;
}

/** What needs no model: the person's explicit rules, and the commands that work here. `instructions` is what every agent is told anyway. */
export function sureLessons(analyses: OutlinedAnalysis[], fixes: KnownFix[], instructions: string[]): LearntLesson[] {
  const lines = instructions.flatMap((passage) => passage.split("\n"));
  return [...rules(analyses, lines), ...workingForms(analyses, lines), ...remedies(fixes, lines)];
}

function rules(analyses: OutlinedAnalysis[], instructions: string[]): LearntLesson[] {
  const said = analyses.flatMap((analysis) => analysis.rules);
  if (said.length === 0) return [];
  const wordings = said.map(({ text }) => wordingOf(text));
  const pairOf = (one: number, other: number): string => [said[one].text, said[other].text].sort().join("\n");
  const conflicts = new Set(findConflicts(said).map(({ one, other }) => pairOf(one, other)));
  const threads: Thread[] = [];
  const standing = (): Thread[] => threads.filter(({ isReplaced, retiredBy }) => !isReplaced && !retiredBy);
  const state = (point: RulePoint, at: number): void => {
    const reversed = standing().filter(
      ({ first }) => reverses(wordings[at].stance, wordings[first].stance) || conflicts.has(pairOf(at, first)),
    );
    for (const old of reversed) old.isReplaced = true;
    const same = standing().find(({ first }) => repeatsRule(wordings[at], wordings[first]));
    const [{ text, time }, replaces] = [point, reversed.map(({ id }) => id)];
    // A rule that comes back after it was reversed is a new lesson.
    const isBack = threads.some((each) => each.text === text);
    same?.points.push(point);
    same?.replaces.push(...replaces);
    if (!same) threads.push({ first: at, text, points: [point], id: newLastingId(isBack ? `${text} ${time}` : text), replaces });
  };
  const retract = ({ text, sources }: Point): void => {
    const earlier = standing().filter(({ points }) => !points.some((point) => linesOverlap(point.sources[0], sources[0])));
    for (const old of takenBack(text, earlier)) old.retiredBy = sources;
  };
  const places = new Map<Point, number>(said.map((point, at) => [point, at]));
  for (const point of inOrder(analyses, ({ rules, retractions }) => [...rules, ...retractions])) {
    const at = places.get(point);
    if (at === undefined) retract(point);
    else state(said[at], at);
  }

  const [told, named] = [instructions.map(stanceOf), namesIn(analyses)];
  return threads
    .filter((thread) => !isInstructed(thread, told))
    .map(({ points, id, replaces, retiredBy }) => {
      const [{ text, kind }] = points;
      const importance = IMPORTANCE[kind] + Number(points.length > 1);
      return { ...evidenceOf(points), ...named(text), id, kind, origin: "person", text, quote: text, importance, replaces, retiredBy };
    });
}

/** Within one second, a record's lines give the order. */
function inOrder(analyses: OutlinedAnalysis[], pointsOf: (analysis: OutlinedAnalysis) => Point[]): Point[] {
  return analyses
    .flatMap((analysis) => pointsOf(analysis).sort((one, other) => one.sources[0].startLine - other.sources[0].startLine))
    .sort((one, other) => one.time - other.time);
}

/** Finds the files and commands in a sentence, by their look or because the sessions have used them. */
function namesIn(analyses: OutlinedAnalysis[]): (text: string) => Pick<LearntLesson, "files" | "commands"> {
  const changed = [...new Set(analyses.flatMap(({ names }) => names.files))];
  const run = new Set(analyses.flatMap(({ names }) => names.commands));
  return (text) => {
    const files = pathsMeantBy(text, changed);
    const commands = [
      ...codeSpansIn(text).flatMap((span) => (/^[a-z./][\w./-]* [\w-]/.test(span) ? firstWordsOf(span) : [])),
      ...[...run].filter((command) => command.includes(" ") && namesCommand(text, command)),
    ];
    return { files: [...new Set(files)], commands: [...new Set(commands)] };
  };
}

function workingForms(analyses: OutlinedAnalysis[], instructions: string[]): LearntLesson[] {
  const retries = analyses.flatMap((analysis) => analysis.retries);
  return [...groupBy(retries, ({ failed }) => failed)].flatMap(([failed, all]): LearntLesson[] => {
    if (sessionsAmong(all) < LEAST_SESSIONS.form) return [];
    const [words, first] = [firstWordsOf(failed), Math.min(...all.map(({ time }) => time))];
    const passes = analyses
      .filter(({ end, names }) => end >= first && names.commands.includes(words))
      .flatMap(({ lastRuns }) =>
        lastRuns.filter(({ passed, command }) => passed && command.includes(failed) && partsOf(command).includes(failed)),
      );
    const since = all.filter(({ time }) => passes.every((pass) => pass.time < time));
    const points = commonest(since, ({ text }) => text);
    if (sessionsAmong(points) < LEAST_SESSIONS.form) return [];
    const [{ text: passed }] = points;
    if (!namesCommand(failed, passed) && isCommandInstructed(passed, instructions)) return [];
    const text = `Run ${codeSpan(passed)}, not ${codeSpan(failed)}, which fails here${withError(points)}.`;
    return [howto(newLastingId(`form ${failed}`), text, points, [failed])];
  });
}

/** One command, with no edit, has put a failure right again and again. */
function remedies(fixes: KnownFix[], instructions: string[]): LearntLesson[] {
  const cured = fixes
    .filter(({ isOneStep }) => isOneStep)
    .map(({ fix, session, sources }): RetryPoint & { id?: string } => {
      const { command, error, steps, agent, time } = fix;
      const [text, failed] = [steps[0], command].map(bareCommandOf);
      const cited = [sources.failure, ...sources.changes];
      return { id: remedyIdOf(fix), text, failed, error: headOfError(error), sources: cited, time: Date.parse(time), agent, session };
    });
  return [...groupBy(cured, ({ id }) => id)].flatMap(([id, points]) => {
    const [{ text: step }] = points;
    if (!id || sessionsAmong(points) < LEAST_SESSIONS.remedy || step.length > 120 || isCommandInstructed(step, instructions)) return [];
    const alike = withError(points) ? commonest(points, ({ error }) => error) : points;
    const failing = [...new Set(alike.map(({ failed }) => failed))].slice(0, 3);
    const text = `When ${failing.map((command) => codeSpan(command, 80)).join(" or ")} fails${withError(points)}, run ${codeSpan(step)}.`;
    return howto(id, text, points, failing);
  });
}

function howto(id: string, text: string, points: Point[], commands: string[]): LearntLesson {
  const facts = { kind: "howto", origin: "proven", importance: IMPORTANCE.howto + Number(sessionsAmong(points) > 3) } as const;
  return { ...evidenceOf(points), ...facts, id, text, files: [], commands, replaces: [] };
}

function withError(points: RetryPoint[]): string {
  const same = commonest(points, ({ error }) => error);
  return same.length > points.length / 2 && same[0].error ? ` with ${codeSpan(same[0].error, 100)}` : "";
}

function commonest<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  return [...groupBy(items, keyOf).values()].sort((one, other) => other.length - one.length).at(0) ?? [];
}

function sessionsAmong(points: Point[]): number {
  return new Set(points.map(({ session }) => session)).size;
}

/** The first lines are cited, so that retention keeps them and the lesson its wording. */
function evidenceOf(points: Point[]): Omit<Point, "text"> {
  const { time, agent, session } = points[points.length - 1];
  const firsts = [...groupBy(points, (point) => point.session).values()].map(([first]) => first);
  return { sources: firsts.slice(0, MOST_SOURCES).flatMap(({ sources }) => sources), time, agent, session };
}
