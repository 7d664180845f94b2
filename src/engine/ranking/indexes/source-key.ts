import type { Entry } from "../../../api/entry";
import { shortHash } from "../../../platform/hashes";
import { serialize } from "../../index/item";

/** Names one version of an entry. Lines added above it do not make another. */
export function sourceKey(entry: Entry): string {
  const version = shortHash(serialize({ entry: { ...entry, startLine: 0, endLine: 0, position: 0 } }), 8);
  return JSON.stringify([entry.path, entry.id, version]);
}

export function placeOfSource(key: string): { path: string; id: string } {
  const [path, id] = JSON.parse(key) as string[];
  return { path, id };
}
