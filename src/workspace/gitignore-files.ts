import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { decodeText, splitLines } from "../platform/decode-text";
import { once } from "../platform/once";
import { isInside, relativePath } from "../platform/paths";
import { ignoreRules, type IgnoreRules } from "./ignore-rules";
import { IGNORE_FILE } from "./memory-folder";
import { gitFoldersOf, settingsIn } from "./worktree";

const MOST_CONFIG_FILES = 30;

/** What the ignore files under a folder say. It serves where there is no git to ask, or no time to start it. */
export class GitignoreFiles {
  private readonly rules = new Map<string, IgnoreRules | undefined>();
  /** The repository's and the user's own, which come after every `.gitignore`. */
  readonly excludeFiles = once(() => excludeFilesOf(this.root));

  constructor(private readonly root: string) {}

  /** The nearest `.gitignore` that has an opinion decides. */
  ignores(file: string, { isFolder = false } = {}): boolean {
    for (let folder = dirname(file); isInside(this.root, folder); folder = dirname(folder)) {
      for (const rules of [join(folder, IGNORE_FILE), ...(folder === this.root ? this.excludeFiles() : [])]) {
        const verdict = this.rulesIn(rules)?.(relativePath(folder, file) + (isFolder ? "/" : ""));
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

/** The ignore files that hold for a whole checkout and are not in it, strongest first. It starts no git, so it passes over `includeIf`. */
function excludeFilesOf(root: string): string[] {
  if (!existsSync(join(root, ".git"))) return [];
  const [{ own, shared }, { env }] = [gitFoldersOf(root), process];
  const user = join(env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git");
  const configs = [
    ...(env.GIT_CONFIG_NOSYSTEM ? [] : [env.GIT_CONFIG_SYSTEM ?? "/etc/gitconfig"]),
    ...(env.GIT_CONFIG_GLOBAL === undefined ? [join(user, "config"), join(homedir(), ".gitconfig")] : [env.GIT_CONFIG_GLOBAL]),
    join(shared, "config"),
    join(own, "config.worktree"),
  ];
  let left = MOST_CONFIG_FILES;
  const namedIn = (config: string): string[] =>
    (left-- > 0 ? settingsIn(config) : []).flatMap(([key, path]) =>
      key === "include.path" ? namedIn(resolve(dirname(config), path)) : key === "core.excludesfile" ? path : [],
    );
  const named = configs.flatMap(namedIn).at(-1) ?? join(user, "ignore");
  return [join(shared, "info", "exclude"), ...(named ? [resolve(root, named)] : [])];
}
