import type { Digested } from "../../api/archive";
import { groupBy } from "../../platform/grouping";
import { DAY_MS } from "../../platform/local-time";
import { withLock } from "../../platform/lock";
import type { CachedAnalysis } from "../analysis/analysis-cache";
import { revised } from "../analysis/outline";
import { scanRecords } from "../analysis/record-files";
import type { Sessions } from "../capture/sessions";
import { updateErrorIndex } from "../fixes/error-index";
import type { Embeddings } from "../index/embeddings";
import { sessionKey } from "../records/turns";
import { saveLessonSources } from "../status/withdrawn-sources";
import { makeLocalFolder } from "../store/folders";
import type { Layout } from "../store/layout";
import type { NoteFile } from "../store/scan";
import { documentFoldersOf, type DocumentContext } from "./documents/document";
import { proposals } from "./documents/inbox";
import { insightDocuments } from "./documents/insights";
import { agentDigest, consensusDigest, timelineDigest, topicDigests } from "./documents/overviews";
import type { Deferred } from "./documents/publisher";
import { Relations } from "./documents/relations";
import { basisOf, digestNameOf, sessionDigest } from "./documents/session-digest";
import { DigestedSession } from "./documents/sessions";
import { runNow } from "./due";
import { deriveHistory, type History, type HistoryServices } from "./history";
import { gatherKnowledge } from "./knowledge";
import { noteMasking } from "./masked-by";
import { noteAssertions } from "./note-assertions";
import { expireRecords } from "./retention";

export interface ArchivistServices extends HistoryServices {
  sessions: Sessions;
  embeddings: Embeddings;
  now: () => Date;
}

export function withArchivistLock<Result>(layout: Layout, work: () => Promise<Result>): Promise<Result> {
  makeLocalFolder(layout);
  return withLock(layout.localFile("archivist.lock"), work);
}

export function sessionsIn({ analyses, fixes, fixStore }: History, { sessions, settings }: ArchivistServices): DigestedSession[] {
  const open = new Set(sessions.open().map(({ session }) => session));
  const [fixesOf, flakyOf] = [groupBy(fixes, sessionKey), groupBy(fixStore.flaky, sessionKey)];
  return Array.from(
    groupBy(analyses(), sessionKey),
    ([id, own]) => new DigestedSession(own, open.has(id), fixesOf.get(id), flakyOf.get(id), settings.summaryMinTurns),
  );
}

/** Only under the archivist's lock. */
export function runArchivist(services: ArchivistServices): Promise<Digested> {
  return runNow(services, (files) => digest(services, files));
}

/** Digests and insights follow from the records and notes alone, so a second run changes nothing. */
export async function digest(services: ArchivistServices, files: Map<string, NoteFile>, isSecondPass = false): Promise<Digested> {
  const { layout, settings, catalog, entryStatus, embeddings } = services;
  const history = await deriveHistory(services, files);
  const { cache, fixStore, fixes } = history;
  const analysed = cache.changed.size;
  cache.save();
  fixStore.save();
  history.store.save();
  await updateErrorIndex({ ...services, files });

  const lessons = history.lessons();
  // A record that git tracks gives no lesson and no fix. It is digested like any other, under its agent's name.
  const sessions = sessionsIn(history, services);
  const open = new Set(sessions.filter(({ isOpen }) => isOpen).map(({ id }) => id));
  const analyses = sessions.flatMap((session) => session.analyses);
  const knowledge = await gatherKnowledge({
    // A removed record of ours has no lessons. What release 0.1.0 guessed from its wording stays in its session's digest alone.
    analyses: analyses.map((each) => (each.ours && !cache.has(each.path) ? revised(each, { findings: [], uncertainties: [] }) : each)),
    fixes,
    now: services.now().getTime(),
    assertions: noteAssertions(catalog, entryStatus, new Set(lessons.map(({ id }) => id))),
    embed: (texts) => embeddings.vectorsOf(texts),
  });
  const agents = [...new Set(analyses.map(({ agent }) => agent))];
  const relations = new Relations(knowledge, agents);
  const publisher = history.publisher();
  const context: DocumentContext = {
    takenIn: (path) => publisher.takenIn(path),
    ...documentFoldersOf(layout),
    isGone: (path) => cache.cached.get(path)?.isExpired ?? false,
  };
  const insights = insightDocuments(knowledge, relations, context);
  const proposed = proposals(knowledge, lessons, open, context);

  const needed = new Set([
    ...[...insights, ...proposed].flatMap(({ cited }) => [...cited]),
    // Without the words that took it back, a rule would hold again.
    ...lessons.flatMap(({ retiredBy = [] }) => retiredBy.map(({ path }) => path)),
    ...analyses.filter(({ session }) => open.has(session)).map(({ path }) => path),
  ]);
  const days = settings["raw.retentionDays"];
  const expired =
    days > 0
      ? await expireRecords({
          layout,
          cache,
          before: services.now().getTime() - days * DAY_MS,
          isNeeded: (path) => needed.has(path) || fixStore.cites(path),
        })
      : [];

  const shared = `${entryStatus.statements().stamp()} ${settings.summaryMinTurns}`;
  const accounts = groupBy(Object.values(history.store.saved.accounts), ({ path }) => path);
  const digests = sessions.map((session): Deferred => {
    const records = session.analyses.map(({ path }) => {
      const { stamp, isExpired } = cache.cached.get(path) as CachedAnalysis;
      return `${layout.portable(path)} ${stamp} ${isExpired} ${JSON.stringify(accounts.get(path))}`;
    });
    return {
      path: `${context.folder}/${digestNameOf(session)}`,
      basis: basisOf(session, relations, `${shared} ${records.join()}`),
      make: () => sessionDigest(session, relations, context),
    };
  });
  await publisher.publishDocuments([
    ...digests,
    ...agents.map((agent) => agentDigest(agent, knowledge, relations, context)),
    ...topicDigests(knowledge, sessions, relations, context),
    consensusDigest(knowledge, relations, context),
    timelineDigest(sessions, context),
    ...insights,
  ]);
  publisher.publishProposals(proposed, { pathOf: (id) => catalog.ownerOf(id) });
  publisher.commit();
  saveLessonSources(
    layout,
    lessons.filter(({ id }) => publisher.hasProposed(id)),
  );
  // What was found damaged on the way has been made again.
  cache.save();
  fixStore.save();
  noteMasking(services);

  const warnings = [...cache.warnings, ...publisher.warnings];
  const records = analyses.filter(({ path }) => cache.has(path)).length;
  const { written } = publisher;
  const removed = [...publisher.removed, ...expired];
  if (isSecondPass || !proposed.some(({ path, isChallenge }) => isChallenge && written.includes(path)))
    return { records, analysed, written, removed, fixes: fixes.length, warnings };
  // The insights cite a challenge by its note, which was not there until now.
  services.indexSync.touch();
  const again = await digest(services, scanRecords(layout, services.sources), true);
  return { ...again, analysed, written: [...new Set([...written, ...again.written])], removed: [...removed, ...again.removed] };
}
