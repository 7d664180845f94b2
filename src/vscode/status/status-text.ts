import type { Progress } from "../../engine/core/api";
import { formatBytes } from "../../engine/core/limits";
import { canResume, type RootState } from "../roots/root-state";
import { MODE_NAMES } from "../search/search-rows";
import { count } from "../text/plain-text";

const PHASES: Record<Progress["phase"], string> = {
  reading: "reading notes",
  downloading: "downloading model",
  preparing: "preparing model",
  embedding: "indexing",
};

/** The status item: work under way, else the worst trouble, else just the name. */
export function statusText(roots: readonly RootState[]): string {
  const progress = roots.find(({ status }) => status?.progress)?.status?.progress;
  if (progress) return `$(sync~spin) Memory: ${progressText(progress)}`;
  if (roots.some(({ failure }) => failure)) return "$(error) Memory: stopped";
  const statuses = roots.flatMap(({ status }) => status ?? []);
  if (statuses.length < roots.length) return "$(sync~spin) Memory";
  const started = statuses.filter((status) => status.started);
  const warnings = statuses.reduce((sum, status) => sum + status.warnings.length, 0);
  const states = [
    started.length === 0 && "not started",
    started.some(({ mode }) => mode === "markdown") && "no index",
    started.some(({ mode, entries }) => mode === "keyword" && entries > 0) && "keyword only",
    roots.some(canResume) && "paused",
  ];
  const state = states.find(Boolean);
  return `$(book) Memory${state ? `: ${state}` : ""}${warnings > 0 ? ` $(warning) ${warnings}` : ""}`;
}

function progressText({ phase, done, total }: Progress): string {
  return total > 0 && phase !== "preparing" ? `${PHASES[phase]} ${Math.floor((100 * done) / total)}%` : PHASES[phase];
}

/** One line on what a root holds and how it is searched. */
export function summaryOf({ status, failure }: RootState): string {
  if (!status) return failure ?? "Opening…";
  if (!status.started) return "No memory has been started";
  return `${count(status.entries, "entry", "entries")} in ${count(status.files, "file")}, searched ${MODE_NAMES[status.mode]}`;
}

/** The work under way, or why search is degraded, or else which model it uses. */
export function modelLineOf({ status }: RootState): string | undefined {
  if (!status?.started) return undefined;
  // A reason's counts would be out of date at once.
  if (status.progress) return `Now ${progressText(status.progress)}`;
  return status.reason ?? (status.model && `Model ${status.model.name} · ${formatBytes(status.storage.totalBytes)} on disk`);
}

export function statusTooltip(roots: readonly RootState[]): string {
  const describe = (root: RootState): string => {
    const warnings = root.status?.warnings.length;
    return [`${root.name}: ${summaryOf(root)}`, modelLineOf(root), warnings && count(warnings, "warning")].filter(Boolean).join("\n");
  };
  return roots.map(describe).join("\n\n");
}
