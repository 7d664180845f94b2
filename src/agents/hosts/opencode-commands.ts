import { readFileSync, statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { parse } from "jsonc-parser";
import { oneLine } from "../../platform/strings";
import { repositoryRoot } from "../../workspace/worktree";
import { fieldsOf, textAt } from "../fields";
import { transcriptFilesIn } from "./transcript";

/** What OpenCode fills in: the arguments, and a shell command's output. */
const BLANK = /\$ARGUMENTS|\$\d+|!`[^`]+`/;
const FRONT_MATTER = /^\uFEFF?---\r?\n(?:[^]*?\n)?---/;
/** Anyone might type what fits "Fix $ARGUMENTS". */
const LEAST_OWN_TEXT = 20;
const LARGEST = 1024 * 1024;

/** Without the plugin, a session holds a custom command's template as the person's message. Gives a test for one. */
export function commandTemplates(userFolder: string, directory = ""): (prompt: string) => boolean {
  const projects = isAbsolute(directory) ? upTo(repositoryRoot(directory) ?? directory, directory) : [];
  const own = [userFolder, ...projects.map((folder) => join(folder, ".opencode"))];
  const templates = [...own.flatMap(inCommandFiles), ...[...own, ...projects].flatMap(inConfiguration)];
  const split = templates.map((template) => template.split(BLANK).map((piece) => oneLine(piece)));
  return (prompt) => split.some((pieces) => fits(oneLine(prompt), pieces));
}

function fits(prompt: string, pieces: string[]): boolean {
  const own = pieces.filter(Boolean).join(" ");
  if (own.length < LEAST_OWN_TEXT) return prompt === own;
  let from = 0;
  for (const piece of pieces) {
    const at = prompt.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  // Arguments that have no blank are put after it.
  return prompt.startsWith(pieces[0]);
}

function upTo(root: string, folder: string): string[] {
  return folder === root || folder === dirname(folder) ? [folder] : [folder, ...upTo(root, dirname(folder))];
}

function inCommandFiles(folder: string): string[] {
  return ["command", "commands"]
    .map((name) => join(folder, name))
    .flatMap((each) => orNone(() => transcriptFilesIn(each, /\.md$/)))
    .flatMap(read)
    .map((text) => text.replace(FRONT_MATTER, ""));
}

function inConfiguration(folder: string): string[] {
  return ["opencode.json", "opencode.jsonc"]
    .flatMap((name) => read(join(folder, name)))
    .flatMap((text) => Object.values(fieldsOf(fieldsOf(parse(text)).command)))
    .flatMap((command) => textAt(fieldsOf(command), "template") ?? []);
}

function read(file: string): string[] {
  return orNone(() => {
    const stats = statSync(file);
    return stats.isFile() && stats.size <= LARGEST ? [readFileSync(file, "utf8")] : [];
  });
}

/** What cannot be read gave OpenCode no command either. */
function orNone(list: () => string[]): string[] {
  try {
    return list();
  } catch {
    return [];
  }
}
