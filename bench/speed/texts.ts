import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { randomPicker } from "./random";

export interface Text {
  title: string;
  text: string;
}

export interface Texts {
  entries: Text[];
  queries: string[];
  /** How many real passages the entries are made of. */
  passages: number;
}

const QUERIES = 200;
const QUERY_WORDS = 8;
const FEWEST_PASSAGES = 5000;

/** Few folders hold 100,000 entries, so each is a different pair of real passages. A query is the start of a real sentence. */
export function readTexts(folder: string, count: number): Texts {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".md"));
  const found = paths.sort().flatMap((path) => passagesOf(readFileSync(join(folder, path), "utf8")).map((text) => ({ title: basename(path, ".md"), text })));
  const passages = [...new Map(found.map((passage) => [passage.text, passage])).values()];
  if (passages.length < FEWEST_PASSAGES) throw new Error(`${folder} has ${passages.length} passages of Markdown, and ${FEWEST_PASSAGES} are needed.`);
  const pick = randomPicker(1);
  const any = (): Text => passages[pick(passages.length)];
  const queries = new Set<string>();
  while (queries.size < QUERIES) {
    const words = any().text.split("\n")[0].replace(/[[\]]/g, "").match(/\p{L}+/gu) ?? [];
    if (words.length >= 3) queries.add(words.slice(0, QUERY_WORDS).join(" "));
  }
  const entries = new Map<string, Text>();
  while (entries.size < count) {
    const [first, second] = [any(), any()];
    const text = `${first.text}\n\n${second.text}`;
    entries.set(text, { title: first.title, text });
  }
  return { entries: [...entries.values()], queries: [...queries], passages: passages.length };
}

/** Paragraphs. One that ends in a colon keeps what it introduces. Those that could end an entry early are left out. */
function passagesOf(markdown: string): string[] {
  return markdown
    .replaceAll("\r\n", "\n")
    .split(/(?<!:)\n\n+/)
    .map((passage) => passage.trim())
    .filter((passage) => passage.length >= 20 && passage.length <= 600 && !/^ *(#|```|~~~|<|[-=*_]+$|\[.*\]:)/m.test(passage));
}
