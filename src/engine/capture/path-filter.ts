import { readFileSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { decodeText, splitLines } from "../core/decode-text";
import { ignoreRules, type IgnoreRules } from "../core/ignore-rules";
import { isInside } from "../core/is-inside";
import type { Layout } from "../store/layout";
import { repositoryRoot } from "../core/worktree";

const NEVER = [".git", "node_modules/", ".storage/", "__pycache__/", ".venv/", ".DS_Store", "*.sw[op]", "*~"];
const BINARY =
  /\.(png|jpe?g|gif|webp|ico|bmp|pdf|zip|[tx]?gz|bz2|xz|7z|jar|class|exe|dll|so|dylib|[oa]|pyc|wasm|node|bin|onnx|safetensors|sqlite3?|db|woff2?|[ot]tf|mp[34]|mov|wav|vsix)$/i;
/** Matching a path costs the square of its depth, and base64 looks like a very deep one. */
const MOST_NAMES = 100;

/** Decides which files' changes are worth a record, and safe to have one. */
export class PathFilter {
  /** Made when first needed, which for most commands and all messages is never. */
  private excluded?: IgnoreRules[];
  private never?: IgnoreRules;
  private readonly root: string;
  private readonly rules = new Map<string, IgnoreRules | undefined>();

  constructor(
    private readonly layout: Layout,
    private readonly exclude: string[],
  ) {
    this.root = repositoryRoot(layout.workspace) ?? layout.workspace;
  }

  /** Takes any path, also one outside the workspace. */
  isSecret(path: string): boolean {
    const names = path.split(/[\\/]/).filter((name) => !/^(\.{0,2}|~|\w:)$/.test(name));
    const plain = names.toSpliced(MOST_NAMES / 2, Math.max(0, names.length - MOST_NAMES)).join("/");
    // Each pattern stands alone, so that a workspace's `!` cannot undo one of ours.
    this.excluded ??= this.exclude.map((pattern) => rulesOf([pattern.replaceAll("\\", "/")]));
    return plain !== "" && this.excluded.some((rule) => rule(plain).ignored);
  }

  reasonToSkip(given: string): string | undefined {
    const file = this.layout.fileOf(given.replaceAll("\\", "/"));
    const path = this.layout.pathOf(file);
    if (path === "" || !isInside(this.layout.workspace, file)) return "outside the workspace";
    if (path.split("/").length > MOST_NAMES) return "path too deep";
    if (isInside(this.layout.memoryDir, file)) return "memory itself";
    if (this.isSecret(path)) return "excluded file";
    if (BINARY.test(path)) return "binary file";
    this.never ??= rulesOf(NEVER);
    return this.never(path).ignored || this.isIgnoredByGit(file) ? "ignored file" : undefined;
  }

  /** The nearest `.gitignore` that has an opinion decides. */
  private isIgnoredByGit(file: string): boolean {
    for (let folder = dirname(file); isInside(this.root, folder); folder = dirname(folder)) {
      for (const name of folder === this.root ? [".gitignore", ".git/info/exclude"] : [".gitignore"]) {
        const verdict = this.rulesIn(join(folder, name))?.(relative(folder, file).replaceAll(sep, "/"));
        if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
      }
      if (folder === this.root) break;
    }
    return false;
  }

  private rulesIn(file: string): IgnoreRules | undefined {
    if (!this.rules.has(file)) {
      try {
        this.rules.set(file, statSync(file).isFile() ? rulesOf(splitLines(decodeText(readFileSync(file)))) : undefined);
      } catch {
        this.rules.set(file, undefined);
      }
    }
    return this.rules.get(file);
  }
}

function rulesOf(lines: string[]): IgnoreRules {
  return ignoreRules(lines, { ignoredIfTooSlow: true });
}
