import { isRuleSection, type PlaybookSection } from "../../api/context-text";
import type { Entry, MarkedEntry } from "../../api/entry";
import { FROM_A_LESSON } from "../../api/insights";
import { isLessonKind, USUAL_IMPORTANCE } from "../../api/lessons";
import { distinct } from "../../platform/grouping";
import { isUnder, KNOWLEDGE_FOLDER } from "../../workspace/memory-folder";
import type { Catalog } from "../index/catalog";
import { newestFirst, type FileRecord } from "../index/manifest";
import { originalAmong } from "../records/citations";
import { isInPersonsWords } from "../status/authorship";
import { lessonBehind } from "../status/corrected-lesson";
import type { EntryStatus } from "../status/entry-status";
import { SharedNotes } from "../status/shared-notes";
import { cameThroughGit } from "../store/came-through-git";
import type { Layout } from "../store/layout";
import { documentOf, isRetired, pathFactsOf } from "../store/path-facts";
import { entriesInIndex } from "./entry-source";
import { pinnedPaths } from "./pinned";
import { readRules } from "./rules";

export interface PlaybookEntry {
  entry: MarkedEntry;
  section: PlaybookSection;
}

export interface PlaybookServices {
  layout: Layout;
  catalog: Catalog;
  entryStatus: EntryStatus;
}

/** A longer note is for looking up. */
export const LONGEST_NOTE = 600;
/** Far more than any host has room for. */
const MOST_NOTES = 500;
/** For notes that no model has rated. An agent saves a convention when the person has corrected it. */
const IMPORTANCE = { person: 8, correction: 9, agent: USUAL_IMPORTANCE };
const LEAST_TO_GO_FIRST = 5;
const TURNS = { rules: 0, shared: 0, howto: 1, learnt: 2 };

/** What every agent should know, in the order in which it gets room. */
export async function playbookOf(services: PlaybookServices): Promise<PlaybookEntry[]> {
  const { layout, catalog, entryStatus } = services;
  const source = entriesInIndex(catalog, entryStatus);
  const always = pinnedPaths(source, readRules(layout).rules, layout);
  const notes = [...catalog.records.values()]
    .flatMap((record) => placingOf(record, services) ?? [])
    .sort((one, other) => other.importance - one.importance || newestFirst(one, other))
    .slice(0, MOST_NOTES);
  const inSection = (section: PlaybookSection, paths: string[]): PlaybookEntry[] =>
    paths.flatMap((path) => bodyEntriesOf(path, services)).map((entry) => ({ entry, section }));
  const [shared, isTracked] = [new SharedNotes(layout), cameThroughGit(layout)];
  const taught = notes
    .sort((one, other) => turnOf(one) - turnOf(other))
    .flatMap(({ path, section }) => {
      const [record, own] = [catalog.records.get(path), inSection(section, [path])];
      const teams = isRuleSection(section) ? "team" : "teamLearnt";
      // Anyone may have reworded a note that git tracks.
      if (section === "rules" && record?.lesson && record.lesson.origin !== "person" && isTracked(path))
        return inSection("teamLearnt", [path]).slice(0, 1);
      if (record?.lesson)
        return own.slice(0, 1).map(({ entry }): PlaybookEntry => ({ entry, section: shared.isTeams(entry) ? teams : section }));
      // A rule is given however it is written, if need be cut short.
      if (isRuleSection(section)) return own;
      const isShort = own.length === 1 && own[0].entry.text.length <= LONGEST_NOTE;
      // A remark on one file waits for that file.
      return isShort && (!own[0].entry.files?.length || record?.kind) ? own : [];
    });
  // Key findings add what research agents found. A lesson speaks through its note alone.
  const originalOf = originalIn(taught, catalog);
  const findings = inSection("findings", always.insights).filter(({ entry }) => !entry.done && !originalOf(entry));
  // A pin puts a rule first, and it stays a rule. What a teammate pinned stays the team's.
  const rules = new Map(
    taught.filter(({ section }) => isRuleSection(section) || section === "teamLearnt").map((rule) => [rule.entry.id, rule]),
  );
  const pinned = source
    .pinned()
    .map((entry): PlaybookEntry => rules.get(entry.id) ?? { entry, section: isTracked(entry.path) ? "sharedPins" : "pinned" });
  const all = distinct([...pinned, ...inSection("main", always.notes), ...taught, ...findings], ({ entry }) => entry.id);
  const sound = new Map(
    (
      await soundAmong(
        all.map(({ entry }) => entry),
        services,
      )
    ).map((entry) => [entry.id, entry]),
  );
  return all.flatMap(({ entry: { id }, section }) => (sound.has(id) ? { entry: sound.get(id) as MarkedEntry, section } : []));
}

