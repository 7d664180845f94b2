import { readFileSync, statSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { ZodError } from "zod";
import { formatBytes } from "../../api/limits";
import { decodeText, splitLines } from "../../platform/decode-text";
import { causeOf, MemoryError } from "../../platform/errors";
import { fromLocomo, LOCOMO } from "./locomo";
import { SUITE, type Suite } from "./suite";

const LARGEST = 256 * 1024 * 1024;

/** A question with no labelled lines cannot be scored, and is left out. */
export function readDataset(file: string): Suite[] {
  let place = file;
  try {
    if (statSync(file).size > LARGEST) throw new Error(`it is over the limit of ${formatBytes(LARGEST)}`);
    const bytes = readFileSync(file);
    const text = decodeText(/\.gz$/i.test(file) ? gunzipSync(bytes, { maxOutputLength: LARGEST }) : bytes).trim();
    if (text === "") throw new Error("it is empty");
    const written = /\.jsonl(\.gz)?$/i.test(file) ? splitLines(text).filter((line) => line.trim()) : [parseOrRefuse(text)].flat();
    const suites = written.map((each, at) => {
      place = `${file}, workspace ${at + 1}`;
      const value: unknown = typeof each === "string" ? parseOrRefuse(each.trim()) : each;
      return checked(Object.hasOwn(Object(value) as object, "qa") ? fromLocomo(LOCOMO.parse(value)) : SUITE.parse(value));
    });
    place = file;
    if (suites.every(({ queries }) => queries.length === 0)) throw new Error("it has no labelled question");
    return suites;
  } catch (error) {
    const cause = error instanceof ZodError ? `${error.issues[0].path.join(".")}: ${error.issues[0].message}` : causeOf(error);
    throw new MemoryError("usage", `${place}: ${cause.replace(/\.$/, "")}.`);
  }
}

function parseOrRefuse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`it is not valid JSON (${causeOf(error)})`, { cause: error });
  }
}

function checked({ files, queries }: Suite): Suite {
  const stray = Object.keys(files).find((path) => !/^memory(\/[^./\\:][^/\\:]*)+$/.test(path));
  if (stray) throw new Error(`its files must be under memory/, with no name that starts with a dot, and ${JSON.stringify(stray)} is not`);
  const lost = queries.flatMap(({ gold }) => gold).find(({ path }) => !Object.hasOwn(files, path));
  if (lost) throw new Error(`a question's gold names ${JSON.stringify(lost.path)}, which is not among its files`);
  return { files, queries: queries.filter(({ gold }) => gold.length > 0) };
}
