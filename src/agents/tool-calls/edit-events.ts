import type { FileEvent } from "../../api/events";
import { hunkText, withHeader } from "../../platform/diff-format";
import { splitMove } from "../../platform/folder-moves";
import { fieldsOf, listAt, numberAt, textAt, type JsonObject } from "../fields";
import { inFolder, type ToolCall } from "./tool-call";

export const PATH_FIELDS = ["file_path", "filePath", "path"];
const BEGINS = /^(?:apply_?patch\b.{0,40}\n)?\s*\*\*\* Begin Patch/;

/** One event a file. The host's own diff is best, since it has whole lines and their numbers. */
export function editEvents({ name, input: given, result, cwd }: ToolCall): FileEvent[] {
  const input = fieldsOf(given);
  const edits = [...listAt(input, "edits"), ...listAt(input, "replacements")].map((edit) => ({ ...input, ...fieldsOf(edit) }));
  const steps = edits.length > 0 ? edits : [input];
  return [...new Set(steps.flatMap((step) => textAt(step, ...PATH_FIELDS) || []))].flatMap((written): FileEvent | [] => {
    const path = inFolder(cwd, written);
    const own = steps.filter((step) => textAt(step, ...PATH_FIELDS) === written);
    const [hunks, content] = [listAt(result, "structuredPatch").map(fieldsOf), textAt(input, "content", "contents", "file_text")];
    if (input.command === "view") return [];
    if (/^delete$/i.test(name)) return { type: "delete_file", path };
    if (hunks.length > 0) return { type: "edit_file", path, diff: hunks.map(patchedText).join("\n") };
    if (content !== undefined) return { type: result.type === "update" ? "edit_file" : "write_file", path, after: content };
    return { type: "edit_file", path, diff: own.map(replacementText).join("\n") };
  });
}

function patchedText(hunk: JsonObject): string {
  return hunkText(listAt(hunk, "lines").map(String), {
    oldStart: numberAt(hunk, "oldStart") ?? 0,
    newStart: numberAt(hunk, "newStart") ?? 0,
  });
}

/** Agents quote unchanged lines around an edit, to say where it is. */
function replacementText(edit: JsonObject): string {
  const linesAt = (...keys: string[]): string[] => (textAt(edit, ...keys) || undefined)?.split(/\r?\n/) ?? [];
  const [old, fresh] = [linesAt("old_string", "oldString", "old_str"), linesAt("new_string", "newString", "new_str", "code")];
  const shortest = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === fresh[head]) head++;
  while (tail < shortest - head && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const changed = (lines: string[], mark: string): string[] => lines.slice(head, lines.length - tail).map((line) => mark + line);
  return hunkText([...(head > 0 ? [` ${old[head - 1]}`] : []), ...changed(old, "-"), ...changed(fresh, "+")]);
}

/** The `*** Begin Patch` text that Codex and Copilot edit with, given bare, in a field or through the shell. */
export function patchIn(input: unknown): string | undefined {
  const fields = fieldsOf(input);
  const candidates = [input, textAt(fields, "input", "patch", "patchText", "command", "cmd"), listAt(fields, "command").at(-1)];
  return candidates.find((text): text is string => typeof text === "string" && BEGINS.test(splitMove(text).command));
}

export function patchEvents(patch: string, { cwd, input }: ToolCall): FileEvent[] {
  const workdir = inFolder(cwd, textAt(fieldsOf(input), "workdir") ?? ".");
  const folder = inFolder(workdir, splitMove(patch).folder ?? ".");
  const sections = patch
    .replaceAll("\r\n", "\n")
    .split(/^\*\*\* End Patch/m)[0]
    .split(/^\*\*\* (?=(?:Add|Update|Delete) File: )/m);
  return sections.slice(1).flatMap((section): FileEvent[] => {
    const [, action, name, movedTo] = /^(\w+) File: (.*)(?:\n\*\*\* Move to: (.*))?/.exec(section) as string[];
    const [from, path] = [name, movedTo ?? name].map((each) => inFolder(cwd && folder, each.trim()));
    const lines = section.split("\n").filter((line) => /^[-+ @]/.test(line));
    const diff = withHeader(lines.join("\n"));
    if (action === "Delete") return [{ type: "delete_file", path }];
    const change: FileEvent[] = lines.length > 0 ? [{ type: action === "Add" ? "write_file" : "edit_file", path, diff }] : [];
    return movedTo ? [{ type: "rename_file", from, path }, ...change] : change;
  });
}
