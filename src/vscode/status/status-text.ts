import { describeRecording, describeSpending, MODE_NAMES, PHASE_NAMES } from "../../api/labels";
import { formatBytes } from "../../api/limits";
import type { Mode } from "../../api/search";
import type { Progress } from "../../api/status";
import { count } from "../../platform/strings";
import { canResume, isPaused, isRecording, type RootState } from "../roots/root-state";
import { recordingGaps } from "./recording-gaps";

export const STOPPED = "Memory has stopped";
/** More than these are folded away. */
export const FEW_WARNINGS = 3;

/** The status item: whether it records, then work under way or else the worst trouble. */
export function statusText(roots: readonly RootState[]): string {
  const [gap] = roots.flatMap(recordingGaps);
  const recording = gap?.brief ?? (roots.some(isRecording) ? "recording" : roots.some(isPaused) && "recording paused");
  const named = (state?: string | false): string => ["Memory", [recording, state].filter(Boolean).join(", ")].filter(Boolean).join(": ");
  const progress = roots.find(({ status }) => status?.progress)?.status?.progress;
  // It does not spin: the window would repaint for minutes on end, and take a core where there is no GPU.
  if (progress) return `$(sync) ${named(progressText(progress))}`;
  if (roots.some(({ failure }) => failure)) return "$(error) Memory: stopped";
  const statuses = roots.flatMap(({ status }) => status ?? []);
  if (statuses.length < roots.length) return "$(sync~spin) Memory";
  const started = statuses.filter((status) => status.started);
  const warnings = statuses.reduce((sum, status) => sum + status.warnings.length, 0);
  const states = [
    started.length === 0 && "not started",
    started.some(({ mode }) => mode === "markdown") && "no index",
    started.some(({ mode, entries }) => mode === "keyword" && entries > 0) && "keyword only",
    roots.some((root) => canResume(root) && root.status?.indexingPaused) && "indexing paused",
  ];
  const shares = statuses.flatMap(({ chat }) =>
    chat ? Math.min(chat.dailyTokenLimit > 0 ? chat.tokensToday / chat.dailyTokenLimit : 1, 1) : [],
  );
  const spent = shares.length > 0 ? ` $(sparkle) ${Math.ceil(100 * Math.max(...shares))}%` : "";
  return `$(${gap ? "warning" : "book"}) ${named(states.find(Boolean))}${spent}${warnings > 0 ? ` $(warning) ${warnings}` : ""}`;
}

function progressText({ phase, done, total }: Progress): string {
  return total > 0 && phase !== "preparing" ? `${PHASE_NAMES[phase]} ${Math.floor((100 * done) / total)}%` : PHASE_NAMES[phase];
}

/** One line on what a root holds and how it is searched. */
export function summaryOf({ status, failure }: RootState): string {
  if (!status) return failure ?? "Opening…";
  if (!status.started) return "No memory has been started";
  return `${count(status.entries, "entry", "entries")} in ${count(status.files, "file")}, searched ${MODE_NAMES[status.mode]}`;
}

export function searchingLine(mode: Mode): string {
  return `Searching ${MODE_NAMES[mode]}`;
}

/** The work under way, or why search is degraded, or else which model it uses. */
export function modelLineOf({ status }: RootState): string | undefined {
  if (!status?.started) return undefined;
  // A reason's counts would be out of date at once.
  if (status.progress) return `Now ${progressText(status.progress)}`;
  return status.reason ?? (status.model && `Model ${status.model.name} · ${formatBytes(status.storage.totalBytes)} on disk`);
}

export function recordingLineOf(root: RootState): string | undefined {
  const { status } = root;
  if (!status?.started) return undefined;
  const isIncomplete = isRecording(root) && recordingGaps(root).length > 0;
  return `Recording is ${describeRecording(status.capture)}${isIncomplete ? ", but incomplete" : ""}`;
}

export function chatLineOf({ status }: RootState): string | undefined {
  if (!status?.chat) return undefined;
  const { model } = status.chat;
  return `Chat model${model ? ` ${model}` : ""}: ${describeSpending(status.chat)}`;
}

export function statusTooltip(roots: readonly RootState[]): string {
  const describe = (root: RootState): string => {
    const warnings = root.status?.warnings.length;
    const lines = [
      modelLineOf(root),
      recordingLineOf(root),
      ...recordingGaps(root).map(({ cause }) => cause),
      chatLineOf(root),
      root.status?.chat?.problem,
      warnings && count(warnings, "warning"),
    ];
    return [`${root.name}: ${summaryOf(root)}`, ...lines].filter(Boolean).join("\n");
  };
  return roots.map(describe).join("\n\n");
}
