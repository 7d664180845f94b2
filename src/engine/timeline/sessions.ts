import { posix } from "node:path";
import type { SessionFilters, SessionSummary } from "../../api/curation";
import { codeSpan } from "../../platform/markdown";
import { compareText, oneLine, shortList } from "../../platform/strings";
import { sessionsIn, type ArchivistServices } from "../digest/archivist";
import { digestNameOf } from "../digest/documents/session-digest";
import { commandCountsOf, pointsOf, subjectLineOf, type DigestedSession } from "../digest/documents/sessions";
import { recentHistory, type HistoryServices } from "../digest/history";
import { filterSeenBy, passesWho } from "../index/filters";
import { readFrontMatter } from "../store/front-matter";
import { isManifest } from "../store/path-facts";
import { scan } from "../store/scan";
import { findDate } from "../text/dates";
import { firstField } from "../text/fields";
import { timelinePageOf } from "./timeline";

const TOPIC_LENGTH = 200;

/** Newest first. */
export async function listSessions(filters: SessionFilters, services: ArchivistServices): Promise<SessionSummary[]> {
  const all = await allSessions(services);
  if (filters.file) {
    const { items } = await timelinePageOf({ ...filters, limit: Number.MAX_SAFE_INTEGER }, services);
    const touched = new Set(items.map(({ session }) => session));
    return all.filter(({ id }) => touched.has(id));
  }
  const { since = -Infinity, until = Infinity, ...who } = filterSeenBy(filters, services);
  return all
    .filter(({ start, end }) => Date.parse(start) <= until && Date.parse(end) >= since)
    .filter(({ id, agents }) => [undefined, ...agents].some((agent) => passesWho({ agent, session: id }, who)));
}

async function allSessions(services: ArchivistServices): Promise<SessionSummary[]> {
  const [surveyed, manifests] = [await recentHistory(services), readManifests(services)];
  const unused = new Set(manifests);
  const recorded = sessionsIn(surveyed, services).map((session): SessionSummary => {
    const records = session.analyses.map(({ path }) => path).filter((path) => surveyed.cache.has(path));
    const manifest = manifests.find(({ id, folder }) => id === session.id || records.some((path) => path.startsWith(`${folder}/`)));
    if (manifest) unused.delete(manifest);
    const digest = services.layout.localPath(digestNameOf(session));
    return { ...summaryOf(session), records, ...(services.catalog.records.has(digest) && { digest }), ...(manifest && factsOf(manifest)) };
  });
  const empty = Array.from(unused, (manifest): SessionSummary => {
    const [start, counts] = [new Date(manifest.created).toISOString(), { commands: 0, failures: 0, fixes: 0, files: 0 }];
    return { id: manifest.id, agents: [], start, end: start, open: false, topic: "", ...counts, records: [], ...factsOf(manifest) };
  });
  return [...recorded, ...empty].sort((one, other) => compareText(other.end, one.end) || compareText(one.id, other.id));
}

function summaryOf({ id, agents, start, isOpen, analyses, fixes, summary }: DigestedSession): Omit<SessionSummary, "records"> {
  const topic = (subjectLineOf(summary) ?? analyses.find(({ wanted }) => wanted)?.wanted)?.text;
  const commands = new Set(analyses.flatMap(({ lastRuns }) => lastRuns.map(({ command }) => codeSpan(command, 40))));
  return {
    id,
    agents,
    start: new Date(start).toISOString(),
    end: new Date(analyses.reduce((latest, { end }) => Math.max(latest, end), start)).toISOString(),
    open: isOpen,
    topic: oneLine(topic ?? (commands.size > 0 ? `Ran ${shortList([...commands])}` : ""), TOPIC_LENGTH),
    ...commandCountsOf(analyses),
    fixes: fixes.length,
    files: pointsOf(analyses, "files").length,
  };
}

function factsOf({ path, topic, status }: Manifest): Partial<SessionSummary> {
  return { manifest: path, ...(topic && { topic: oneLine(topic, TOPIC_LENGTH) }), ...(status && { status: oneLine(status, 40) }) };
}

/** What the `manifest.yaml` of a session's folder says. */
interface Manifest {
  path: string;
  folder: string;
  id: string;
  created: number;
  topic?: string;
  status?: string;
}

function readManifests({ layout, sources, reader }: Pick<HistoryServices, "layout" | "sources" | "reader">): Manifest[] {
  const files = scan(layout, sources, isManifest).files;
  return Array.from(files.values(), (file) => {
    const folder = posix.dirname(file.path);
    const bare = { path: file.path, folder, id: posix.basename(folder), created: file.mtime };
    try {
      const lines = reader.lines(reader.bytes(file)).filter((line) => !/^(---|\.\.\.)\s*$/.test(line));
      const { fields } = readFrontMatter(["---", ...lines, "---"]);
      const created = findDate(firstField(fields, "created") ?? "");
      return {
        ...bare,
        id: firstField(fields, "session_id") ?? bare.id,
        created: typeof created === "object" ? created.date.getTime() : bare.created,
        topic: firstField(fields, "topic"),
        status: firstField(fields, "status"),
      };
    } catch {
      return { ...bare, status: "manifest unreadable" };
    }
  });
}
