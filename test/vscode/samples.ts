import type { Hit, SearchResult } from "../../src/api/search";
import { resolveSettings } from "../../src/api/settings-layers";
import type { Status } from "../../src/api/status";

const NOTHING = { files: 0, entries: 0, bytes: 0 };

export function hit(fields: Partial<Hit> = {}): Hit {
  return {
    id: "a1",
    path: "memory/2026-02-11.md",
    startLine: 3,
    endLine: 5,
    matchLine: 4,
    title: "2026-02-11 > Pool",
    text: "The pool ran dry.\nIt now has 20 connections.",
    snippet: "It now has 20 connections.",
    highlights: [],
    layer: "note",
    sourceType: "daily_note",
    timestamp: "2026-02-11T12:00:00.000Z",
    tags: [],
    links: [],
    hash: "",
    position: 0,
    score: 1,
    full: true,
    detail: "full",
    matchedBy: ["keyword"],
    ...fields,
  };
}

export function result(fields: Partial<SearchResult> = {}): SearchResult {
  return { mode: "hybrid", hits: [], searched: 12, corrections: [], ...fields };
}

export function root(name: string, fields: Partial<Status> = {}) {
  const status: Status = {
    mode: "hybrid",
    workspace: name,
    folder: "memory",
    started: true,
    profile: "default",
    timings: {},
    files: 2,
    entries: 12,
    forgotten: 0,
    capture: { state: "unasked", sessions: [] },
    warnings: [],
    storage: { path: ".storage/memory", notesBytes: 0, indexBytes: 0, vectorBytes: 0, totalBytes: 2048 },
    layers: { note: { files: 2, entries: 12, bytes: 2048 }, insights: NOTHING, digest: NOTHING, raw: NOTHING, commit: NOTHING },
    ...fields,
  };
  return { name, path: name, status, settings: resolveSettings([]).settings };
}
