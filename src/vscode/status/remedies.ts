import { EXTENSION_ID } from "../../api/names";
import type { Warning } from "../../platform/errors";
import { canResume, type RootState } from "../roots/root-state";

/** What a row does when it is chosen. Its command gets the row's folder, unless it is given a file or a text. */
export interface Action {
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
  action: Action;
}

export function openSetting(title: string, setting: string): Action {
  return { title, command: "workbench.action.openSettings", text: setting };
}

export const START: Action = { title: "Start memory", command: "memory.start" };
export const SHOW_LOG: Action = { title: "Show the log", command: "memory.showLog" };
export const REBUILD: Action = { title: "Rebuild the index", command: "memory.rebuildIndex" };
export const CHOOSE_MODEL = openSetting("Choose a search model", "memory.embeddingModel");
export const ALL_SETTINGS = openSetting("Open the settings", `@ext:${EXTENSION_ID}`);

/** What brings search back to keyword and meaning. Work that is under way needs nothing. */
export function modeRemedy(root: RootState): Action | undefined {
  const { status } = root;
  if (!status?.started || !status.reason || status.progress) return undefined;
  if (status.mode === "markdown") return REBUILD;
  if (!canResume(root)) return CHOOSE_MODEL;
  return { title: status.model?.downloaded ? "Resume indexing" : "Download the model", command: "memory.resumeIndexing" };
}

const BY_KIND: Record<Exclude<Warning["kind"], "inaccessible" | undefined>, Action> = {
  settings: ALL_SETTINGS,
  "chat model": openSetting("Open the chat model's settings", "memory.llm"),
  reranker: openSetting("Open the reranker's setting", "memory.retrieval.rerank"),
  archivist: { title: "Digest again", command: "memory.digestNow" },
  vanished: { title: "Restore them", command: "memory.restore" },
};

export function warningRemedy({ path, kind }: Warning): Action {
  if (kind && kind !== "inaccessible") return BY_KIND[kind];
  // Opening these would only fail again.
  if (kind || !/[^/]\.\w+$/.test(path)) return { title: "Reveal it in the Explorer", command: "revealInExplorer", path };
  return { title: "Open the file", command: "vscode.open", path };
}
