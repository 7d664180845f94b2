import { ask } from "./ask";
import { branchNodes, filed, inWords } from "./file-nodes";
import type { BrowsableRoot, TreeNode } from "./tree-node";

export async function digestNodes<Root extends BrowsableRoot>(root: Root): Promise<TreeNode<Root>[]> {
  const digests = (await ask(root, "files")).filter(({ layer }) => layer === "digest").map((file) => filed(root, file));
  const members = digests.map(({ file, folders }) => ({
    file,
    folders: folders
      .filter((name) => name !== "digest")
      .map((name) => (/^(by_\w+|cross_agent|sessions)$/.test(name) ? inWords(name) : name)),
  }));
  return branchNodes(root, members);
}
