import type { Entry } from "../../api/entry";
import { MemoryError } from "../../platform/errors";
import { KNOWLEDGE_FOLDER, MAIN_NOTES, MARKDOWN_ENDINGS } from "../../workspace/memory-folder";
import { BORROWED_AMONG_CODE, DEPENDENCIES, OUTPUT_AMONG_CODE, OUTPUT_FOLDERS, TOOL_FOLDERS } from "../../workspace/other-folders";

/** Where projects and their agents write things down, by name alone. */

/**
 * What a folder is to us. All text is read in `docs` and `rules`. In `code` we only look for instruction files and the way to the others,
 * and a `tool` folder, such as `.claude`, leads to rules.
 */
export type ProjectFolderKind = "code" | "tool" | "docs" | "rules";

const RULE_FOLDERS = [
  ".claude/rules",
  ".claude/agent-memory",
  ".claude/agent-memory-local",
  ".cursor/rules",
  ".github/instructions",
  ".clinerules",
  ".cline/rules",
  ".serena/memories",
  "memory-bank",
];
const INSTRUCTION_NAMES = [
  ...["AGENTS", "CLAUDE", "GEMINI"].flatMap((name) => [`${name}.md`, `${name}.local.md`, `${name}.override.md`]),
  "copilot-instructions.md",
  ".cursorrules",
  ".clinerules",
];
/** Those that a host loads in every session, wherever in the project it works. */
export const ROOT_INSTRUCTIONS = [...INSTRUCTION_NAMES, ".claude/CLAUDE.md", ".github/copilot-instructions.md"];
const ENDINGS = [...MARKDOWN_ENDINGS, "rst", "adoc"];
const TEXT = new RegExp(`\\.(${ENDINGS.join("|")})$`, "i");
const GUIDE = new RegExp(
  `^(\\.github/)?(readme|contributing|architecture|design|decisions|develop(ment|ing|ers)|hacking)(${TEXT.source}|\\.txt)?$`,
  "i",
);
/** Asks git for the same files. */
export const DOC_PATHSPECS = [...ENDINGS.map((ending) => `.${ending}`), ...INSTRUCTION_NAMES.filter((name) => !TEXT.test(name))].map(
  (end) => `:(icase)*${end}`,
);
const DECISIONS = "adrs?|decisions|(architecture[-_])?decision[-_]records|architecture[-_]decisions|rfcs";
const DOCS_FOLDER = new RegExp(`^(docs?|documentation|${DECISIONS})$`, "i");
const IN_DECISIONS = new RegExp(`(^|/)(${DECISIONS})(/|$)`, "i");
/** Even where git tracks them. */
const NOT_OURS = [...TOOL_FOLDERS, ...OUTPUT_FOLDERS];
/** With the notes of another memory. */
const NOT_OUR_CODE = [...OUTPUT_AMONG_CODE, KNOWLEDGE_FOLDER];

/** Nothing for a folder that is not entered. */
export function projectFolderKindOf(path: string, parent: ProjectFolderKind): ProjectFolderKind | undefined {
  const name = nameOf(path);
  if (NOT_OURS.includes(name.toLowerCase()) || DEPENDENCIES.test(name)) return undefined;
  if (parent === "docs" || parent === "rules") return name.startsWith(".") ? undefined : parent;
  if (RULE_FOLDERS.some((folder) => `/${path}`.endsWith(`/${folder}`))) return "rules";
  if (parent === "tool" || NOT_OUR_CODE.includes(name.toLowerCase()) || BORROWED_AMONG_CODE.test(name)) return undefined;
  if (name.startsWith(".")) return RULE_FOLDERS.some((folder) => folder.startsWith(`${name}/`)) ? "tool" : undefined;
  return DOCS_FOLDER.test(name) ? "docs" : "code";
}

export function isWrittenDown(path: string, place: ProjectFolderKind): boolean {
  const name = nameOf(path);
  if (INSTRUCTION_NAMES.includes(name)) return true;
  return place === "docs" || place === "rules" ? TEXT.test(name) && !name.startsWith(".") : GUIDE.test(path);
}

/** An agent's host loads it, at the start or when it is needed. People often keep these out of git. */
export function isAgentFile(path: string): boolean {
  return (
    INSTRUCTION_NAMES.includes(nameOf(path)) ||
    RULE_FOLDERS.some((folder) => `/${path}/`.includes(`/${folder}/`) && folder !== "memory-bank")
  );
}

export function isAmongDecisions(path: string): boolean {
  return IN_DECISIONS.test(path);
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** What the project and its agents wrote down is only read. */
export function assertChangeable({ id, path, document, commit }: Entry): void {
  if (commit)
    throw new MemoryError("usage", `${id} is a commit, and Memory never rewrites git's history. \`memory forget ${id}\` hides it.`);
  if (document === "project" || path === MAIN_NOTES || isAgentFile(path))
    throw new MemoryError(
      "usage",
      `${path} is the project's own file, which Memory never changes. Edit it, or forget the entry to hide it.`,
    );
}
