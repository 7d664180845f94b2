import type { FileEvent } from "../../../api/events";
import { withHeader } from "../../../platform/diff-format";
import { fieldsOf, textAt } from "../../fields";
import { HOSTS } from "../../hosts/all";
import { withoutHeader } from "../../hosts/codex-calls";
import type { HostTools } from "../../tool-calls/tool-call";

/** What a call's Markdown tells, whichever agent made it. `key` is the part that stays the same once the call has ended. */
export interface SpecStoryCall {
  name: "shell" | "edit" | "other" | "unknown";
  key?: string;
  input?: unknown;
  output?: string;
}

export const specstoryTools: HostTools = {
  shell: /^shell$/,
  edit: /^edit$/,
  lookUp: /(?!)/,
  quiet: /^other$/,
  neverRan: new RegExp(HOSTS.flatMap(({ tools }) => tools.neverRan?.source ?? []).join("|")),
  unwrap: withoutHeader,
  ownEvents: ({ name, input }) => (name === "edit" ? (input as FileEvent[]) : undefined),
};

const DID_NOT_RUN =
  /^(?:Cancelled|Error calling tool.*|Status: \*\*(?:cancelled|error|rejected)\*\*)$|"isConfirmed": (?:false|\{\s*"type": [05])/m;
/** Before calls had tags, each was a section of its own. */
const UNTAGGED =
  /^\s*(?:Tool use: \*\*|<details>\s*<summary>|Read file: .*\s*$|(?:Cancelled|Error calling tool\.)\s*$|Tool call timed out)/;
const BARE_CODE = /^```(?:diff\n[^]*\n```(?:\s*Lines added.*)?|bash\n[^]*?\n```\s*\n```\n[^]*```)\s*$/;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", "#96": "`" };

export function isUntaggedCall(section: string): boolean {
  return UNTAGGED.test(section) || BARE_CODE.test(section);
}

export function callIn(text: string): SpecStoryCall {
  const type = /^<tool-use[^>]* data-tool-type="(\w+)"/.exec(text)?.[1];
  const tool = toolIn(text);
  const summary = /^[^`]*?<summary>([^]*?)<\/summary>/.exec(text)?.[1] ?? "";
  if (DID_NOT_RUN.test(text.replace(/^```(?!json)[^]*?^```$/gm, ""))) return { name: "other" };
  if (tool ? HOSTS.some(({ tools }) => tools.shell.test(tool)) : text.startsWith("```bash")) return commandIn(text, summary);
  const edits = type === undefined || type === "write" ? editsIn(text, summary) : [];
  if (edits.length > 0) return { name: "edit", key: edits.map(({ path }) => path).join("\n"), input: edits };
  const isLost = type === "write" ? !text.includes("<tool_use_error>") : text.startsWith("```diff");
  return { name: isLost ? "unknown" : "other" };
}

export function todoIn(text: string): { open: string[]; done: string[] } | undefined {
  const tool = toolIn(text) ?? "";
  if (!HOSTS.some(({ tools }) => tools.todo?.name.test(tool))) return undefined;
  const items = Array.from(text.matchAll(/^- \[(.)\] +(?:\p{Extended_Pictographic}\ufe0f? +)?(.+)/gmu));
  const texts = (isDone: boolean): string[] => items.flatMap(([, mark, item]) => (/x/i.test(mark) === isDone ? item : []));
  return items.length > 0 ? { open: texts(false), done: texts(true) } : undefined;
}

function toolIn(text: string): string | undefined {
  return (/^<tool-use[^>]* data-tool-name="([^"]+)"/.exec(text) ?? /Tool use: \*\*(.+?)\*\*/.exec(text))?.[1];
}

function commandIn(text: string, summary: string): SpecStoryCall {
  const body = summary ? text.slice(text.indexOf("</summary>")) : text;
  const parameters = fieldsOf(/^Parameters:\s+```json\n([^]*?)\n```/m.exec(body)?.[1]);
  const given = textAt(fieldsOf(parameters.commandLine), "userEdited", "toolEdited", "original") ?? textAt(parameters, "command");
  if (given) return { name: "shell", key: given, input: { command: unescaped(given) } };
  const named = /^Tool use: \*\*\w+\*\* `(.+)`$/.exec(summary)?.[1];
  const shown = named ? undefined : /^(`{3,})(?:bash|sh|shell)\n([^]*?)\n\1$|^(?:- (?:command|cmd): )?`(?!``)(.+)`$/m.exec(body);
  const command = named ?? shown?.[2] ?? shown?.[3];
  const rest = shown ? body.slice(shown.index + shown[0].length) : body;
  const output = /^(`{3,})\w*\n([^]*)\n\1$/m.exec(rest)?.[2];
  return command ? { name: "shell", key: command, input: { command }, output } : { name: "unknown" };
}

function editsIn(text: string, summary: string): FileEvent[] {
  const diffsIn = (part: string): string => Array.from(part.matchAll(/^(`{3,})diff\n([^]*?)\n\1$/gm), (found) => found[2]).join("\n");
  // The editor's extension escapes a diff, and puts a space after each line's mark.
  const edited = /Edit file: (.+)/.exec(summary)?.[1];
  if (edited)
    return [{ type: "edit_file", path: unescaped(edited), diff: withHeader(unescaped(diffsIn(text)).replace(/^([-+ ]) /gm, "$1")) }];
  const patched = text.split(/^(?=\*\*(?:Add|Update|Modify|Delete): `)/m).slice(1);
  if (patched.length > 0)
    return patched.map((part) => {
      const [, action, path] = /^\*\*(\w+): `([^`\n]*)/.exec(part) as string[];
      const type = action === "Add" ? "write_file" : action === "Delete" ? "delete_file" : "edit_file";
      return { type, path, diff: withHeader(diffsIn(part)) };
    });
  // Of Claude Code's edits, only the tool's answer names the file.
  const [, updated, created] =
    /^```text\n(?:The file (.+?) has been updated|File created successfully at: (.+?)(?: \(.*)?$)/m.exec(text) ?? [];
  if (updated) return [{ type: "edit_file", path: updated, diff: withHeader(diffsIn(text)) }];
  return created ? [{ type: "write_file", path: created, after: /^(`{3,})\w*\n([^]*?)\n\1\s+```text\nFile created/m.exec(text)?.[2] }] : [];
}

function unescaped(text: string): string {
  return text.replace(/&(amp|lt|gt|quot|#39|#96);/g, (_, name: string) => ENTITIES[name]);
}
