import { posix } from "node:path";
import { RECORDING_STATES } from "../../api/labels";
import { count } from "../../platform/strings";
import type { MemoryRoot } from "../roots/memory-root";
import { isPaused } from "../roots/root-state";
import { recordingGaps } from "../status/recording-gaps";
import { modeRemedy, RESUME_RECORDING, SHOW_LOG, warningRemedy, type StatusAction } from "../status/remedies";
import { FEW_WARNINGS, searchingLine, STOPPED } from "../status/status-text";
import { paged } from "./ranges";
import type { TreeNode } from "./tree-node";

const RELOAD: StatusAction = { title: "Reload the window", command: "workbench.action.reloadWindow" };

/** A remedy has a row of its own, since a narrow sidebar would cut it off. */
function trouble(root: MemoryRoot, icon: string, label: string, cause: string, ...remedies: StatusAction[]): TreeNode {
  const children = (): TreeNode[] =>
    remedies.map((action) => ({ root, key: action.title, label: action.title, tooltip: cause, icon: "arrow-small-right", action }));
  return { root, key: label, label, tooltip: cause, icon, expanded: true, children };
}

/** Says so when less is being recorded than the user has agreed to. */
export function recordingNodes(root: MemoryRoot): TreeNode[] {
  if (isPaused(root))
    return [
      {
        root,
        key: "paused",
        label: `Recording is ${RECORDING_STATES.paused}`,
        description: "Click to resume",
        icon: "debug-pause",
        action: RESUME_RECORDING,
      },
    ];
  return recordingGaps(root).map(({ fact, cause, remedy }) => trouble(root, "warning", fact, cause, remedy));
}

export function troubleNodes(root: MemoryRoot): TreeNode[] {
  const { status, failure } = root;
  if (!status) return failure ? [{ ...trouble(root, "error", STOPPED, failure, SHOW_LOG, RELOAD), description: failure }] : [];
  const nodes: TreeNode[] = [];
  const remedy = modeRemedy(root);
  if (remedy && status.reason) {
    const label = status.mode === "hybrid" ? "Partly indexed" : searchingLine(status.mode);
    nodes.push(trouble(root, "info", label, status.reason, remedy));
  }
  if (status.warnings.length > 0) {
    const rows = status.warnings.map((warning): TreeNode => {
      const { path, message } = warning;
      const action = warningRemedy(warning);
      const tooltip = `${path}\n${message}\n\nClick: ${action.title}`;
      return { root, key: path, label: posix.basename(path), description: message, tooltip, icon: "arrow-small-right", action };
    });
    const [label, expanded] = [count(rows.length, "warning"), rows.length <= FEW_WARNINGS];
    nodes.push({ root, key: "warnings", label, icon: "warning", expanded, children: () => paged(root, rows) });
  }
  return nodes;
}
