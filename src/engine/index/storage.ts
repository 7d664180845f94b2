import { closeSync, existsSync, lstatSync, openSync, readdirSync, readFileSync, readSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Warning } from "../../api/memory";
import { causeOf, MemoryError } from "../../platform/errors";
import { writeJson } from "../../platform/json-file";
import { tryLock } from "../../platform/lock";
import { OWNER_FILE } from "../../platform/owner-only";
import { makeIgnoredFolder } from "../store/folders";
import type { Layout } from "../store/layout";

const FORMAT_FILE = "format.json";

/** `.storage/memory/`. All of it can be rebuilt, so a failure to write there is a warning and work goes on in memory. */
export class Storage {
  readonly dir: string;
  /** When this process last began a look at the files. */
  lookedAt = 0;
  private readonly failures = new Map<string, Warning>();

  constructor(private readonly layout: Layout) {
    this.dir = layout.storageDir;
  }

  get warnings(): Warning[] {
    const later = this.laterFormat();
    if (later) return [{ path: this.layout.pathOf(this.dir), message: later }];
    return [...this.failures.values()].slice(0, 1);
  }

  /** Why the folder is neither read nor written, when a later release made it. Asked at each use, as that release may be running now. */
  laterFormat(): string | undefined {
    const format = Math.max(statedFormat(join(this.dir, FORMAT_FILE)), statedFormat(join(this.dir, MANIFEST)));
    if (format <= INDEX_FORMAT || !this.layout.contains(this.dir)) return undefined;
    return (
      `The index has format ${format}, and this release reads up to ${INDEX_FORMAT}, so it is left as it is. ` +
      `Search still works, but each start reads the notes again. Update Workspace Memory, or delete ${this.layout.pathOf(this.dir)}/.`
    );
  }

  /** Refuses a path that a link leads elsewhere, and any in a later release's folder. */
  file(...names: string[]): string {
    const file = join(this.dir, ...names);
    this.layout.assertOwn(file);
    const later = this.laterFormat();
    if (later) throw new MemoryError("storage", later);
    return file;
  }

  /** What cannot be read is made again, so any fault gives nothing. */
  read<Value>(names: string[], read: (file: string) => Value): Value | undefined {
    try {
      return existsSync(join(this.dir, ...names)) ? read(this.file(...names)) : undefined;
    } catch {
      return undefined;
    }
  }

  /** Takes the named lock. `busy` means that another process has it; `failed`, that nothing can be written here. */
  async lock(name: string): Promise<(() => Promise<void>) | "busy" | "failed"> {
    try {
      this.makeFolder();
      return (await tryLock(this.file(`${name}.lock`))) ?? "busy";
    } catch (error) {
      this.fail(name, error);
      return "failed";
    }
  }

  /** Runs a write, and says whether it worked. */
  attempt(name: string, write: () => void): boolean {
    try {
      write();
      // A `git clean` since the lock was taken leaves what was just written with no `.gitignore`.
      if (existsSync(this.dir)) this.makeFolder();
      this.failures.delete(name);
      return true;
    } catch (error) {
      this.fail(name, error);
      return false;
    }
  }

  /** The next process to open the index reads the notes again. */
  dropSnapshot(): void {
    this.attempt("snapshot", () => {
      for (const name of readdirSync(this.file()).filter((each) => each === MANIFEST || each.startsWith(SNAPSHOT_PREFIX)))
        rmSync(this.file(name), { force: true });
    });
  }

  bytes(folder = ""): number {
    const dir = join(this.dir, folder);
    if (!this.layout.contains(dir) || !existsSync(dir) || !statSync(dir).isDirectory()) return 0;
    const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((child) => child.isFile());
    return files.reduce((sum, { parentPath, name }) => sum + (statSync(join(parentPath, name), { throwIfNoEntry: false })?.size ?? 0), 0);
  }

  private makeFolder(): void {
    const stamp = this.file(FORMAT_FILE);
    makeIgnoredFolder(this.layout, this.dir);
    if (statedFormat(stamp) < INDEX_FORMAT) writeJson(stamp, { version: INDEX_FORMAT });
  }

  private fail(name: string, error: unknown): void {
    if (this.laterFormat()) return;
    const message = `The index cannot be saved: ${causeOf(error).replace(/\.$/, "")}. Search still works, but each start reads the notes again.`;
    this.failures.set(name, { path: this.layout.pathOf(this.dir), message });
  }
}

const HEAD_BYTES = 64;

/** The number that one of our JSON files opens with, as `version` or `format`. 0 when it is missing, damaged or a link. */
function statedFormat(file: string): number {
  let descriptor = -1;
  try {
    if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) return 0;
    descriptor = openSync(file, "r");
    const head = Buffer.alloc(HEAD_BYTES);
    readSync(descriptor, head);
    return Number(/^\s*\{\s*"(?:version|format)"\s*:\s*(\d+)\s*[,}]/.exec(head.toString("latin1"))?.[1] ?? 0);
  } catch {
    return 0;
  } finally {
    if (descriptor >= 0) closeSync(descriptor);
  }
}

const ERASURE = "erased.txt";

/** Tells every process to look at the files again before it saves anything. */
export function noteErasure(storage: Storage): void {
  storage.attempt("erasure", () => writeFileSync(storage.file(ERASURE), String(Date.now()), OWNER_FILE));
}

/** Whether what was read at that time may hold erased text. A clock that was set back must not stop all saving. */
export function erasedSince(storage: Storage, lookedAt = storage.lookedAt): boolean {
  const erasedAt = lastErasure(storage);
  return erasedAt > lookedAt && erasedAt <= Date.now();
}

export function lastErasure(storage: Storage): number {
  return Number(storage.read([ERASURE], (file) => readFileSync(file, "utf8"))) || 0;
}

/** The format of all of `.storage/memory/`. Raise it with any change to a file's layout there, the tokenizer or the way notes become entries. */
export const INDEX_FORMAT = 21;
export const SNAPSHOT_PREFIX = "index-";
export const MANIFEST = "manifest.jsonl";
