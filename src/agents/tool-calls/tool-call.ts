import { posix, win32 } from "node:path";
import type { MemoryEvent } from "../../api/events";
import { nativePath, withDriveLetter } from "../../platform/windows-paths";
import type { JsonObject } from "../fields";

/** One finished call of an agent's tool, from a hook or a transcript. */
export interface ToolCall {
  /** The host's own id for the call. A hook and a transcript give the same one. */
  id?: string;
  name: string;
  /** An object, JSON for one, or a bare patch. */
  input: unknown;
  /** What the model was told. */
  output: string;
  /** The host's structured result, if it has one. */
  result: JsonObject;
  /** The host says that the call failed. */
  failed: boolean;
  /** The host reports a command that exits with anything but 0 as a failed call. */
  failsOnExit?: boolean;
  interrupted?: boolean;
  /** The command goes on in the background. */
  isRunning?: boolean;
  /** This is the end of a command that went on in the background, under the id and input of the call that started it. */
  isLate?: boolean;
  /** Absolute. Relative paths in the input count from here. */
  cwd?: string;
  durationMs?: number;
}

/** A host's tools, by their names, and its ways of reporting on them. */
export interface HostTools {
  shell: RegExp;
  edit: RegExp;
  /** It shows one file. */
  read?: RegExp;
  /** It keeps the to-do list. Where a call holds the whole list, `keys` name that in its input, and the text in each item. */
  todo?: { name: RegExp; keys?: [list: string, text: string] };
  /** What an agent looks up elsewhere may be worth remembering. */
  lookUp: RegExp;
  /** Looking around leaves nothing to remember. A call of a tool that is not listed at all was not understood. */
  quiet: RegExp;
  /** The output of a call that the host or the person stopped before it began. */
  neverRan?: RegExp;
  /** Takes off what the host writes around a command's output. Only its edges count, since a command may print such a line too. */
  unwrap?(printed: string): { output: string; exitCode?: number } | undefined;
  /** Says what the host's own fields mean for how a command ended. */
  interpret?(call: ToolCall): ToolCall;
  /** Reads a call of a tool that only this host has, such as its questions to the person. The events that have no id get the call's. */
  ownEvents?(call: ToolCall): MemoryEvent[] | undefined;
}

export function inFolder(folder: string | undefined, path: string): string {
  if (!folder) return path;
  const { style, from, to } = inOneStyle(folder, path);
  return style.resolve(from, to);
}

/** With `/`, or nothing for a path outside the folder. */
export function relativeTo(folder: string, path: string): string | undefined {
  const { style, from, to } = inOneStyle(folder, path);
  if (!style.isAbsolute(to)) return undefined;
  const names = style.relative(from, to).split(style.sep);
  return names[0] === ".." || style.isAbsolute(names.join(style.sep)) ? undefined : names.join("/") || ".";
}

/** A transcript may come from another system, so the folder's own spelling decides how paths join. */
function inOneStyle(folder: string, path: string): { style: typeof posix; from: string; to: string } {
  const from = nativePath(folder);
  return /^(?:[a-z]:|\\\\)/i.test(from) ? { style: win32, from, to: withDriveLetter(path) } : { style: posix, from, to: path };
}

/** The matcher of a hook for these tools, each a name or a pattern of the form `^(a|b)$`. */
export function toolMatcherOf(...tools: (string | RegExp | undefined)[]): string {
  return `^(${tools.flatMap((tool) => (tool instanceof RegExp ? tool.source.replace(/^\^\(?|\)?\$$/g, "") : (tool ?? []))).join("|")})$`;
}
