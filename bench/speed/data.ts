import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { modelCacheDir } from "../../src/platform/user-paths";
import { contentHash } from "../../src/platform/hashes";
import { readTexts, type Text } from "./texts";
import { embedToFile, entryVectors, readVectors, REAL_VECTORS } from "./vectors";

export const CACHE = join(dirname(modelCacheDir()), "bench");
const ENTRIES_PER_FILE = 25;
const LOG_ENTRIES = 500;
export const LOG = "memory/log.md";
/** Stock Orama is slow, so hybrid search is timed on only this many. */
export const HYBRID_QUERIES = 21;
const MOST_ENTRIES = 100_000;

/** One corpus in the cache: its texts, its vectors, and a workspace of each size. */
export class Data {
  constructor(readonly dir: string) {}

  static async from(folder: string): Promise<Data> {
    const { entries, queries, passages } = readTexts(folder, MOST_ENTRIES);
    const lines = entries.map((entry) => JSON.stringify(entry)).join("\n");
    const data = new Data(join(CACHE, contentHash(lines)));
    const characters = Math.round(entries.reduce((sum, { text }) => sum + text.length, 0) / entries.length);
    console.error(`Entries of ${characters} characters on average, from ${passages} passages. Cache: ${data.dir}`);
    mkdirSync(data.dir, { recursive: true });
    writeFileSync(data.file("entries.jsonl"), lines);
    writeFileSync(data.file("queries.json"), JSON.stringify(queries));
    await embedToFile(data.file("queries.f32"), queries, "query");
    await embedToFile(data.file("entries.f32"), entries.slice(0, REAL_VECTORS).map(wholeText), "passage");
    return data;
  }

  file(name: string): string {
    return join(this.dir, name);
  }

  entries(count: number): Text[] {
    return readFileSync(this.file("entries.jsonl"), "utf8")
      .split("\n", count)
      .map((line) => JSON.parse(line) as Text);
  }

  vectors(count: number): Iterable<Float32Array> {
    return entryVectors(readVectors(this.file("entries.f32")), count);
  }

  queries(): { text: string; vector: Float32Array }[] {
    const vectors = readVectors(this.file("queries.f32"));
    return (JSON.parse(readFileSync(this.file("queries.json"), "utf8")) as string[]).map((text, at) => ({ text, vector: vectors[at] }));
  }

  /** The first entries are one long log, and the rest are dated notes. */
  workspace(count: number): string {
    const workspace = this.file(`workspace-${count}`);
    if (existsSync(workspace)) return workspace;
    const [staging, entries] = [`${workspace}.new`, this.entries(count)];
    const write = (path: string, day: number, from: number, length: number): void => {
      const date = new Date(Date.UTC(2024, 0, 1 + (day % 700))).toISOString().slice(0, 10);
      mkdirSync(dirname(join(staging, path)), { recursive: true });
      writeFileSync(join(staging, path), `---\ndate: ${date}\n---\n${entries.slice(from, from + length).map(sectionOf).join("")}`);
    };
    rmSync(staging, { recursive: true, force: true });
    write(LOG, 0, 0, LOG_ENTRIES);
    for (let from = LOG_ENTRIES, file = 0; from < count; from += ENTRIES_PER_FILE, file++) {
      write(`memory/notes/part-${Math.floor(file / 100)}/note-${file}.md`, file, from, ENTRIES_PER_FILE);
    }
    renameSync(staging, workspace);
    return workspace;
  }
}

export function sectionOf({ title, text }: Text): string {
  return `\n## ${title}\n\n${text}\n`;
}

export function wholeText({ title, text }: Text): string {
  return `${title}\n${text}`;
}
