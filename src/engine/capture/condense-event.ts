import { CONTEXT_CLOSING, RECALL_MARK } from "../../api/context-text";
import { SKIPPED, type BulkChangeEvent, type ExecEvent, type FileEvent, type MemoryEvent } from "../../api/events";
import { TOOL_NAMES } from "../../api/names";
import { isBinary, withLineFeeds } from "../../platform/decode-text";
import { afterLeadingMove } from "../../platform/folder-moves";
import { firstChars, lastChars, oneLine } from "../../platform/strings";
import { cutMark, plainOutput } from "../../platform/terminal-output";
import { compactDiff, diffOf } from "../records/diffs";
import { SELF_CONDENSING, type CondensedEvent } from "../records/event-kinds";
import { isLockFile } from "../records/events/file";
import { isFailedStatus } from "../records/events/tool";
import type { Redactor } from "../redaction/redactor";
import { withoutSecretMatches } from "../shell/dumps-secrets";
import { outputExcerpt } from "../shell/excerpt";
import { exposureOf } from "../shell/private-files";
import { reasonToSkip } from "../shell/skip-command";
import { verdictOf } from "../shell/verdict";
import type { Layout } from "../store/layout";
import { BINARY_FILE, type PathFilter } from "../store/path-filter";
import type { BareEvent } from "./check-event";

export interface CondenseOptions {
  layout: Layout;
  paths: PathFilter;
  ignoreCommands: string[];
  redact: Redactor;
  /** Masks and withholds as for a record, but cuts no command, input, output or diff for its length. */
  uncut?: boolean;
}

/** `origin` is the command, the input or the path that the text came from. */
type Clean = (text?: string, origin?: string) => string;

const LONGEST = { command: 1500, commandToParse: 20_000, toolInput: 500, toolOutput: 1000, diffToScan: 64_000 };
const OUR_TOOL = new RegExp(`(^|[^a-z])memory_(${TOOL_NAMES.join("|")})$`, "i");
const CHANGES = { edit_file: "edited", write_file: "created", delete_file: "deleted", rename_file: "renamed" } as const;

/** Returns what to record of an event, or the reason to record nothing. Text is masked whole and only then cut, so no cut can expose half a secret. */
export async function condenseEvent(event: Exclude<MemoryEvent, BareEvent>, options: CondenseOptions): Promise<CondensedEvent | string> {
  const clean: Clean = (text = "", origin) =>
    redactFrom(origin, withoutRecalled(plainOutput(text)), options)
      .replace(/^\s*\n/, "")
      .trimEnd();
  const cut = options.uncut ? (text: string) => text : shorten;
  switch (event.type) {
    case "exec":
      return keepCommand(event, options, clean);
    case "bulk_change":
      return keepBulk(event, options);
    case "tool": {
      if (OUR_TOOL.test(event.tool)) return "recall";
      const input = clean(event.input as string | undefined);
      const isSecret = (path: string): boolean => options.paths.isSecret(path);
      const readsSecrets = input.split(/["'\s]+/, 200).some((word) => /[./]/.test(word) && isSecret(word));
      // A shell tool's input is a command, bare or in a field.
      const command =
        /"(?:command|cmd)":\s*"((?:[^"\\]|\\.){0,2000})/.exec(input)?.[1].replace(/\\n/g, "\n").replace(/\\(.)/g, "$1") ??
        input.slice(0, 2000);
      const { printsPrivate, withoutWritten } = exposureOf(command, ".", options.paths);
      const output = readsSecrets || printsPrivate ? "" : cut(clean(event.output as string | undefined, input), LONGEST.toolOutput);
      return {
        type: "tool",
        tool: oneLine(clean(event.tool), 100),
        input: readsSecrets ? "" : cut(withoutWritten ?? input, LONGEST.toolInput),
        output,
        failed: isFailedStatus(event.status),
      };
    }
    case "edit_file":
    case "write_file":
    case "delete_file":
    case "rename_file":
      return keepFile(event, options);
    default:
      return SELF_CONDENSING[event.type].condense(event as never, { clean, shorten, recordable: (paths) => recordable(paths, options) });
  }
}

