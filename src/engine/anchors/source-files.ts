import { readdirSync, readFileSync, statSync } from "node:fs";
import { LRUCache } from "lru-cache";
import { LIMITS } from "../../api/limits";
import type { Settings } from "../../api/settings";
import { decodeText, isBinary } from "../../platform/decode-text";
import { systemCode } from "../../platform/errors";
import { contentHash } from "../../platform/hashes";
import { isInside } from "../../platform/paths";
import { childOf } from "../../workspace/list-files";
import { OUTPUT_AMONG_CODE, OUTPUT_FOLDERS } from "../../workspace/other-folders";
import type { Layout } from "../store/layout";
import { BINARY_FILE, PathFilter } from "../store/path-filter";
import { CodeText } from "./code-text";

/** For a workspace whose `.gitignore` does not say so. */
const BUILD_OUTPUT = new RegExp(`^(${[...OUTPUT_FOLDERS, ...OUTPUT_AMONG_CODE, "coverage"].join("|")})/|\\.log$`);

/** By the hash of their bytes, so that a file is cut into tokens once and a change is never missed. */
const texts = new LRUCache<string, CodeText>({ maxSize: 4 * LIMITS.sourceBytes });

/** The workspace's files as they are during one call. */
export class SourceFiles {
  private readonly sizes = new Map<string, number | undefined>();
  private readonly read = new Map<string, CodeText | undefined>();
  private readonly versions = new Map<string, string | undefined>();
  private listing?: Set<string>;
  private filter?: PathFilter;

  constructor(private readonly services: { layout: Layout; settings: Settings }) {}

  /** Unsaved text stands in for the file. */
  assume(path: string, text: string): void {
    this.sizes.set(path, text.length);
    this.versions.set(path, undefined);
    this.read.set(path, codeOf(text));
  }

  has(path: string): boolean {
    return this.sizeOf(path) !== undefined;
  }

  /** It is there, and not in a folder that we may not enter. */
  isReachable(path: string): boolean {
    return Number.isFinite(this.sizeOf(path));
  }

  /** Nothing for a file that is missing, too large, unreadable or not text. */
  code(path: string): CodeText | undefined {
    if (!this.read.has(path)) this.read.set(path, this.load(path));
    return this.read.get(path);
  }

  /** The hash of a saved file's bytes, which costs far less than its `code`. */
  versionOf(path: string): string | undefined {
    if (!this.versions.has(path)) {
      const bytes = this.bytesOf(path);
      this.versions.set(path, bytes && contentHash(bytes));
    }
    return this.versions.get(path);
  }

  /** Build output and other ignored files come and go, and a secret file must leave no fingerprint. A folder ends in `/`. */
  isWatchable(path: string): boolean {
    const { layout, settings } = this.services;
    this.filter ??= new PathFilter(layout, settings["capture.exclude"]);
    const reason = this.filter.likelyReasonToSkip(path.endsWith("/") ? childOf(path.slice(0, -1)) : path);
    return !BUILD_OUTPUT.test(path) && (reason === undefined || reason === BINARY_FILE);
  }

  /** One listing rules out most path-like words without a look at the disk for each. */
  mayExist(path: string): boolean {
    return this.topNames().has(folded(path.split("/", 1)[0]));
  }

  /** Keeps `mayExist` from ruling out this path. */
  allow(path: string): void {
    this.topNames().add(folded(path.split("/", 1)[0]));
  }

  topNames(): Set<string> {
    return (this.listing ??= new Set(readdirSync(this.services.layout.workspace).map(folded)));
  }

  private sizeOf(path: string): number | undefined {
    if (this.sizes.has(path)) return this.sizes.get(path);
    if (!this.mayExist(path)) return undefined;
    const { layout } = this.services;
    const file = layout.fileOf(path);
    let size: number | undefined;
    try {
      const stats = isInside(layout.workspace, file) ? statSync(file, { throwIfNoEntry: false }) : undefined;
      size = stats?.isFile() && layout.contains(file) ? stats.size : undefined;
    } catch (error) {
      // A file in a folder that we may not enter is not gone.
      size = systemCode(error) === "EACCES" ? Infinity : undefined;
    }
    this.sizes.set(path, size);
    return size;
  }

  private bytesOf(path: string): Buffer | undefined {
    try {
      return this.isReachable(path) ? sourceBytesOf(this.services.layout.fileOf(path)) : undefined;
    } catch {
      return undefined;
    }
  }

  private load(path: string): CodeText | undefined {
    const bytes = this.bytesOf(path);
    if (!bytes) return undefined;
    try {
      const key = contentHash(bytes);
      this.versions.set(path, key);
      if (texts.has(key)) return texts.get(key);
      const code = codeOf(bytes);
      texts.set(key, code, { size: bytes.length + 1 });
      return code;
    } catch {
      return undefined;
    }
  }
}

/** Nothing for what is no file, or too large to read. */
export function sourceBytesOf(file: string): Buffer | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats?.isFile() && stats.size <= LIMITS.sourceBytes ? readFileSync(file) : undefined;
}

/** Of a file's bytes, or of the unsaved text that stands in for them. Nothing for what is too large or not text. */
export function sourceTextOf(content: Buffer | string | undefined): string | undefined {
  if (content === undefined || content.length > LIMITS.sourceBytes) return undefined;
  const text = typeof content === "string" ? content : decodeText(content);
  return isBinary(text) ? undefined : text;
}

export function codeOf(content: Buffer | string | undefined): CodeText | undefined {
  const text = sourceTextOf(content);
  return text === undefined ? undefined : new CodeText(text);
}

function folded(name: string): string {
  return name.normalize("NFC").toLowerCase();
}
