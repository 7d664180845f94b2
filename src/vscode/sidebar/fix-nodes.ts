import type { Fix } from "../../api/archive";
import { headOfError, wordingOfFix } from "../../api/fix-wording";
import { splitPlace } from "../../api/place";
import { clip, oneLine } from "../../platform/strings";
import type { OpenRoot } from "../roots/memory-root";
import { ask } from "./ask";
import { inDayRanges } from "./ranges";
import { details, type TreeNode } from "./tree-node";

const RECENT = 30;

export async function fixNodes<Root extends OpenRoot>(root: Root): Promise<TreeNode<Root>[]> {
  const { fixes, total } = await ask(root, "fixes", { limit: RECENT });
  const tooltip = "A fix is proven when a recorded command fails, something changes, and the same command passes.";
  if (total === 0) return [{ root, key: "none", label: "No proven fixes yet", tooltip }];
  const toNodes = (some: Fix[]): TreeNode<Root>[] => some.map((fix) => fixNode(root, fix));
  if (total === fixes.length) return toNodes(fixes);
  const children = async (): Promise<TreeNode<Root>[]> => {
    const rest = (await ask(root, "fixes", { limit: total })).fixes.slice(RECENT);
    return inDayRanges(root, rest, toNodes, (fix) => wordingOfFix(fix).day);
  };
  const description = (total - fixes.length).toLocaleString("en");
  return [...toNodes(fixes), { root, key: "earlier", label: "Earlier fixes", description, icon: "ellipsis", children }];
}

function fixNode<Root>(root: Root, fix: Fix): TreeNode<Root> {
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
