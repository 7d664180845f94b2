import { mkdirSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { OTHER, POOL } from "../support/pool-source";
import { workspace } from "../support/workspace";

/** A started workspace with src/pool.ts. */
export async function project(files = {}, options = {}) {
  const place = workspace({ "memory/MEMORY.md": "", "src/pool.ts": POOL, "src/cart.ts": OTHER, ...files });
  const memory = await place.open(options);
  return {
    ...place,
    memory,
    move(from, to) {
      mkdirSync(dirname(place.file(to)), { recursive: true });
      renameSync(place.file(from), place.file(to));
    },
    anchor: (more = {}) => memory.remember({ text: "Waiters starve under load.", anchor: { file: "src/pool.ts", symbol: "Pool.acquire", startLine: 6, endLine: 13, ...more } }),
    reasons: async () => (await memory.staleNotes()).map(({ staleReason }) => staleReason),
    linesOn: async (file = "src/pool.ts", text = undefined) => (await memory.notesOn({ file, text })).map(({ lines }) => (lines ? `${lines.startLine}-${lines.endLine}` : "file")),
  };
}
