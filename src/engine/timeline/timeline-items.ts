import { posix } from "node:path";
import type { TimelineItem } from "../../api/archive";
import { TITLE_SEPARATOR, type Entry } from "../../api/entry";
import { CODE_SPAN, proseOf, withoutLinks } from "../../platform/markdown";
import { oneLine } from "../../platform/strings";
import type { Analysis } from "../analysis/analyse";
import { spellsOut } from "../anchors/named-paths";
import { describeFix } from "../digest/documents/wording";
import type { HistoryServices } from "../digest/history";
import type { KnownFix } from "../fixes/known-fix";
import { proseIn, requestLineOf } from "../language/shorten";
import { passesWho, type Filter } from "../index/filters";
import { kindOf, type RecordedEvent } from "../records/event-kinds";
import { coversAny, filesListedBy } from "../store/listed-files";
import { isWrittenNote } from "../store/path-facts";

const LONGEST = 240;
/** An item has its time beside it already. */
const LEADING_DAY = new RegExp(String.raw`^\d{4}-\d\d-\d\d(${TITLE_SEPARATOR}|$)`);
const CODE_OR_JSON = new RegExp(`${CODE_SPAN.source}|${/\{"[^`\n]*\}/.source}`, "g");

export function eventItem(event: RecordedEvent, file: string | undefined): TimelineItem {
  const { agent, session, source } = event;
  const { kind, files = [], mentions = [] } = kindOf(event).timeline(event, agent);
  const { text } = kindOf(event).timeline(inPlainWords(event), agent);
  return {
    time: new Date(event.time).toISOString(),
    kind,
    text: oneLine(text, LONGEST),
    agent,
    session,
    files: file && mentions.some((each) => spellsOut(each, file)) ? [file] : files,
    path: source.path,
    startLine: source.startLine,
  };
}

/** In one line, Markdown's marks, a host's wrapping and JSON's punctuation only hide what was said. */
function inPlainWords(event: RecordedEvent): RecordedEvent {
  if (event.type === "tool") return { ...event, input: plainInput(event.input) };
  if (event.type !== "message" && event.type !== "summary") return event;
  const words = event.type === "message" && event.role === "user" ? requestLineOf(event, Infinity) : event.text;
  return { ...event, text: plainLine(words) || event.text };
}

/** `{"query": "pool", "limit": 3}` as `query: pool, limit: 3`. A long input was cut when it was recorded, so it may not parse. */
function plainInput(input: string): string {
  if (!/^\s*[[{]/.test(input)) return input;
  const unquoted = (token: string, text?: string): string =>
    text?.replace(/\\(["\\/])|\\[nrt]/g, (_, sign?: string) => sign ?? " ") ?? (token === ":" || token === "," ? `${token} ` : "");
  return input.replace(/"((?:[^"\\]|\\.)*)"?|[[\]{}:,]|\s+/g, unquoted);
}

function plainLine(markdown: string): string {
  const prose = proseIn(withoutLinks(markdown));
  return oneLine(prose.replace(CODE_OR_JSON, (found) => (found.startsWith("`") ? found : plainInput(found))));
}

export function fixItem(stored: KnownFix): TimelineItem {
  const { fix, session, sources } = stored;
  return {
    time: fix.time,
    kind: "fix",
    text: describeFix(stored),
    agent: fix.agent,
    session,
    files: fix.files,
    path: sources.proof.path,
    startLine: sources.proof.startLine,
  };
}

export function recordItem({ path, agent, session, start, wanted, findings }: Analysis): TimelineItem {
  const text = (wanted ?? findings[0])?.text ?? posix.basename(path);
  return { time: new Date(start).toISOString(), kind: "record", text, agent, session, files: [], path, startLine: 1 };
}

type NoteItem = TimelineItem & { entry: Entry };

/** One item for each date that a note gives itself or its sections. */
export async function noteItems(
  { catalog, entryStatus, layout }: HistoryServices,
  file: string | undefined,
  whose: Filter,
): Promise<NoteItem[]> {
  const items = new Map<string, NoteItem>();
  for (const { path, byAgent, isDoc } of catalog.records.values()) {
    if (!isWrittenNote({ path, byAgent, isDoc })) continue;
    for (const { slot, entry } of catalog.entriesOf(path)) {
      const key = `${path} ${entry.timestamp}`;
      if (entry.undated || !passesWho(entry, whose) || entryStatus.hidden().has(slot) || items.has(key)) continue;
      const files = filesListedBy(entry, layout);
      if (file && !files.includes(file) && (spellsOut(entry.text, file) || (await coversAny(files, [file])))) files.push(file);
      if (file && files.length === 0) continue;
      items.set(key, {
        time: entry.timestamp,
        kind: "note",
        ...(byAgent && { agent: entry.agent }),
        text: oneLine(
          [entry.title.replace(LEADING_DAY, ""), plainLine(entryStatus.captionsOf(entry).preview ?? proseOf(entry.text))]
            .filter(Boolean)
            .join(": "),
          160,
        ),
        files,
        path,
        startLine: entry.startLine,
        entry,
      });
    }
  }
  return [...items.values()];
}
