import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Layout } from "../store/layout";
import { contentHash } from "../text/hashes";

interface Shard {
  file: string;
  known: string;
  fresh: Set<string>;
}

/** Hashes of the event ids that have been recorded, spread over small files so that a look reads little. Only under the capture lock. */
export class SeenEvents {
  private readonly shards = new Map<string, Shard>();

  constructor(private readonly layout: Layout) {}

  /** Says whether this is the first time. */
  claim(session: string, id: string): boolean {
    const hash = contentHash(JSON.stringify([session, id]));
    return !this.has(session, id) && Boolean(this.shardOf(hash).fresh.add(hash));
  }

  has(session: string, id: string): boolean {
    const hash = contentHash(JSON.stringify([session, id]));
    const { known, fresh } = this.shardOf(hash);
    return known.includes(hash) || fresh.has(hash);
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

  /** After the events themselves are on disk: a crash between the two may double an event, but never lose one. */
  commit(): void {
    for (const { file, fresh } of this.shards.values()) {
      if (fresh.size === 0) continue;
      mkdirSync(dirname(file), { recursive: true });
      appendFileSync(file, [...fresh].map((hash) => `${hash}\n`).join(""));
    }
  }
}