/** The note that a key finding or a digest's line copies. It is `withheld` for a lesson that is stale, disputed or gone, and so not in the playbook. */
export function originalIn(playbook: PlaybookEntry[], catalog: Catalog): (copy: Entry) => Entry | "withheld" | undefined {
  const amongGiven = originalAmong(playbook.flatMap(({ entry }) => (entry.layer === "note" ? entry : [])));
  const amongAll = originalAmong(catalog.lessons());
  return (copy) => {
    if (copy.layer === "raw" || copy.layer === "note") return undefined;
    return amongGiven(copy) ?? (copy.text.includes(FROM_A_LESSON) || amongAll(copy) ? "withheld" : undefined);
  };
}

/** Front matter that is searched as text is still no part of what a note says. */
export function bodyEntriesOf(path: string, { catalog, entryStatus }: PlaybookServices): Entry[] {
  const bodyAt = catalog.records.get(path)?.bodyAt ?? 0;
  return entryStatus.visibleIn(path).filter(({ position }) => position >= bodyAt);
}

/** Those that may be given unasked. In a dispute, only what a person stands behind is. */
export async function soundAmong(entries: MarkedEntry[], { catalog, entryStatus }: PlaybookServices): Promise<MarkedEntry[]> {
  const marked = await entryStatus.marked(entries.filter((entry) => entryStatus.isCurrent(entry)));
  return marked.filter(
    ({ path, stale, supersededBy, disputedBy, pinned, local }) =>
      !supersededBy && (pinned || (!stale && (!disputedBy || !local || isInPersonsWords(catalog.records.get(path))))),
  );
}

/** A rule or how-to that its own writer rated as a detail must not crowd out a trap that matters. */
function turnOf({ section, importance }: { section: keyof typeof TURNS; importance: number }): number {
  return importance < LEAST_TO_GO_FIRST ? TURNS.learnt : TURNS[section];
}

function placingOf(
  record: FileRecord,
  services: PlaybookServices,
): { path: string; timestamp: string; section: keyof typeof TURNS; importance: number } | undefined {
  const { path, kind, lesson, byAgent, lastingId, timestamp } = record;
  if (record.isDoc || !isUnder(KNOWLEDGE_FOLDER, path) || pathFactsOf(path).layer !== "note" || isRetired(path)) return undefined;
  const isLocal = services.layout.localFolderOf(path) !== undefined;
  // Of the archivist's own notes, the others are fixes. A note of no kind counts if someone asked for it to be remembered.
  if (documentOf(path) === "inbox" && !lesson && !byAgent) return undefined;
  if (kind ? !isLessonKind(kind) : !lastingId) return undefined;
  const isRule = kind === "conventions";
  const section = isRule && !isLocal ? "shared" : isRule && isInPersonsWords(record) ? "rules" : kind === "howto" ? "howto" : "learnt";
  return { path, timestamp, section, importance: importanceOf(record, services) };
}

/** A correction matters at least as much as the lesson whose place it took. */
export function importanceOf(record: FileRecord, { layout, catalog, entryStatus }: PlaybookServices): number {
  const { path, kind, lesson } = record;
  if (lesson) return lesson.importance;
  const isPersons = !layout.localFolderOf(path) || isInPersonsWords(record);
  const own = IMPORTANCE[isPersons ? "person" : kind === "conventions" ? "correction" : "agent"];
  return Math.max(own, lessonBehind(path, catalog, entryStatus.current())?.importance ?? 0);
}
