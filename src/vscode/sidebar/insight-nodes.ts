import { withoutAuto, type MarkedEntry } from "../../api/entry";
import { INSIGHTS } from "../../api/insights";
import type { FileSummary } from "../../api/memory";
import { groupBy } from "../../platform/grouping";
import { PLACES, SESSIONS_FOLDER } from "../../workspace/memory-folder";
import type { MemoryRoot } from "../roots/memory-root";
import { readable } from "../text/statement-text";
import { askOnce } from "./ask";
import { entryNodes } from "./entry-nodes";
import { filed, inWords, stemOf } from "./file-nodes";
import { paged } from "./ranges";
import type { TreeNode } from "./tree-node";

const OUR_LISTS = new Map<string, { title: string; icon: string }>([
  ...Object.values(INSIGHTS).map((list) => [list.name, list] as const),
  [stemOf(PLACES.contradictions), { title: "Contradictions", icon: "git-compare" }],
]);
/** A longer list starts folded, so that it does not push the other sections out of sight. */
const SHORT = 5;

/** The memory's own lists, then those of each research session. */
export async function insightNodes(root: MemoryRoot): Promise<TreeNode[]> {
  const treeOf = (file: FileSummary): string =>
    filed(file)
      .folders.filter((folder) => folder.toLowerCase() !== SESSIONS_FOLDER)
      .join("/");
  const insights = (await askOnce(root, "files")).filter(({ layer }) => layer === "insights");
  const trees = groupBy(insights, treeOf);
  const others = [...trees].reverse().filter(([name]) => name !== "");
  const folders = others.map(([name, files]) => ({
    root,
    key: name,
    label: name,
    icon: "symbol-folder",
    children: () => listNodes(root, files),
  }));
  if (folders.length === 1 && !trees.has("")) return [{ ...folders[0], expanded: true }];
  const sessions = (): TreeNode[] => paged(root, folders);
  const folded = {
    root,
    key: "sessions",
    label: "By session",
    description: `${folders.length}`,
    icon: "symbol-folder",
    children: sessions,
  };
  return [...(await listNodes(root, trees.get("") ?? [])), ...(folders.length > SHORT ? [folded] : folders)];
}

/** A person's `key_findings.md` and our `key_findings.auto.md` are one list. */
async function listNodes(root: MemoryRoot, files: FileSummary[]): Promise<TreeNode[]> {
  const nameOf = ({ path }: FileSummary): string => stemOf(withoutAuto(path));
  const names = [...new Set([...OUR_LISTS.keys(), ...files.map(nameOf)])];
  // Key findings repeat the most important lessons, which are on show above.
  const repeated = (await askOnce(root, "lessons")).length > 0 ? INSIGHTS.findings.name : undefined;
  const lists = names.map(async (name): Promise<TreeNode[]> => {
    const own = files.filter((file) => nameOf(file) === name);
    if (own.length === 0) return [];
    const entries = (await Promise.all(own.map(({ path }) => askOnce(root, "entries", path)))).flat();
    const ours = OUR_LISTS.get(name);
    const open = entries.filter(({ done }) => !done);
    const hasTasks = entries.some(({ done }) => done !== undefined);
    return [
      {
        root,
        key: `list ${name}`,
        label: ours?.title ?? (readable(own[0].title) || inWords(name)),
        description: hasTasks ? `${open.length} open` : `${entries.length}`,
        tooltip: own.map(({ path }) => path).join("\n"),
        icon: ours?.icon ?? "note",
        expanded: ours !== undefined && name !== repeated && open.length > 0 && open.length <= SHORT,
        ...(entries.length > 0 ? { children: () => itemNodes(root, entries) } : { opens: { path: own[0].path } }),
      },
    ];
  });
  return paged(root, (await Promise.all(lists)).flat());
}

/** A ticked item stays where it was, to be unticked, until there are many. */
function itemNodes(root: MemoryRoot, entries: MarkedEntry[]): TreeNode[] {
  const [open, done] = [entries.filter(({ done }) => !done), entries.filter(({ done }) => done)];
  if (done.length <= SHORT) return entryNodes(root, entries);
  const children = (): TreeNode[] => entryNodes(root, done);
  return [...entryNodes(root, open), { root, key: "done", label: "Done", description: `${done.length}`, icon: "check-all", children }];
}