function recordable(given: string[], { layout, paths }: CondenseOptions): string[] {
  return paths.recordable(given).map((path) => layout.normalised(path));
}

function keepCommand(event: ExecEvent, { layout, paths, ignoreCommands, uncut }: CondenseOptions, clean: Clean): CondensedEvent | string {
  const { command: whole, cwd: given = "." } = afterLeadingMove(event);
  const command = shorten(whole, LONGEST.commandToParse);
  const reason = reasonToSkip(command, ignoreCommands, layout.folder);
  if (reason) return reason;
  const { exitCode, durationMs } = event;
  const folder = layout.pathOf(layout.fileOf(given));
  const { printsPrivate, withoutWritten } = exposureOf(command, folder || ".", paths);
  const output = printsPrivate ? "" : clean(event.output, command);
  const verdict = verdictOf({ ...event, command });
  const cwd = oneLine(clean(folder), 500) || ".";
  return {
    type: "exec",
    command: uncut ? clean(withoutWritten ?? event.command) : shorten(clean(withoutWritten ?? whole), LONGEST.command),
    cwd,
    exitCode,
    durationMs,
    verdict,
    output: uncut ? output : outputExcerpt(output, verdict),
  };
}

async function keepFile(event: FileEvent, options: CondenseOptions): Promise<CondensedEvent | string> {
  const { layout, paths, redact } = options;
  const reason = paths.reasonToSkip(event.path);
  if (reason) return reason;
  const { before, after } = event;
  if ([event.diff, before, after].some(isBinary)) return BINARY_FILE;
  const diff = event.diff ?? (after === undefined ? "" : await diffOf(before ?? "", after));
  if (event.type === "edit_file" && after !== undefined && diff === "") return SKIPPED.unchanged;
  const named = (path: string): string => redact(oneLine(layout.normalised(path), 500));
  const masked = (text: string): string => redactFrom(event.path, withLineFeeds(text), options);
  // Only the start of a diff is kept, so only the start needs masking.
  const hunks = options.uncut ? masked(diff) : isLockOrMinified(event.path) ? "" : compactDiff(masked(diff.slice(0, LONGEST.diffToScan)));
  return { type: "file", change: CHANGES[event.type], path: named(event.path), from: event.from && named(event.from), diff: hunks };
}

function keepBulk({ count, paths = [] }: BulkChangeEvent, { layout, redact }: CondenseOptions): CondensedEvent {
  const counts = new Map<string, number>();
  for (const path of paths.map((each) => layout.pathOf(layout.fileOf(each))).filter((each) => /^[^.].*\//.test(each))) {
    counts.set(path.split("/")[0], (counts.get(path.split("/")[0]) ?? 0) + 1);
  }
  const folders = [...counts].sort((one, other) => other[1] - one[1]).map(([folder]) => redact(oneLine(folder, 100)));
  return { type: "bulk", count: Math.round(count), folders: folders.slice(0, 3) };
}

/** Where a text came from says what it holds, as in `cat .dev.vars`, so it is masked with that as its first line. */
export function redactFrom(origin: string | undefined, text: string, { paths, redact }: CondenseOptions): string {
  if (origin === undefined) return redact(text);
  const masked = redact(`${oneLine(origin, 300).replaceAll("<<", "")}\n${withoutSecretMatches(text, (path) => paths.isSecret(path))}`);
  return masked.slice(masked.indexOf("\n") + 1);
}

/** That such a file changed is worth knowing. How is not. */
function isLockOrMinified(path: string): boolean {
  return isLockFile(path) || /(\.min\.(js|css)|\.map)$/i.test(path);
}

/** Our own recalled text, echoed back, would otherwise be learned a second time. */
export function withoutRecalled(text: string): string {
  const [own, ...echoes] = text.split(RECALL_MARK);
  return own + echoes.map((echo) => echo.split(CONTEXT_CLOSING).slice(1).join("")).join("");
}

/** Keeps the start and the end, where a request and its conclusion are. */
function shorten(text: string, longest: number): string {
  if (text.length <= longest) return text;
  const [head, tail] = [firstChars(text, longest * 0.7), lastChars(text, longest * 0.3)];
  return `${head}\n${cutMark(`${text.length - longest} characters`)}\n${tail}`;
}
