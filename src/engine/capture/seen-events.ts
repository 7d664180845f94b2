import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import type { Layout } from "../store/layout";
import { contentHash } from "../text/hashes";

/** Hashes of the event ids that have been recorded, spread over small files so that a look reads little. Only under the capture lock. */
export class SeenEvents {
  private readonly shards = new Map<string, { known: string; fresh: Set<string> }>();

  constructor(private readonly layout: Layout) {}

  /** Says whether this is the first time. */
  claim(session: string, id: string): boolean {
    const hash = contentHash(JSON.stringify([session, id]));
    const name = hash.slice(0, 2);
    const file = this.layout.localFile("seen", name);
    const shard = this.shards.get(name) ?? { known: existsSync(file) ? readFileSync(file, "utf8") : "", fresh: new Set<string>() };
    this.shards.set(name, shard);
    return !shard.known.includes(hash) && !shard.fresh.has(hash) && Boolean(shard.fresh.add(hash));
  }

  /** After the events themselves are on disk: a crash between the two may double an event, but never lose one. */
  commit(): void {
    for (const [name, { fresh }] of this.shards) {
      mkdirSync(this.layout.localFile("seen"), { recursive: true });
      appendFileSync(this.layout.localFile("seen", name), [...fresh].map((hash) => `${hash}\n`).join(""));
    }
  }
}
