import { posix } from "node:path";
import type { SessionSummary } from "../../api/curation";
import { countsLabel, fileOfSession, LAYER_LABELS, sessionTitle, startOfSession } from "../../api/labels";
import { localDay } from "../../platform/local-time";
import { clip } from "../../platform/strings";
import { isToolLog } from "../../workspace/memory-folder";
import type { MemoryRoot } from "../roots/memory-root";
import { readable } from "../text/statement-text";
import { askOnce } from "./ask";
import { branchNodes, filed, fileNode } from "./file-nodes";
import { paged, recentAndEarlier } from "./ranges";
import { details, type TreeNode } from "./tree-node";

export async function sessionNodes(root: MemoryRoot): Promise<TreeNode[]> {
  const nodes = await recentAndEarlier(root, {
    label: "Earlier sessions",
    recent: 15,
    list: (limit) => askOnce(root, "sessions", { limit }).then(({ sessions, total }) => ({ items: sessions, total })),
    toNode: (session) => sessionNode(root, session),
    dayOf: ({ start }) => localDay(new Date(start)),
  });
  const records = async (): Promise<TreeNode[]> => {
    const raw = (await askOnce(root, "files")).filter(({ layer }) => layer === "raw").map(filed);
    return branchNodes(root, raw);
  };
  const files = root.status?.layers.raw.files ?? 0;
  if (files > 0)
    nodes.push({
      root,
      key: "raw",
      label: "All raw records",
      description: files.toLocaleString("en"),
      icon: "symbol-folder",
      children: records,
    });
  return nodes.length > 0 ? nodes : [{ root, key: "none", label: "No sessions yet" }];
}

function sessionNode(root: MemoryRoot, session: SessionSummary): TreeNode {
  const { id, open, status, agents } = session;
  const topic = readable(sessionTitle(session));
  // With no topic, the title says these.
  const whoAndWhen = session.topic || agents.length === 0 ? [agents.join(", "), startOfSession(session)] : [];
  const description = details(status ?? (open && "open"), ...whoAndWhen, countsLabel(session));
  const first = fileOfSession(session);
  return {
    root,
    key: `session ${id}`,
    label: clip(topic, 100),
    description,
    tooltip: `${topic}\n${description}\n\nSession ${id}`,
    icon: open ? "record" : session.manifest ? "beaker" : "terminal",
    opens: first === undefined ? undefined : { path: first },
    children: () => partNodes(root, session),
    traits: ["session"],
    session: id,
  };
}

async function partNodes(root: MemoryRoot, { digest, manifest, records }: SessionSummary): Promise<TreeNode[]> {
  const files = new Map((await askOnce(root, "files")).map((file) => [file.path, file]));
  // A manifest and a log of tool calls are not indexed, and so do not unfold.
  const part = async (path: string, label: string, icon: string, description?: string): Promise<TreeNode> => {
    const file = files.get(path);
    return { root, key: path, tooltip: path, opens: { path }, ...(file && (await fileNode(root, file))), label, description, icon };
  };
  const parts = await Promise.all([
    ...(digest ? [part(digest, LAYER_LABELS.digest.one, LAYER_LABELS.digest.icon)] : []),
    ...(manifest ? [part(manifest, "Manifest", "info")] : []),
    ...records.map((path) => part(path, isToolLog(path) ? "Tool calls" : "Record", LAYER_LABELS.raw.icon, posix.basename(path))),
  ]);
  return paged(root, parts);
}
