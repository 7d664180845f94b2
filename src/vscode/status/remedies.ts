import { EXTENSION_ID } from "../../api/names";
import type { Warning } from "../../platform/errors";
import { canResume, type RootState } from "../roots/root-state";

/** What a row does when it is chosen. Its command gets the row's folder, unless it is given a file or a text. */
export interface StatusAction {
  title: string;
  command: string;
  path?: string;
  text?: string;
}

/** A fact, and what choosing it does. */
export interface StatusRow {
  icon: string;
  fact: string;
  detail?: string;
  action: StatusAction;
}

export function openSetting(title: string, setting: string): StatusAction {
  return { title, command: "workbench.action.openSettings", text: setting };
}

/** What a remark can offer, by the name that the panel's page sends back. Each command takes the remark's folder. */
export const REMEDIES = {
  start: { icon: "add", title: "Start memory", command: "memory.start" },
  status: { icon: "info", title: "Show status", command: "memory.showStatus" },
  multilingual: { icon: "globe", title: "Switch to the multilingual model", command: "memory.useMultilingualModel" },
  remember: { icon: "add", title: "Remember something", command: "memory.remember" },
  learn: { icon: "sparkle", title: "Learn from sessions", command: "memory.learn" },
  folder: { icon: "new-folder", title: "Add a folder to search…", command: "memory.addFolder" },
} as const;
export type Remedy = keyof typeof REMEDIES;

/** Something to know about an answer, with what can be done about it. */
export interface Remark {
  severity: "info" | "warning" | "error";
  /** What happened, where `text` only says why. */
  lead?: string;
  text: string;
  folder?: string;
  remedy?: Remedy;
}

export const NO_MEMORY = { severity: "info", text: "This folder has no memory yet.", remedy: "start" } as const;

export const START_RECORDING: StatusAction = { title: "Start recording…", command: "memory.startRecording" };
export const RESUME_RECORDING: StatusAction = { title: "Resume recording", command: "memory.resumeRecording" };
export const DIGEST: StatusAction = { title: "Digest now", command: "memory.digestNow" };
export const SHOW_LOG: StatusAction = { title: "Show the log", command: "memory.showLog" };
export const REBUILD: StatusAction = { title: "Rebuild the index", command: "memory.rebuildIndex" };
export const CHOOSE_MODEL = openSetting("Choose a search model", "memory.embeddingModel");
export const ALL_SETTINGS = openSetting("Open the settings", `@ext:${EXTENSION_ID}`);

/** What brings search back to keyword and meaning. Work that is under way needs nothing. */
export function modeRemedy(root: RootState): StatusAction | undefined {
  const { status } = root;
  if (!status?.started || !status.reason || status.progress) return undefined;
  if (status.mode === "markdown") return REBUILD;
  if (!canResume(root)) return CHOOSE_MODEL;
  return { title: status.model?.downloaded ? "Resume indexing" : "Download the model", command: "memory.resumeIndexing" };
}

const BY_KIND: Record<Exclude<Warning["kind"], "inaccessible" | undefined>, StatusAction> = {
  settings: ALL_SETTINGS,
  "chat model": openSetting("Open the chat model's settings", "memory.llm"),
  reranker: openSetting("Open the reranker's setting", "memory.retrieval.rerank"),
  archivist: DIGEST,
  vanished: { title: "Restore them", command: "memory.restore" },
};

export function warningRemedy({ path, kind }: Warning): StatusAction {
  if (kind && kind !== "inaccessible") return BY_KIND[kind];
  // Opening these would only fail again.
  if (kind || !/[^/]\.\w+$/.test(path)) return { title: "Reveal it in the Explorer", command: "revealInExplorer", path };
  return { title: "Open the file", command: "vscode.open", path };
}
