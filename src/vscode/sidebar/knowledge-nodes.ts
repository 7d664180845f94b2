import { posix } from "node:path";
import type { MarkedEntry, NoteKind } from "../../api/entry";
import { LESSON_KINDS } from "../../api/lessons";
import type { FileSummary } from "../../api/memory";
import { INBOX_FOLDER, KNOWLEDGE_FOLDER } from "../../workspace/memory-folder";
import type { MemoryRoot } from "../roots/memory-root";
import { askOnce } from "./ask";
import { entryNode } from "./entry-nodes";
import { byFolder, filed, fileNode, fileNodes, folderNode, inWords, type Filed } from "./file-nodes";
import { hasLessonSection } from "./lesson-nodes";
import { paged } from "./ranges";
import type { TreeNode } from "./tree-node";

const KIND_ICONS = new Map<string, { icon: string }>(
  Object.entries({
    ...LESSON_KINDS,
    fixes: { icon: "tools" },
    concepts: { icon: "symbol-class" },
    people: { icon: "organization" },
    papers: { icon: "mortar-board" },
    tech_history: { icon: "milestone" },
  } satisfies Record<NoteKind, unknown>),
);
/** More loose files than this get a folder, so that the section stays short. */
const LOOSE = 8;

/** What waits for a decision, `MEMORY.md`, the knowledge base by kind, every other note, and then the project's docs. */
export async function knowledgeNodes(root: MemoryRoot): Promise<TreeNode[]> {
  const [files, lessons] = await Promise.all([askOnce(root, "files"), hasLessonSection(root) ? askOnce(root, "lessons") : []]);
  const lessonPaths = new Set(lessons.map(({ path }) => path));
  // Lessons have their own section, and retired notes are in the panel.
  const belongs = ({ path, retired }: FileSummary | MarkedEntry): boolean => !lessonPaths.has(path) && !retired;
  const stale = staleNodes(root, (await askOnce(root, "staleNotes")).filter(belongs));
  // A note that is forgotten keeps its file.
  const notes = files
    .filter(belongs)
    .filter(({ layer, entries, document }) => layer === "note" && (entries > 0 || (document !== "knowledge" && document !== "inbox")));
  const docs = notes.filter(({ document }) => document === "project").map(filed);
  const { here, inside } = byFolder(notes.filter(({ document }) => document !== "project").map(filed));
  const { here: unfiled, inside: kinds } = byFolder(inside.get(KNOWLEDGE_FOLDER) ?? []);
  const inbox = kinds.get(posix.basename(INBOX_FOLDER));
  inside.delete(KNOWLEDGE_FOLDER);
  kinds.delete(posix.basename(INBOX_FOLDER));

  const isMain = ({ document }: FileSummary): boolean => document === "main";
  const isDaily = ({ document }: FileSummary): boolean => document === "daily";
  const [daily, loose] = [here.filter(isDaily), here.filter((file) => !isMain(file) && !isDaily(file))];
  const flat = (some: FileSummary[]): Filed[] => some.map((file) => ({ file, folders: [] }));
  const listed = (label: string, some: FileSummary[]): Promise<TreeNode[]> | TreeNode[] =>
    some.length > LOOSE ? [folderNode(root, label, flat(some))] : fileNodes(root, some);
  const nodes = [
    ...stale,
    ...(inbox ? [{ ...folderNode(root, "Inbox", inbox, "inbox"), tooltip: "Proposed notes, out of git until you share them" }] : []),
    ...(await Promise.all(here.filter(isMain).map(async (file) => ({ ...(await fileNode(root, file)), icon: "book" })))),
    ...paged(
      root,
      [...kinds].map(([kind, members]) => folderNode(root, inWords(kind), members, KIND_ICONS.get(kind)?.icon)),
    ),
    ...(daily.length > 0 ? [folderNode(root, "Daily notes", flat(daily), "calendar")] : []),
    ...paged(
      root,
      [...inside].map(([name, members]) => folderNode(root, name, members)),
    ),
    ...(await listed("Saved notes", unfiled)),
    ...(await listed("Other notes", loose)),
    ...(docs.length > 0 ? [folderNode(root, "Project docs", docs, "library")] : []),
  ];
  return nodes.length > 0 ? nodes : [{ root, key: "none", label: "No other notes yet" }];
}

function staleNodes(root: MemoryRoot, stale: MarkedEntry[]): TreeNode[] {
  if (stale.length === 0) return [];
  const rows = stale.map((entry) => ({ ...entryNode(root, entry), description: entry.staleReason }));
  const tooltip = "The code that these notes are about is gone or has been rewritten";
  const children = (): TreeNode[] => paged(root, rows);
  return [{ root, key: "stale", label: "Stale notes", description: `${stale.length}`, tooltip, icon: "warning", children }];
}
