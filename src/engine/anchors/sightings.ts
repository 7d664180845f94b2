import { existsSync } from "node:fs";
import { join } from "node:path";
import { MemoryError } from "../../platform/errors";
import { contentHash } from "../../platform/hashes";
import { readJson, writeJson } from "../../platform/json-file";
import { tryLock, withLock } from "../../platform/lock";
import { makeLocalFolder } from "../store/folders";
import type { Layout } from "../store/layout";

const VERSION = 1;
/** Rows for notes on other branches are still wanted, so only the oldest are dropped. */
const MOST_ROWS = 20_000;
const MOST_NAMES = 8;

/**
 * `baseline`: a file when a note on it was first seen or confirmed. `latest`: a file since it drifted. `moved`: its later names.
 * `searched`: when those were last looked for. `called`: the symbol that a note's lines were last found in.
 */
type Kind = "baseline" | "latest" | "moved" | "searched" | "called";

/** What this checkout has seen of the files that notes name. Keys are hashed, so it holds nothing of any note's text. */
export class Sightings {
  private loaded?: Map<string, string>;
  private readonly changes = new Map<string, string>();

  constructor(private readonly services: { layout: Layout }) {}

  get(kind: Kind, subject: string): string | undefined {
    if (this.changes.size + this.rows().size === 0) return undefined;
    const key = keyOf(kind, subject);
    return this.changes.get(key) ?? this.rows().get(key);
  }

  /** Changes when a row is saved for the first time. */
  stamp(): string {
    return `${this.rows().size} ${[...this.rows().keys()].at(-1)}`;
  }

  set(kind: Kind, subject: string, value: string): void {
    if (this.get(kind, subject) !== value) this.changes.set(keyOf(kind, subject), value);
  }

  /** The newest first. */
  laterNames(path: string): string[] {
    return this.get("moved", path)?.split("\0") ?? [];
  }

  addName(path: string, name: string): void {
    if (name !== path) this.set("moved", path, [...new Set([name, ...this.laterNames(path)])].slice(0, MOST_NAMES).join("\0"));
  }

  /** For what a person asked for. */
  async save(): Promise<void> {
    if (this.changes.size === 0) return;
    await withLock(this.prepare(), () => this.write());
  }

  /** For what a look-up noticed. It neither waits nor fails, since the next one notices the same. */
  async saveIfPossible(): Promise<void> {
    if (this.changes.size === 0 || !this.services.layout.isStarted) return;
    try {
      const release = await tryLock(this.prepare());
      try {
        if (release) this.write();
      } finally {
        await release?.();
      }
    } catch {
      // A read-only workspace.
    }
  }

  private rows(): Map<string, string> {
    // Every search asks, and checking the way to a file that is missing costs far more than seeing that it is.
    const isSaved = (): boolean => existsSync(join(this.services.layout.bookkeepingDir, this.name()));
    return (this.loaded ??= (isSaved() && this.read()) || new Map<string, string>());
  }

  /** A linked worktree shares the folder, but has files of its own. */
  private name(): string {
    const { layout } = this.services;
    return layout.localRoot === layout.workspace ? "anchors.json" : `anchors-${contentHash(layout.workspace)}.json`;
  }

  private file(): string {
    return this.services.layout.localFile(this.name());
  }

  /** Returns the lock's file. */
  private prepare(): string {
    makeLocalFolder(this.services.layout);
    return this.services.layout.localFile("anchors.lock");
  }

  /** Nothing when the file is not ours to use. */
  private read(): Map<string, string> | undefined {
    try {
      const { version = VERSION, rows } = readJson<{ version?: number; rows?: object }>(this.file()) ?? {};
      if (version > VERSION) return undefined;
      return new Map(Object.entries(rows ?? {}).filter((row): row is [string, string] => typeof row[1] === "string"));
    } catch {
      return undefined;
    }
  }

  private write(): void {
    const file = this.file();
    const rows = this.read();
    if (!rows) throw new MemoryError("storage", `${this.services.layout.pathOf(file)} is from a later release. Update Workspace Memory.`);
    for (const [key, value] of this.changes) rows.set(key, value);
    writeJson(file, { version: VERSION, rows: Object.fromEntries([...rows].slice(-MOST_ROWS)) });
  }
}

function keyOf(kind: Kind, subject: string): string {
  return `${kind} ${contentHash(subject)}`;
}
