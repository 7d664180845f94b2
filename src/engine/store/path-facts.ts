import { NOTE_KINDS, withoutAuto, type DocumentKind, type Layer, type SourceType } from "../../api/entry";
import { escapeRegExp } from "../../platform/strings";
import { DAILY_NAME, recorderOf } from "../../workspace/memory-folder";

/** What a file's path says about it. */
export interface PathFacts {
  layer: Layer;
  sourceType: SourceType;
  document?: DocumentKind;
  /** The folder of the knowledge base that it is filed under. */
  noteKind?: (typeof NOTE_KINDS)[number];
  session?: string;
  agent?: string;
  /** Each top-level bullet is a fact of its own. */
  byBullet: boolean;
}

/** Where the archivist puts these, within the memory folder. */
export const PLACES = {
  inbox: "knowledge_base/inbox/",
  contradictions: "insights/contradictions.md",
  timeline: "digest/timeline.md",
  session_digest: "digest/by_session/",
  agent_digest: "digest/by_agent/",
} satisfies Partial<Record<DocumentKind, string>>;

/** The first that fits. */
const DOCUMENTS: [DocumentKind, RegExp][] = [
  ...Object.entries(PLACES).map(([kind, place]): [DocumentKind, RegExp] => [
    kind as DocumentKind,
    new RegExp(`(^|/)${escapeRegExp(place)}${place.endsWith("/") ? "" : "$"}`, "i"),
  ]),
  ["knowledge", /(^|\/)knowledge_base\//i],
  ["main", /(^|\/)memory\.\w+$/i],
];

export function documentOf(path: string): DocumentKind | undefined {
  const usual = withoutAuto(path);
  return DOCUMENTS.find(([, pattern]) => pattern.test(usual))?.[0];
}

/** The innermost folder that names one. */
export function layerOf(path: string): Layer {
  return (/^(?:.*\/)?(raw|digest|insights)\//is.exec(path)?.[1].toLowerCase() as Layer | undefined) ?? "note";
}

/** Among the project's docs, folders such as `raw` and `insights` mean nothing. */
export function fileFactsOf({ path, isDoc }: { path: string; isDoc?: true }): PathFacts {
  return isDoc ? { layer: "note", sourceType: "long_term", document: "project", byBullet: false } : pathFactsOf(path);
}

export function fileLayerOf({ path, isDoc }: { path: string; isDoc?: true }): Layer {
  return isDoc ? "note" : layerOf(path);
}

export function pathFactsOf(path: string): PathFacts {
  const folders = withoutAuto(path).split("/");
  const name = (folders.pop() ?? "").replace(/\.\w+$/, "");
  const lowered = folders.map((folder) => folder.toLowerCase());
  const layer = layerOf(path);
  const sessionsAt = lowered.lastIndexOf("sessions");
  const daily = DAILY_NAME.test(name);
  return {
    layer,
    sourceType: layer === "raw" ? "observation" : layer !== "note" ? "summary" : daily ? "daily_note" : "long_term",
    document: documentOf(path) ?? (daily && layer === "note" ? "daily" : undefined),
    noteKind: NOTE_KINDS.find((kind) => path.toLowerCase().includes(`knowledge_base/${kind}/`)),
    session: sessionsAt < 0 ? undefined : folders[sessionsAt + 1],
    agent: layer === "raw" ? recorderOf(path) : PLACES.agent_digest.endsWith(`/${lowered.at(-1)}/`) ? name : undefined,
    byBullet: layer === "insights" || layer === "digest" || name.toLowerCase() === "memory",
  };
}

/** By a person or an agent, and neither one that the archivist proposes nor one of the project's docs. */
export function isWrittenNote({ path, byAgent, isDoc }: { path: string; byAgent?: string; isDoc?: true }): boolean {
  return !isDoc && layerOf(path) === "note" && (byAgent !== undefined || documentOf(path) !== "inbox");
}

/** In a folder that the archivist writes to. */
export function isDerived(path: string): boolean {
  const { sourceType, document } = pathFactsOf(path);
  return sourceType === "summary" || document === "inbox";
}

/** Within the memory folder. */
export const RETIRED_FOLDER = `${PLACES.inbox}retired`;

export function isRetired(path: string): boolean {
  return path.includes(`/${RETIRED_FOLDER}/`);
}
