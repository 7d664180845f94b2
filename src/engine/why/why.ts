import { statSync } from "node:fs";
import { assertRange } from "../../api/place";
import type { LineRange, Why, WhyItem, WhyRequest } from "../../api/why";
import { MemoryError } from "../../platform/errors";
import { isInside } from "../../platform/paths";
import { count } from "../../platform/strings";
import type { Anchors } from "../anchors/anchors";
import { sourceBytesOf, sourceTextOf } from "../anchors/source-files";
import type { Sessions } from "../capture/sessions";
import { revertsAmong } from "../commits/reverts";
import { recentHistory, type HistoryServices } from "../digest/history";
import { passesIsolation, sessionSeenBy } from "../store/isolation";
import type { Layout } from "../store/layout";
import { changesOf } from "./changes";
import { CodeLines } from "./code-lines";
import { commitItem, rangesOf, type CommitItemServices } from "./commit-items";
import { linkWork } from "./link-work";
import { whyNotes } from "./note-items";
import { WorkReader } from "./recorded-work";
import { workItem, workItems } from "./work-items";

const MOST_REQUESTS_A_CHANGE = 5;
const MOST_OTHER_WORK = 20;
const IMPORT = /^ (?:import |from .+ import |\} from "|use .+ : :|using \p{Lu}|# include)/u;

type Services = HistoryServices & CommitItemServices & { anchors: Anchors; sessions: Sessions };

/** From lines to the commits that shaped them, to the recorded work behind each, to the lessons and notes on them. */
export async function whyOf(request: WhyRequest, services: Services): Promise<Why> {
  const { layout, mask } = services;
  const file = layout.normalised(request.file);
  const code = codeLinesOf(file, request.text, layout);
  const lines = request.lines && linesIn(code, request.lines, file);
  const asked = code ? askedIn(code, lines) : [];

  const { cache, everyFix } = await recentHistory(services);
  const only = sessionSeenBy(request.callerSession, services);
  const notes = (await services.anchors.notesOn({ file, text: request.text })).filter(({ entry }) => passesIsolation(only, entry));
  const covering = (await services.anchors.notesCovering(file)).filter((entry) => passesIsolation(only, entry));
  const isVisible = (session: string): boolean => passesIsolation(only, { session });
  const reader = new WorkReader({ cache, withdrawn: services.entryStatus.withdrawn(), isVisible });
  const names = await reader.namesOf(file);
  for (const { earlierName } of notes) if (earlierName && !names.has(earlierName)) names.set(earlierName, Infinity);

  const { changes, isInGit, remarks, ...traced } = await changesOf(
    { names: [...names.keys()], code, lines: asked, isWholeFile: !lines },
    layout,
  );
  const commits = changes.flatMap(({ commit }) => commit ?? []);
  // Whatever undid a commit's lines has changed them too, so it is among these.
  const reverts = await revertsAmong(commits, layout.workspace).catch(() => undefined);
  const places = new Map([...changes.map((change) => [change.file, Infinity] as const), ...names]);
  const work = await reader.workOn(
    places,
    commits.flatMap(({ time, committed }) => [time, committed]),
  );
  const links = linkWork(changes, work, names);
  const fixes = everyFix.filter(({ session }) => isVisible(session));

  let more = traced.more || work.more;
  const limited = (all: WhyItem[], most: number): WhyItem[] => ((more ||= all.length > most), all.slice(0, most));
  const items = changes.flatMap((change): WhyItem[] => {
    const { edits = [], committing, isWholeTurn } = links.get(change) ?? {};
    const tie = { commit: change.commit?.hash, linkedBy: committing ? ("hash" as const) : ("text" as const) };
    const behind = isWholeTurn && committing?.turn.request ? [workItem(committing, [], tie)] : workItems(edits, tie, fixes);
    const standing = code ? rangesOf(change.standing, code) : [];
    const head: WhyItem = change.commit
      ? {
          ...commitItem(change.commit, services),
          lines: standing,
          revertedBy: reverts?.get(change.commit.hash),
          file: change.file === file ? undefined : mask(change.file),
        }
      : { kind: "uncommitted", text: isInGit ? "Not committed yet" : "As it is now", lines: standing };
    return [...(isInGit || behind.length > 0 ? [head] : []), ...limited(behind, MOST_REQUESTS_A_CHANGE)];
  });

  const linked = new Set([...links.values()].flatMap(({ edits }) => edits));
  const turns = [...linked, ...[...links.values()].flatMap((link) => (link.isWholeTurn && link.committing) || [])].map(({ turn }) => turn);
  const told = new Set(turns.flatMap(({ request: said }) => said ?? []));
  const others = work.edits.filter(
    (edit) => !lines && names.has(edit.path) && !linked.has(edit) && !(edit.turn.request && told.has(edit.turn.request)),
  );
  const otherItems = limited(workItems(others, { linkedBy: "file" }, fixes), MOST_OTHER_WORK);
  const said = [...told, ...turns.flatMap(({ reply }) => reply ?? [])].map(({ source }) => source);
  const noted = await whyNotes({ notes, covering, lines, edits: Array.from(linked, ({ source }) => source), said }, services);
  return { file, lines, items: [...noted.near, ...items, ...otherItems, ...noted.general], more: more || noted.more, remarks };
}

/** Nothing for a file that is too large or not text. */
function codeLinesOf(path: string, unsaved: string | undefined, layout: Layout): CodeLines | undefined {
  const file = layout.fileOf(path);
  if (path.includes("\0") || !isInside(layout.workspace, file) || !layout.contains(file))
    throw new MemoryError("usage", `${path} is not a file of this workspace.`);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new MemoryError("not_found", `There is no file ${path} in this workspace.`);
  if (!stats.isFile()) throw new MemoryError("usage", `${path || "."} is not a file. Name one, as in src/pool.ts or src/pool.ts:12-20.`);
  const text = sourceTextOf(unsaved ?? sourceBytesOf(file));
  return text === undefined ? undefined : new CodeLines(text);
}

/** A blank line or a lone brace is asked about with the code that it ends. */
function linesIn(code: CodeLines | undefined, { startLine, endLine }: LineRange, file: string): LineRange | undefined {
  assertRange(file, startLine, endLine);
  if (!code) return undefined;
  // An editor shows an empty line after the last.
  if (startLine > code.length + 1) throw new MemoryError("usage", `${file} has only ${count(code.length, "line")}.`);
  const nearest = code.worded.findLast((line) => line <= endLine) ?? code.worded[0] ?? startLine;
  return { startLine: Math.min(startLine, nearest), endLine: Math.max(nearest, Math.min(endLine, code.length)) };
}

/** Imports change whenever another file moves, and explain nothing of a whole file. */
function askedIn(code: CodeLines, lines: LineRange | undefined): number[] {
  if (lines) return code.worded.filter((line) => line >= lines.startLine && line <= lines.endLine);
  const own = code.worded.filter((line) => !IMPORT.test(code.key(line)));
  return own.length > 0 ? own : code.worded;
}
