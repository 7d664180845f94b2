import { posix } from "node:path";
import { KIND_FOLDERS, withoutAuto, type DocumentKind, type Layer, type NoteKind, type SourceType } from "../../api/entry";
import { escapeRegExp, oneLine } from "../../platform/strings";
import {
  DAILY_NAME,
  INBOX_FOLDER,
  isUnder,
  KNOWLEDGE_FOLDER,
  LAYER_FOLDERS,
  MAIN_NOTES,
  PLACES,
  recorderOf,
  RETIRED_FOLDER,
  SESSIONS_FOLDER,
} from "../../workspace/memory-folder";

/** What a file's path says about it. */
export interface PathFacts {
  layer: Layer;
  sourceType: SourceType;
  document?: DocumentKind;
  /** The folder of the knowledge base that it is filed under. */
  noteKind?: NoteKind;
  session?: string;
  agent?: string;
  /** Each top-level bullet is a fact of its own. */
  byBullet: boolean;
}

/** `MAIN_NOTES` in any folder, and with any ending. */
const MAIN = /(^|\/)memory\.\w+$/i;
/** Up to the innermost folder that names a layer. */
const LAYER_FOLDER = new RegExp(`^(?:.*/)?(${LAYER_FOLDERS.join("|")})(?=/)`, "is");
/** The way from a worktree to the main checkout's inbox. The other local folders name a layer, which hides any above them. */
const WAY_TO_INBOX = new RegExp(`^(?:\\.\\.|[a-z]:)/.*?/(?=${INBOX_FOLDER}/)`, "is");
const SESSION_FOLDER = `${SESSIONS_FOLDER}/[^/]+/`;
const IN_SESSION = new RegExp(`^${SESSION_FOLDER}`, "i");
const MANIFEST = new RegExp(`(^|/)${SESSION_FOLDER}manifest\\.ya?ml$`, "i");

/** The first that fits. */
const DOCUMENTS: [DocumentKind, RegExp][] = [
  ...(["inbox", "contradictions", "timeline", "session_digest", "agent_digest"] as const).map((kind): [DocumentKind, RegExp] => [
    kind,
    patternOf(PLACES[kind]),
  ]),
  ["knowledge", patternOf(`${KNOWLEDGE_FOLDER}/`)],
  ["main", MAIN],
];

function patternOf(place: string): RegExp {
  return new RegExp(`(^|/)${escapeRegExp(place)}${place.endsWith("/") ? "" : "$"}`, "i");
}

export function documentOf(path: string): DocumentKind | undefined {
  const usual = withoutAuto(path);
  return DOCUMENTS.find(([, pattern]) => pattern.test(usual))?.[0];
}

/** Of the `main` documents, those at the top of the workspace or the memory folder open every context. */
export function opensContext(path: string, memoryFolder: string): boolean {
  return path === MAIN_NOTES || (MAIN.test(path) && posix.dirname(path).toLowerCase() === memoryFolder.toLowerCase());
}

export function layerOf(path: string): Layer {
  return (LAYER_FOLDER.exec(path.replace(WAY_TO_INBOX, ""))?.[1].toLowerCase() as Layer | undefined) ?? "note";
}

/** The folder that gives a file its layer. */
export function layerFolderOf(path: string): string | undefined {
  return LAYER_FOLDER.exec(path)?.[0];
}

/** A name within the memory folder, counted from its session's folder if it is in one. */
export function withinSession(name: string): string {
  return name.replace(IN_SESSION, "");
}

/** For a record that names none. A log of tool calls belongs with the Markdown record of the same name. */
export function sessionByFileName(path: string): string {
  return oneLine(path.replace(/^.*\/raw\/|\.\w+$/gi, ""), 200);
}

export function isManifest(path: string): boolean {
  return MANIFEST.test(path);
}

/** Among the project's docs, folders such as `raw` and `insights` mean nothing. */
export function fileFactsOf({ path, isDoc }: { path: string; isDoc?: true }): PathFacts {
  return isDoc ? { layer: "note", sourceType: "long_term", document: "project", byBullet: false } : pathFactsOf(path);
}

/** The `layer` of those facts, for loops over every file that need no more. */
export function fileLayerOf({ path, isDoc }: { path: string; isDoc?: true }): Layer {
  return isDoc ? "note" : layerOf(path);
}

export function pathFactsOf(path: string): PathFacts {
  const folders = withoutAuto(path.replace(WAY_TO_INBOX, "")).split("/");
  const name = (folders.pop() ?? "").replace(/\.\w+$/, "");
  const lowered = folders.map((folder) => folder.toLowerCase());
  const layer = layerOf(path);
  const sessionsAt = lowered.lastIndexOf(SESSIONS_FOLDER);
  const daily = DAILY_NAME.test(name);
  return {
    layer,
    sourceType: layer === "raw" ? "observation" : layer !== "note" ? "summary" : daily ? "daily_note" : "long_term",
    document: documentOf(path) ?? (daily && layer === "note" ? "daily" : undefined),
    noteKind: KIND_FOLDERS.find((kind) => isUnder(`${KNOWLEDGE_FOLDER}/${kind}`, path)),
    session: sessionsAt < 0 ? undefined : folders[sessionsAt + 1],
    agent: layer === "raw" ? recorderOf(path) : PLACES.agent_digest.endsWith(`/${lowered.at(-1)}/`) ? name : undefined,
    byBullet: layer === "insights" || layer === "digest" || MAIN.test(withoutAuto(path)),
  };
}

/** By a person or an agent, and neither one that the archivist proposes nor one of the project's docs. */
export function isWrittenNote({ path, byAgent, isDoc }: { path: string; byAgent?: string; isDoc?: true }): boolean {
  return !isDoc && layerOf(path) === "note" && (byAgent !== undefined || documentOf(path) !== "inbox");
}

/** A digest, an insight or a proposal, whoever wrote it. Those in `GENERATED_FOLDERS` are among them. */
export function isDerived(path: string): boolean {
  const { sourceType, document } = pathFactsOf(path);
  return sourceType === "summary" || document === "inbox";
}

export function isRetired(path: string): boolean {
  return path.includes(`/${RETIRED_FOLDER}/`);
}
