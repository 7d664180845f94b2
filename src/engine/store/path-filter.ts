import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isInside } from "../../platform/paths";
import { ignoredByGit } from "../../workspace/git";
import { GitignoreFiles } from "../../workspace/gitignore-files";
import { ignoreRules, type IgnoreRules } from "../../workspace/ignore-rules";
import { TOOL_FOLDERS } from "../../workspace/other-folders";
import { repositoryRoot } from "../../workspace/worktree";
import { isLink, realPlace, type Layout } from "./layout";

const NEVER = [...TOOL_FOLDERS, ".DS_Store", "*.sw[op]", "*~"];
const BINARY =
  /\.(png|jpe?g|gif|webp|ico|bmp|pdf|zip|[tx]?gz|bz2|xz|7z|jar|class|exe|dll|so|dylib|[oa]|pyc|wasm|node|bin|onnx|safetensors|sqlite3?|db|woff2?|[ot]tf|mp[34]|mov|wav|vsix)$/i;
/** The one reason to skip a file that does not make it private or passing. */
export const BINARY_FILE = "binary file";
/** Matching a path costs the square of its depth, and base64 looks like a very deep one. */
const MOST_NAMES = 100;

/** Where a folder really is, and the links and nested repositories on the way there. */
interface ResolvedFolder {
  real: string;
  boundaries: string[];
}

/** Decides which files' changes are worth a record, and safe to have one. */
export class PathFilter {
  /** Made when first needed, which for most commands and all messages is never. */
  private excluded?: IgnoreRules[];
  private never?: IgnoreRules;
  private readonly root: string;
  private readonly ignoreFiles: GitignoreFiles;
  private readonly folders = new Map<string, ResolvedFolder>();
  private readonly ignored = new Map<string, boolean>();

  constructor(
    private readonly layout: Layout,
    private readonly exclude: string[],
  ) {
    this.root = repositoryRoot(layout.workspace) ?? layout.workspace;
    this.ignoreFiles = new GitignoreFiles(this.root);
  }

  /** Takes any path, also one outside the workspace. */
  isSecret(path: string): boolean {
    const names = path.split(/[\\/]/).filter((name) => !/^(\.{0,2}|~|\w:)$/.test(name));
    const plain = names.toSpliced(MOST_NAMES / 2, Math.max(0, names.length - MOST_NAMES)).join("/");
    // Each pattern stands alone, so that a workspace's `!` cannot undo one of ours.
    this.excluded ??= this.exclude.map((pattern) => rulesOf([pattern.replaceAll("\\", "/")]));
    return plain !== "" && this.excluded.some((rule) => rule(plain).ignored);
  }

  reasonToSkip(path: string): string | undefined {
    this.askGitAbout([path]);
    const file = this.fileOf(path);
    return this.ownReasonToSkip(file) ?? (this.ignored.get(file) ? "ignored file" : undefined);
  }

  /** Those with no reason to skip them, in one run of git. */
  recordable(paths: string[]): string[] {
    this.askGitAbout(paths);
    return paths.filter((path) => !this.reasonToSkip(path));
  }

  /** For callers that ask about many paths one by one, record none of their text, and cannot wait for git each time. */
  likelyReasonToSkip(path: string): string | undefined {
    const file = this.fileOf(path);
    return this.ownReasonToSkip(file) ?? (this.ignoreFiles.ignores(file) ? "ignored file" : undefined);
  }

  /** One run of git answers for all of these. */
  askGitAbout(paths: string[]): void {
    this.ask(paths.map((path) => this.fileOf(path)).filter((file) => !this.ownReasonToSkip(file)));
  }

  /** Those of the workspace's paths that git ignores, in one run of it. Installed packages are nobody's private files. */
  ignoredAmong(paths: string[]): Set<string> {
    const asked = paths.filter((path) => {
      const reason = path.includes("\0") || this.ownReasonToSkip(this.fileOf(path));
      return !reason || reason === BINARY_FILE;
    });
    this.ask(asked.map((path) => this.fileOf(path)));
    return new Set(asked.filter((path) => this.ignored.get(this.fileOf(path))));
  }

  private ask(wanted: string[]): void {
    const files = wanted.filter((file) => !this.ignored.has(file));
    const deciding = files.map((file) => this.decidingPaths(file));
    const answers = ignoredByGit([...new Set(deciding.flat())]);
    const isIgnored = (file: string): boolean => answers.get(file) ?? this.ignoreFiles.ignores(file);
    files.forEach((file, at) => this.ignored.set(file, deciding[at].some(isIgnored)));
  }

  /** Git follows no link, and looks into no nested repository. So it is asked about those too, and about the real file. */
  private decidingPaths(file: string): string[] {
    const { real, boundaries } = this.resolved(dirname(file));
    return [...boundaries, join(real, basename(file)), ...(isLink(file) ? [realPlace(file) ?? file] : [])];
  }

  private resolved(folder: string): ResolvedFolder {
    if (folder === this.root || folder === dirname(folder)) return { real: folder, boundaries: [] };
    let known = this.folders.get(folder);
    if (!known) {
      const above = this.resolved(dirname(folder));
      const place = join(above.real, basename(folder));
      const real = realPlace(place) ?? place;
      const isBoundary = real !== place || existsSync(join(real, ".git"));
      this.folders.set(folder, (known = { real, boundaries: isBoundary ? [...above.boundaries, place] : above.boundaries }));
    }
    return known;
  }

  private ownReasonToSkip(file: string): string | undefined {
    const path = this.layout.pathOf(file);
    if (path.includes("\0")) return BINARY_FILE;
    if (path === "" || !isInside(this.layout.workspace, file)) return "outside the workspace";
    if (path.split("/").length > MOST_NAMES) return "path too deep";
    if (isInside(this.layout.memoryDir, file)) return "memory itself";
    if (this.isSecret(path)) return "excluded file";
    if (BINARY.test(path)) return BINARY_FILE;
    this.never ??= rulesOf(NEVER);
    return this.never(path).ignored ? "ignored file" : undefined;
  }

  private fileOf(path: string): string {
    return this.layout.fileOf(path.replaceAll("\\", "/"));
  }
}

function rulesOf(lines: string[]): IgnoreRules {
  return ignoreRules(lines, { ignoredIfTooSlow: true });
}
