import type { Fix } from "../../api/archive";
import { headOfError, wordingOfFix } from "../../api/fix-wording";
import { splitPlace } from "../../api/place";
import { clip, oneLine } from "../../platform/strings";
import type { MemoryRoot } from "../roots/memory-root";
import { askOnce } from "./ask";
import { recentAndEarlier } from "./ranges";
import { details, type TreeNode } from "./tree-node";

export async function fixNodes(root: MemoryRoot): Promise<TreeNode[]> {
  const nodes = await recentAndEarlier(root, {
    label: "Earlier fixes",
    recent: 30,
    list: (limit) => askOnce(root, "fixes", { limit }).then(({ fixes, total }) => ({ items: fixes, total })),
    toNode: (fix) => fixNode(root, fix),
    dayOf: (fix) => wordingOfFix(fix).day,
  });
  const tooltip = "A fix is proven when a recorded command fails, something changes, and the same command passes.";
  return nodes.length > 0 ? nodes : [{ root, key: "none", label: "No proven fixes yet", tooltip }];
}

function fixNode(root: MemoryRoot, fix: Fix): TreeNode {
  const { id, error, files, steps, source } = fix;
  const { day, outcome } = wordingOfFix(fix);
  const [command, cure] = [oneLine(fix.command), [...files, ...steps].map((each) => oneLine(each)).join(", ")];
  return {
    root,
    key: `fix ${id}`,
    label: clip(headOfError(error.trim()).replace(/^[!\p{So}×]+ /u, "") || `${command} failed`, 200),
    description: details(clip(cure, 60), day),
    tooltip: `${clip(command, 200)} failed${error && `:\n${clip(error, 600)}`}\n\nIt ${outcome} on ${day}${cure && ` after: ${clip(cure, 300)}`}`,
    icon: "pass",
    opens: { path: splitPlace(source).file, line: splitPlace(source).startLine },
    traits: ["fix"],
    fix,
  };
}
