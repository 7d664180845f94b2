import type { Recorded } from "../capture/recorded";
import { MemoryError } from "../core/errors";
import type { Timeline, TimelineItem, TimelineRequest } from "../core/recall-api";
import { oneLine, proseOf } from "../core/strings";
import type { Parts } from "../parts";
import { filterOf } from "../search/filters";
import { isWrittenNote } from "../store/place";
import { codeSpan } from "../text/markdown";
import type { Analysis } from "./analyse";
import { describeFix } from "./documents/wording";
import type { FiledFix } from "./fix-book";
import { headOfError, tellingError } from "./fixes/error-signature";
import { recentSurvey, type SurveyParts } from "./survey";

const DEFAULT_LIMIT = 200;
/** An item has its time beside it already. */
const LEADING_DAY = /^\d{4}-\d\d-\d\d( > |$)/;

/** Events, fixes and dated notes, in order. */
export async function timelineOf(
  request: TimelineRequest,
  parts: SurveyParts & Pick<Parts, "now" | "settings" | "sessions">,
): Promise<Timeline> {
  const { since = -Infinity, until = Infinity, ...who } = await filterOf(request, parts.now());
  const { limit = DEFAULT_LIMIT } = request;
  if (!Number.isInteger(limit) || limit < 1) throw new MemoryError("usage", `The limit must be a whole number of 1 or more, not ${limit}.`);
  const file = request.file && parts.layout.pathOf(parts.layout.fileOf(request.file.replaceAll("\\", "/")));
  const { shelf, fixes } = await recentSurvey(parts);
  const current = request.callerSession ?? parts.sessions.current();
  const isTheirs = (item: { agent?: string; session?: string }): boolean =>
    (["agent", "session"] as const).every((key) => !who[key] || who[key].toLowerCase() === item[key]?.toLowerCase());
  const isWanted = ({ time, files, session, agent, kind }: TimelineItem): boolean =>
    isTheirs({ agent, session }) &&
    (request.kinds?.includes(kind) ?? true) &&
    Date.parse(time) >= since &&
    Date.parse(time) <= until &&
    (!file || files.some((each) => each === file || each.startsWith(`${file}/`))) &&
    (!parts.settings.isolateBySession || !session || session === current);

  const items = [...fixes.map(fixItem), ...noteItems(parts, file)].filter(isWanted);
  // Newest first, and only as far back as the limit can reach.
  const records = shelf.analyses
    .filter(({ path, start, end }) => shelf.has(path) && end >= since && start <= until)
    .filter((analysis) => isTheirs(analysis) && mayHold(analysis, request.kinds))
    .sort((one, other) => other.end - one.end);
  let more = false;
  for (const analysis of records) {
    more = items.length > limit && items.filter(({ time }) => Date.parse(time) > analysis.end).length > limit;
    if (more) break;
    const { events } = shelf.read(analysis.path);
    for (const item of (events.length > 0 ? events.map((event) => eventItem(event, file)) : [recordItem(analysis)]).filter(isWanted))
      items.push(item);
  }
  const isFix = ({ kind }: TimelineItem): number => Number(kind === "fix");
  items.sort(
    (one, other) =>
      one.time.localeCompare(other.time) ||
      one.path.localeCompare(other.path) ||
      one.startLine - other.startLine ||
      isFix(one) - isFix(other),
  );
  return { items: items.slice(-limit), more: more || items.length > limit };
}

/** Spares reading the records of a year for the few that have a failure. */
function mayHold({ failures }: Analysis, kinds: TimelineRequest["kinds"]): boolean {
  return kinds?.some((kind) => (kind === "failure" ? failures > 0 : kind !== "fix" && kind !== "note")) ?? true;
}

function eventItem(event: Recorded, file: string | undefined): TimelineItem {
  const { agent, session, source } = event;
  const item = (kind: TimelineItem["kind"], text: string, files: string[]): TimelineItem => {
    return {
      time: new Date(event.time).toISOString(),
      kind,
      text: oneLine(text, 240),
      agent,
      session,
      files,
      path: source.path,
      startLine: source.startLine,
    };
  };
  const named = (...texts: string[]): string[] => (file && texts.some((text) => text.includes(file)) ? [file] : []);
  switch (event.type) {
    case "exec": {
      const error = event.verdict === "failed" ? headOfError(tellingError(event.output)) : "";
      const text = `${codeSpan(event.command, 120)} ${event.verdict === "unknown" ? "ran" : event.verdict}${error && `: ${error}`}`;
      return item(event.verdict === "failed" ? "failure" : "command", text, named(event.command, event.output));
    }
    case "file":
      return item(
        "edit",
        `${event.from ? `${codeSpan(event.from)} ` : ""}${event.from ? "renamed to " : `${event.change} `}${codeSpan(event.path)}`,
        [event.path, ...(event.from ? [event.from] : [])],
      );
    case "bulk":
      return item("edit", `${event.count} files changed at once`, []);
    case "tool":
      return item("tool", `${codeSpan(event.tool)} ${event.failed ? "failed" : "called"} ${event.input}`, named(event.input));
    case "message":
      return item("message", `${event.role === agent ? "said" : `${event.role} said`}: ${event.text}`, named(event.text));
  }
}

function fixItem(filed: FiledFix): TimelineItem {
  const { fix, session, sources } = filed;
  return {
    time: fix.time,
    kind: "fix",
    text: describeFix(filed),
    agent: fix.agent,
    session,
    files: fix.files,
    path: sources.proof.path,
    startLine: sources.proof.startLine,
  };
}

function recordItem({ path, agent, session, start, wanted, findings }: Analysis): TimelineItem {
  const text = (wanted ?? findings[0])?.text ?? path.slice(path.lastIndexOf("/") + 1);
  return { time: new Date(start).toISOString(), kind: "record", text, agent, session, files: [], path, startLine: 1 };
}

/** One item for each date that a note gives itself or its sections. */
function noteItems({ catalog, standing }: SurveyParts, file: string | undefined): TimelineItem[] {
  const items = new Map<string, TimelineItem>();
  for (const { path, byAgent } of catalog.records.values()) {
    if (!isWrittenNote({ path, byAgent })) continue;
    for (const { slot, entry } of catalog.entriesOf(path)) {
      const files = [...(entry.files ?? []), ...(file && entry.text.includes(file) ? [file] : [])];
      const key = `${path} ${entry.timestamp}`;
      if (entry.undated || standing.hidden().has(slot) || items.has(key) || (file && files.length === 0)) continue;
      items.set(key, {
        time: entry.timestamp,
        kind: "note",
        ...(byAgent && { agent: entry.agent }),
        text: oneLine([entry.title.replace(LEADING_DAY, ""), proseOf(entry.text)].filter(Boolean).join(": "), 160),
        files,
        path,
        startLine: entry.startLine,
      });
    }
  }
  return [...items.values()];
}
