import type { AnchoredNote, CodePlace } from "../core/anchor-api";
import type { Entry } from "../core/entry";
import type { Parts } from "../parts";

export function notesOn(_request: { file: string; text?: string }, _parts: Parts): Promise<AnchoredNote[]> {
  return Promise.resolve([]);
}

export function staleNotes(_parts: Parts): Promise<Entry[]> {
  return Promise.resolve([]);
}

export function confirm(id: string, { catalog }: Parts): Promise<{ id: string; path: string }> {
  return Promise.resolve({ id, path: catalog.require(id).entry.path });
}

export function renamed(_renames: { from: string; to: string }[], _parts: Parts): Promise<void> {
  return Promise.resolve();
}

export function staleReasons(_entries: Entry[], _parts: Parts): Promise<Map<string, string>> {
  return Promise.resolve(new Map<string, string>());
}

export function placeOfNote(entry: Entry, _parts: Parts): Promise<{ files: string[]; anchor?: CodePlace }> {
  return Promise.resolve({ files: entry.files ?? [] });
}
