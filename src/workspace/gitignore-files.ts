import { readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { decodeText, splitLines } from "../platform/decode-text";
import { isInside, nameIn } from "../platform/paths";
import { excludeFilesOf } from "./exclude-files";
import { ignoreRules, type IgnoreRules } from "./ignore-rules";
import { IGNORE_FILE } from "./memory-folder";

/** What the ignore files under a folder say. It serves where there is no git to ask, or no time to start it. */
export class GitignoreFiles {
  private readonly rules = new Map<string, IgnoreRules | undefined>();

  private excludes?: string[];

  constructor(private readonly root: string) {}

  /** The repository's and the user's own, which come after every `.gitignore`. */
  get excludeFiles(): string[] {
    return (this.excludes ??= excludeFilesOf(this.root));
  }

  /** The nearest `.gitignore` that has an opinion decides. */
  ignores(file: string, { isFolder = false } = {}): boolean {
    for (let folder = dirname(file); isInside(this.root, folder); folder = dirname(folder)) {
      for (const rules of [join(folder, IGNORE_FILE), ...(folder === this.root ? this.excludeFiles : [])]) {
        const verdict = this.rulesIn(rules)?.(nameIn(folder, file) + (isFolder ? "/" : ""));
        if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
      }
      if (folder === this.root) break;
    }
    return false;
  }

  private rulesIn(file: string): IgnoreRules | undefined {
    if (!this.rules.has(file)) {
      try {
        const lines = statSync(file, { throwIfNoEntry: false })?.isFile() ? splitLines(decodeText(readFileSync(file))) : undefined;
        this.rules.set(file, lines && ignoreRules(lines, { ignoredIfTooSlow: true }));
      } catch {
        this.rules.set(file, undefined);
      }
    }
    return this.rules.get(file);
  }
}
