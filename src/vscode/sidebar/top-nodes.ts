import { LAYER_LABELS } from "../../api/labels";
import { PLACES, SESSIONS_FOLDER } from "../../workspace/memory-folder";
import type { MemoryRoot } from "../roots/memory-root";
import { canStart, type RootState } from "../roots/root-state";
import { REMEDIES } from "../status/remedies";
import { askOnce } from "./ask";
import { branchNodes, filed, inWords } from "./file-nodes";
import { fixNodes } from "./fix-nodes";
import { insightNodes } from "./insight-nodes";
import { knowledgeNodes } from "./knowledge-nodes";
import { hasLessonSection, lessonNodes, personalSection } from "./lesson-nodes";
import { sessionNodes } from "./session-nodes";
import type { TreeNode } from "./tree-node";
import { recordingNodes, troubleNodes } from "./trouble-nodes";

/** Made from the status alone. No nodes at all brings up the welcome view. */
export function topNodes(roots: readonly MemoryRoot[]): TreeNode[] {
  if (roots.length !== 1) {
    return roots.map((root) => ({
      root,
      key: root.name,
      label: root.name,
      icon: "root-folder",
      expanded: true,
      children: () => rootNodes(root),
    }));
  }
  const { status, failure } = roots[0];
  const isEmpty = status
    ? status.entries === 0 && !status.personalNotes && status.mode !== "markdown" && status.warnings.length === 0
    : !failure;
  return isEmpty ? recordingNodes(roots[0]) : rootNodes(roots[0]);
}

/** Whether the engine has yet to answer, or to read its first note. */
export function isOpening({ status, failure }: RootState): boolean {
  return status ? status.mode === "markdown" && status.entries === 0 && status.warnings.length === 0 : !failure;
}

function rootNodes(root: MemoryRoot): TreeNode[] {
  if (isOpening(root)) return [{ root, key: "opening", label: "Reading notes…", icon: "loading~spin" }];
  const tooltip = "Keep notes in this folder, and search by meaning";
  const start = canStart(root)
    ? [{ root, key: "start", label: REMEDIES.start.title, tooltip, icon: REMEDIES.start.icon, action: REMEDIES.start }]
    : [];
  const nodes = [...recordingNodes(root), ...start, ...troubleNodes(root), ...sectionNodes(root)];
  if (nodes.length > 0) return nodes;
  const action = REMEDIES.remember;
  return [{ root, key: "empty", label: action.title, description: "No notes yet", icon: action.icon, action }];
}

function sectionNodes(root: MemoryRoot): TreeNode[] {
  if (!root.status) return [];
  const { note, insights, digest, raw } = root.status.layers;
  // Fixes and sessions start folded, since listing them reads every record's analysis.
  const sections = [
    { label: LAYER_LABELS.insights.many, icon: LAYER_LABELS.insights.icon, files: insights.files, list: insightNodes, expanded: true },
    { label: LAYER_LABELS.digest.many, icon: LAYER_LABELS.digest.icon, files: digest.files, list: digestNodes },
    { label: "Proven fixes", icon: "verified", files: raw.files, list: fixNodes },
    { label: "Knowledge", icon: "library", files: note.entries > 0 ? note.files : 0, list: knowledgeNodes, expanded: true },
    { label: "Recent sessions", icon: "history", files: raw.files + digest.files, list: sessionNodes },
  ];
  const lessons: TreeNode = {
    root,
    key: "Lessons",
    label: "Lessons",
    icon: "mortar-board",
    expanded: true,
    traits: ["playbook"],
    children: () => lessonNodes(root),
  };
  return [
    ...personalSection(root),
    ...(hasLessonSection(root) ? [lessons] : []),
    ...sections
      .filter(({ files }) => files > 0)
      .map(({ label, icon, expanded, list }) => ({ root, key: label, label, icon, expanded, children: () => list(root) })),
  ];
}

async function digestNodes(root: MemoryRoot): Promise<TreeNode[]> {
  const digests = (await askOnce(root, "files")).filter(({ layer }) => layer === "digest").map(filed);
  const ours = [SESSIONS_FOLDER, ...Object.values(PLACES).flatMap((place) => place.split("/"))];
  const members = digests.map(({ file, folders }) => ({
    file,
    folders: folders.map((name) => (ours.includes(name) ? inWords(name) : name)),
  }));
  return branchNodes(root, members);
}
