import { appendFileSync, existsSync, mkdirSync, readFileSync, unlinkSync } from "node:fs";
import { dirname } from "node:path";
import { crc32 } from "node:zlib";
import { contentHash } from "../../platform/hashes";
import { OWNER_FILE, OWNER_FOLDER } from "../../platform/owner-only";
import { TRANSIENT_FILES, type Layout } from "../store/layout";
import { recordFile } from "./sessions";

interface Shard {
  file: string;
  known: string;
  fresh: Set<string>;
}

/** What a record will be once a write is done, and the hashes of the ids that it then holds. */
export interface Intent {
  name: string;
  bytes: number;
  crc: number;
  hashes: string[];
}

/** Said before the write, so that after a kill the record itself tells whether its events count as seen. */
export function announce(layout: Layout, intent: Intent): void {
  if (intent.hashes.length > 0) appendFileSync(layout.localFile(TRANSIENT_FILES.intents), `\n${JSON.stringify(intent)}`, OWNER_FILE);
}

/** Hashes of the event ids that have been recorded, spread over small files so that a look reads little. Only under the capture lock. */
export class SeenEvents {
  private readonly shards = new Map<string, Shard>();
  private readonly intentsFile: string;
  private readonly claimed: string[] = [];

  constructor(private readonly layout: Layout) {
    this.intentsFile = layout.localFile(TRANSIENT_FILES.intents);
    if (!existsSync(this.intentsFile)) return;
    for (const line of readFileSync(this.intentsFile, "utf8").split("\n")) this.fulfilled(line).forEach((hash) => this.add(hash));
    this.commit();
  }

  /** Says whether this is the first time. */
  claim(session: string, id: string): boolean {
    const hash = hashOf(session, id);
    return this.add(hash) && Boolean(this.claimed.push(hash));
  }

  has(session: string, id: string): boolean {
    return this.holds(hashOf(session, id));
  }

  /** The hashes that were claimed since the last call. */
  takeClaimed(): string[] {
    return this.claimed.splice(0);
  }

  /** After the events themselves are on disk, so that none is lost. */
  commit(): void {
    for (const { file, fresh } of this.shards.values()) {
      if (fresh.size === 0) continue;
      mkdirSync(dirname(file), OWNER_FOLDER);
      appendFileSync(file, [...fresh].map((hash) => `${hash}\n`).join(""), OWNER_FILE);
    }
    this.shards.clear();
    if (existsSync(this.intentsFile)) unlinkSync(this.intentsFile);
  }

  private add(hash: string): boolean {
    return !this.holds(hash) && Boolean(this.shardOf(hash).fresh.add(hash));
  }

  private holds(hash: string): boolean {
    const { known, fresh } = this.shardOf(hash);
    return known.includes(hash) || fresh.has(hash);
  }

  /** Nothing if the write did not happen, or the line is damaged. */
  private fulfilled(line: string): string[] {
    try {
      const { name, bytes, crc, hashes } = JSON.parse(line) as Intent;
      const file = recordFile(this.layout, name);
      if (!file) return [];
      this.layout.assertOwn(file);
      return crc32(readFileSync(file).subarray(0, bytes)) === crc ? hashes.filter((hash) => /^\w+$/.exec(hash)?.[0] === hash) : [];
    } catch {
      return [];
    }
  }

  private shardOf(hash: string): Shard {
    const name = hash.slice(0, 2);
    const loaded = this.shards.get(name);
    if (loaded) return loaded;
    const file = this.layout.localFile("seen", name);
    const shard = { file, known: existsSync(file) ? readFileSync(file, "utf8") : "", fresh: new Set<string>() };
    this.shards.set(name, shard);
    return shard;
  }
}

function hashOf(session: string, id: string): string {
  return contentHash(JSON.stringify([session, id]));
}
