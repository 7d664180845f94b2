import { statSync } from "node:fs";
import { posix } from "node:path";
import { listFolder } from "../../platform/list-folder";
import type { Layout } from "../store/layout";
import type { CodeText } from "./code-text";
import type { SourceFiles } from "./source-files";

const MOST_LISTED = 20_000;
const MOST_READ = 150;
const MOST_READ_BYTES = 2 * 1024 * 1024;
/** A workspace with fewer files is searched in no time. */
const LARGE = 200;
/** How much of the text a file must have to be the missing one. */
const LEAST_SHARE = { sameName: 0.5, otherName: 0.75 };

/** Finds a missing file by its contents. It never runs git, which a repository's configuration can make run anything. */
export class MoveFinder {
  private listed?: string[];
  private readonly stats = new Map<string, { ctimeMs: number; size: number }>();

  constructor(
    private readonly layout: Layout,
    private readonly files: SourceFiles,
  ) {}

  get isCostly(): boolean {
    return (this.listed?.length ?? 0) > LARGE;
  }

  /** Nothing when two files are equally likely. */
  find(path: string, shareIn: (code: CodeText) => number): string | undefined {
    const [best, second] = this.candidatesFor(path)
      .flatMap((candidate) => {
        const code = this.files.code(candidate);
        const [share, sameName] = [code ? shareIn(code) : 0, stemOf(candidate) === stemOf(path)];
        return share >= LEAST_SHARE[sameName ? "sameName" : "otherName"] ? { candidate, rank: share + (sameName ? 0.1 : 0) } : [];
      })
      .sort((one, other) => other.rank - one.rank);
    return best && best.rank !== second?.rank ? best.candidate : undefined;
  }

  /** A move keeps the name or the extension. Renaming sets a file's change time, so the latest go first. */
  private candidatesFor(path: string): string[] {
    const all = (this.listed ??= this.list());
    const latestFirst = (paths: string[]): string[] => paths.sort((one, other) => this.statOf(other).ctimeMs - this.statOf(one).ctimeMs);
    const [stem, extension] = [stemOf(path), posix.extname(path)];
    const likely = new Set([
      ...latestFirst(all.filter((each) => stemOf(each) === stem)),
      ...latestFirst(all.filter((each) => posix.extname(each) === extension)),
    ]);
    let bytes = 0;
    return [...likely]
      .slice(0, MOST_READ)
      .filter((each) => this.files.isWatchable(each))
      .filter((each) => bytes + this.statOf(each).size <= MOST_READ_BYTES && (bytes += this.statOf(each).size) > 0);
  }

  private statOf(path: string): { ctimeMs: number; size: number } {
    let stats = this.stats.get(path);
    try {
      stats ??= statSync(this.layout.fileOf(path));
    } catch {
      stats = { ctimeMs: 0, size: Infinity };
    }
    this.stats.set(path, stats);
    return stats;
  }

  /** Shallow folders first. Links are not followed. */
  private list(): string[] {
    const [folders, paths] = [[""], [] as string[]];
    for (const folder of folders) {
      if (paths.length + folders.length > MOST_LISTED) break;
      const children = listFolder(this.layout.fileOf(folder));
      // Another checkout inside this one has a copy of every file.
      if (folder !== "" && children.some(({ name }) => name === ".git")) continue;
      for (const child of children) {
        const path = folder + child.name;
        if (child.isFile()) paths.push(path);
        else if (child.isDirectory() && this.files.isWatchable(`${path}/`)) folders.push(`${path}/`);
      }
    }
    return paths;
  }
}

function stemOf(path: string): string {
  return posix.basename(path, posix.extname(path));
}
