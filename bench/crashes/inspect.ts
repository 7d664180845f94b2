import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { TAG, type Promised } from "./actions";
import type { Rig } from "./rig";

type Hits = { hits: { path: string; text: string }[] };

const QUERIES = ["zebra", "pool number", "npm test"];
const SOURCE = /^memory\/(raw\/|knowledge_base\/(?!inbox\/)).*\.md$/;
const LASTING = /(\.(md|jsonl?|bin)|\/\.gitignore|\/seen\/\w\w)$/;

/** What is wrong with the memory, once every writer has stopped. */
export async function inspect(rig: Rig, promises: Map<string, Promised>): Promise<string[]> {
  // Before any repair: what the survivors left must answer rightly as it is.
  const answers = async (): Promise<Hits["hits"][]> => {
    const all = [];
    for (const query of QUERIES) all.push((await rig.json<Hits>("search", query, "--limit", "1000")).hits);
    return all;
  };
  const asLeft = await answers();
  rmSync(join(rig.workspace, ".storage"), { recursive: true });
  const isFresh = JSON.stringify(asLeft) === JSON.stringify(await answers());

  await rig.json("digest");
  const { warnings } = await rig.json<{ warnings: { message: string }[] }>("status");
  const files = filesOf(rig);
  const faults = [
    ...(isFresh ? [] : ["The index answers otherwise than a fresh one."]),
    ...warnings.map(({ message }) => `Status warns: ${message}`),
    ...[...files].flatMap(([path, text]) => (isWhole(path, text) ? [] : `${path} is half-written.`)),
    ...brokenPromises(promises, files, asLeft[0]),
  ];

  rig.git("clean", "-fdx");
  // It warns, rightly, that the agent whose hook was called has none set up here.
  await rig.run(["restore"]);
  const restored = filesOf(rig);
  return [...faults, ...[...files].flatMap(([path, text]) => (SOURCE.test(path) && restored.get(path) !== text ? `The spare copy lacks ${path}.` : []))];
}

/** Drafts and locks that stay though a writer has run since. */
export function leftovers(rig: Rig): string[] {
  return [...filesOf(rig).keys()].filter((path) => !LASTING.test(path)).map((path) => `${path} was left behind.`);
}

function brokenPromises(promises: Map<string, Promised>, files: Map<string, string>, hits: Hits["hits"]): string[] {
  const stored = [...files].flatMap(([path, text]) => (SOURCE.test(path) && text.match(TAG)) || []);
  const found = new Set(hits.flatMap(({ text }) => text.match(TAG) ?? []));
  return [...promises].flatMap(([tag, promised]) => {
    const copies = stored.filter((each) => each === tag).length;
    if (copies > 1) return `${tag} is there ${copies} times.`;
    if (copies === 0 && promised !== "open") return `${tag} is lost.`;
    if (promised === "kept" && !found.has(tag)) return `${tag} is not found.`;
    return promised === "hidden" && found.has(tag) ? `${tag} was forgotten, and is found.` : [];
  });
}

function isWhole(path: string, text: string): boolean {
  if (path === "memory/.meta/.gitignore") return text === "/.gitignore\n/format.json\n";
  // The spare copy keeps its seal under this name.
  if (path.endsWith(".gitignore")) return (path.startsWith(".git/") ? /^\d+ \S+$/ : /^(# made \d+\n)?\*\n$/).test(text);
  if (path.endsWith(".md")) return text.endsWith("\n") && (text.match(/^```/gm) ?? []).length % 2 === 0 && (!text.startsWith("---") || text.includes("\n---\n"));
  try {
    if (path.endsWith(".json")) JSON.parse(text);
    if (path.endsWith(".jsonl")) for (const line of text.trim().split("\n")) JSON.parse(line);
    return true;
  } catch {
    return false;
  }
}

function filesOf({ workspace }: Rig): Map<string, string> {
  const files = readdirSync(workspace, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  const paths = files.map(({ parentPath, name }) => relative(workspace, join(parentPath, name)).replaceAll(sep, "/"));
  const ours = paths.filter((path) => /^(memory|\.storage|\.git\/workspace-memory)\//.test(path));
  return new Map(ours.map((path) => [path, readFileSync(join(workspace, path), "utf8")]));
}
