import { posix } from "node:path";
import type { FileSummary } from "../../engine/core/api";
import type { Entry } from "../../engine/core/entry";
import { flatten, headingOf, openingOf } from "../text/entry-text";
import { clip, count } from "../text/plain-text";
import type { BrowsableRoot, TreeNode } from "./tree-node";

const PAGE = 200;

/** Long-term notes, then the newest day first. A checkout gives every file the same day, and those go by name. */
function byImportance(a: FileSummary, b: FileSummary): number {
  const longTerm = ({ path }: FileSummary): number => Number(/(^|\/)memory\.md$/i.test(path));
  const [dayA, dayB] = [a.timestamp.slice(0, 10), b.timestamp.slice(0, 10)];
  return longTerm(b) - longTerm(a) || dayB.localeCompare(dayA) || (a.path < b.path ? -1 : 1);
}

/** Subfolders, then files. The memory folder itself and any level that all the files share are skipped. */
export function branchNodes<Root extends BrowsableRoot>(root: Root, files: FileSummary[], key: string, depth = 0): TreeNode<Root>[] {
  const home = `${root.status?.folder}/`;
  const groups = new Map<string | undefined, FileSummary[]>();
  for (const file of files) {
    const folders = file.path
      .slice(file.path.startsWith(home) ? home.length : 0)
      .split("/")
      .slice(0, -1);
    const name = folders.at(depth);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)?.push(file);
  }
  const names = [...groups.keys()].filter((name) => name !== undefined).sort();
  if (groups.size === 1 && names.length === 1) return branchNodes(root, files, key, depth + 1);
  const branches = names.map((name): TreeNode<Root> => {
    const [members, inner] = [groups.get(name) ?? [], `${key}/${name}`];
    return {
      root,
      key: inner,
      label: name,
      description: count(members.length, "file"),
      icon: "folder-library",
      children: () => branchNodes(root, members, inner, depth + 1),
    };
  });
  return [...branches, ...fileNodes(root, groups.get(undefined)?.sort(byImportance) ?? [])];
}

function fileNodes<Root extends BrowsableRoot>(root: Root, files: FileSummary[]): TreeNode<Root>[] {
  const nodes = files.slice(0, PAGE).map(({ path, title, entries }): TreeNode<Root> => ({
    root,
    key: `file ${path}`,
    label: flatten(title) || posix.basename(path),
    description: title && !posix.basename(path).startsWith(`${title}.`) ? posix.basename(path) : undefined,
    tooltip: `${path}\n${count(entries, "entry", "entries")}`,
    icon: "note",
    opens: { path },
    children: entries > 0 ? async () => entryNodes(root, await root.memory.call("entries", path)) : undefined,
  }));
  const rest = files.slice(PAGE);
  if (rest.length === 0) return nodes;
  return [
    ...nodes,
    { root, key: `more ${rest[0].path}`, label: count(rest.length, "more file"), icon: "ellipsis", children: () => fileNodes(root, rest) },
  ];
}

/** An entry goes by its heading, unless it shares that with a neighbour. */
function entryNodes<Root>(root: Root, entries: Entry[]): TreeNode<Root>[] {
  return entries.map((entry, at) => {
    const alone = entry.title !== "" && entries[at - 1]?.title !== entry.title && entries[at + 1]?.title !== entry.title;
    return {
      root,
      key: `entry ${entry.path} ${entry.position}`,
      label: alone ? flatten(headingOf(entry)) : openingOf(entry),
      description: alone ? openingOf(entry) : undefined,
      tooltip: clip(`${entry.title}\n\n${entry.text}`.trim(), 800),
      icon: "quote",
      opens: { path: entry.path, line: entry.startLine },
      entry,
    };
  });
}
