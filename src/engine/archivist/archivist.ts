import { existsSync } from "node:fs";
import { sep } from "node:path";
import { DAY_MS } from "../core/local-time";
import type { Digested } from "../core/recall-api";
import type { Parts } from "../parts";
import { makeLocalFolder } from "../store/folders";
import { isInside, type Layout } from "../store/layout";
import { withLock } from "../store/lock";
import type { Shelving } from "./documents/document";
import { proposals } from "./documents/inbox";
import { insightDocuments } from "./documents/insights";
import { agentDigest, consensusDigest, timelineDigest, topicDigests } from "./documents/overviews";
import { GENERATED_FOLDERS, Publisher, STATE_FILE } from "./documents/publisher";
import { Relations } from "./documents/relations";
import { sessionDigest, sessionsOf } from "./documents/sessions";
import { draftRecords } from "./drafting";
import { gatherKnowledge } from "./knowledge";
import { noteAssertions } from "./note-assertions";
import { expireRecords } from "./retention";
import { survey, type SurveyParts } from "./survey";

export type ArchivistParts = SurveyParts & Pick<Parts, "settings" | "sessions" | "meaning" | "chat" | "now">;

export interface RunOptions {
  /** Leave the chat model out, because someone is waiting. */
  quick?: boolean;
  signal?: AbortSignal;
}

export function withArchivistLock<Result>(layout: Layout, work: () => Promise<Result>): Promise<Result> {
  makeLocalFolder(layout, ".meta/local");
  return withLock(layout.localFile("archivist.lock"), work);
}

export function isGenerated(layout: Layout, path: string): boolean {
  return GENERATED_FOLDERS.some((name) => isInside(layout.localDir(name), layout.fileOf(path)));
}

export function hasGeneratedFiles(layout: Layout): boolean {
  return existsSync(layout.localFile(STATE_FILE));
}

/** Digests and insights follow from the records and notes alone, so a second run changes nothing. Only under the archivist's lock. */
export async function runArchivist(parts: ArchivistParts, { quick, signal }: RunOptions = {}): Promise<Digested> {
  const { layout, settings, catalog, standing, meaning } = parts;
  const { shelf, book, fixes, analyses: currentAnalyses } = await survey(parts);
  const analysed = shelf.changed.size;
  const open = new Set(parts.sessions.open().map(({ session }) => session));
  const sessionsNow = (): ReturnType<typeof sessionsOf> => sessionsOf({ analyses: currentAnalyses(), fixes, flaky: book.flaky, open, minTurns: settings.summaryMinTurns });

  const chat = quick ? undefined : await parts.chat();
  const finished = sessionsNow().filter(({ isOpen, summary }) => summary && !isOpen);
  try {
    if (chat) await draftRecords(shelf, finished.flatMap(({ analyses }) => analyses.map(({ path }) => path)), chat, signal);
  } finally {
    shelf.save();
  }
  book.save();

  const sessions = sessionsNow();
  const analyses = sessions.flatMap((session) => session.analyses);
  const knowledge = await gatherKnowledge({ analyses, fixes, assertions: noteAssertions(catalog, standing), embed: (texts) => meaning.vectorsOf(texts) });
  signal?.throwIfAborted();
  const agents = [...new Set(analyses.map(({ agent }) => agent))];
  const relations = new Relations(knowledge, agents);
  const shelving: Shelving = {
    workspace: layout.workspace.replaceAll(sep, "/").replace(/^(?!\/)/, "/"),
    folder: layout.pathOf(layout.localMemoryDir),
    isGone: (path) => shelf.shelved.get(path)?.retired ?? false,
  };
  const insights = insightDocuments(knowledge, relations, shelving);
  const proposed = proposals(knowledge, relations, open, shelving);

  const needed = new Set([
    ...[...insights, ...proposed].flatMap(({ cited }) => [...cited]),
    ...book.fixes.flatMap(({ sources }) => [sources.failure, sources.proof, ...sources.changes]).map(({ path }) => path),
    ...analyses.filter(({ session }) => open.has(session)).map(({ path }) => path),
  ]);
  const days = settings["raw.retentionDays"];
  const expired = days > 0 ? await expireRecords({ layout, shelf, before: parts.now().getTime() - days * DAY_MS, isNeeded: (path) => needed.has(path) }) : [];

  const publisher = new Publisher(layout, new Set([...catalog.records.keys()].filter((path) => isGenerated(layout, path))));
  publisher.publishDocuments([
    ...sessions.map((session) => sessionDigest(session, relations, shelving)),
    ...agents.map((agent) => agentDigest(agent, knowledge, relations, shelving)),
    ...topicDigests(knowledge, relations, shelving),
    consensusDigest(knowledge, relations, shelving),
    timelineDigest(sessions, shelving),
    ...insights,
  ]);
  publisher.publishProposals(proposed, { pathOf: (id) => catalog.ownerOf(id) });
  publisher.commit();

  const problem = chat?.usage().problem;
  const warnings = [...shelf.warnings, ...publisher.warnings, ...(problem ? [{ path: "chat model", message: problem }] : [])];
  const records = analyses.filter(({ path }) => shelf.has(path)).length;
  return { records, analysed, written: publisher.written, removed: [...publisher.removed, ...expired], fixes: fixes.length, warnings };
}
