import { accessSync, constants, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { causeOf, MemoryError, type Warning } from "../../platform/errors";
import { writeJson } from "../../platform/json-file";
import { tryLock } from "../../platform/lock";
import { OWNER_FILE, OWNER_FOLDER } from "../../platform/owner-only";
import { clearAbandonedIn, isDraft } from "../../platform/process-mark";
import { writeWhole } from "../../platform/whole-file";
import { describeFormat, makeIgnoredFolder, statedFormat } from "../store/folders";
import { isLink, type Layout } from "../store/layout";
import { filesUnder } from "../store/memory-files";

const FORMAT_FILE = "format.json";

/** Each guards one kind of file here. */
export type LockName = "index" | "vectors" | "statements" | "playbook" | `profile-${string}`;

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

  /** Looking leaves no trace in a workspace that has no memory. */
  get mayWrite(): boolean {
    return this.layout.isStarted || existsSync(this.dir);
  }

  /** Whether the folder is there, and a write to it should work. */
  isWritable(): boolean {
    try {
      accessSync(this.file(), constants.W_OK);
      return statSync(this.dir).isDirectory();
    } catch {
      return false;
    }
  }

  /** Why the folder is neither read nor written, when a later release made it. Asked at each use, as that release may be running now. */
  laterFormat(): string | undefined {
    const formatIn = (name: string, key?: string): number => {
      const file = join(this.dir, name);
      const format = statedFormat(file, key);
      return format > INDEX_FORMAT && this.layout.contains(file) && !isLink(file) ? format : 0;
    };
    const format = Math.max(formatIn(FORMAT_FILE), formatIn(MANIFEST, "format"));
    if (!format) return undefined;
    return (
      `${describeFormat("The index", format, INDEX_FORMAT)}, so it is left as it is. ` +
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

  /** Replaces a file whole, in a folder that it makes if need be. It throws, so it goes within `attempt`. */
  write(names: string[], content: string | Buffer): void {
    const file = this.file(...names);
    mkdirSync(dirname(file), OWNER_FOLDER);
    clearAbandonedIn(dirname(file));
    writeWhole(file, content, { durable: false, ...OWNER_FILE });
  }

  /** `work` runs without the lock where nothing can or may be written, and not at all while another process has it. */
  async withLock<Result>(
    name: LockName,
    work: (isHeld: boolean) => Result | Promise<Result>,
    { persist = true } = {},
  ): Promise<Result | "busy"> {
    let release: (() => Promise<void>) | undefined;
    try {
      if (persist) {
        this.makeFolder();
        release = await tryLock(this.file(`${name}.lock`));
        if (!release) return "busy";
      }
    } catch (error) {
      this.fail(name, error);
    }
    try {
      return await work(release !== undefined);
    } finally {
      await release?.();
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

  /** For an erasure: a writer that was killed may have left one. */
  dropDrafts(): void {
    for (const name of (this.read([], filesUnder) ?? []).filter(isDraft))
      this.attempt(`draft ${name}`, () => rmSync(this.file(name), { force: true }));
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

const ERASURE = "erased.txt";

/** Tells every process to look at the files again before it saves anything. */
export function noteErasure(storage: Storage): void {
  storage.attempt("erasure", () => writeFileSync(storage.file(ERASURE), String(Date.now()), OWNER_FILE));
}

/** Saves only what cannot hold erased text. An erasure is noted before it removes files, so one of the two sees the other. */
export async function unlessErased<Result>(
  storage: Storage,
  readAt: number,
  { save, drop }: { save: () => Result | Promise<Result>; drop: () => void },
): Promise<Result | "erased"> {
  if (erasedSince(storage, readAt)) return "erased";
  const saved = await save();
  if (!erasedSince(storage, readAt)) return saved;
  drop();
  return "erased";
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
export const INDEX_FORMAT = 23;
export const MANIFEST = "manifest.jsonl";
