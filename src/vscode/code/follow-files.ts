import * as vscode from "vscode";
import { META_FOLDER } from "../../workspace/memory-folder";
import { TOOL_FOLDERS } from "../../workspace/other-folders";
import { reportFailure } from "../feedback/report-failure";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import type { DocumentNotes } from "./document-notes";

const SETTLE_MS = 1000;
/** A build or a log may write all the time. */
const CLOSED_FILE_MS = 3000;
const NOT_SOURCE = new Set([...TOOL_FOLDERS, META_FOLDER]);

function isSource(path: string): boolean {
  return !path.split("/").some((name) => NOT_SOURCE.has(name));
}

/** The engine watches only notes. This tells it of renames, and has every view look again when code may have left a note stale. */
export function followFiles(roots: MemoryRoots, notes: DocumentNotes): vscode.Disposable {
  const waiting = new Map<MemoryRoot, NodeJS.Timeout>();
  const lookAgain = (uri: vscode.Uri, afterMs = SETTLE_MS): void => {
    const root = roots.containing(uri);
    if (!root?.status?.started || waiting.has(root) || !isSource(root.pathOf(uri))) return;
    const look = (): void => void (waiting.delete(root) && roots.all.includes(root) && root.refresh());
    waiting.set(root, setTimeout(look, afterMs));
  };
  const tell = async (root: MemoryRoot, { files }: vscode.FileRenameEvent): Promise<void> => {
    const renames = files
      .filter(({ oldUri, newUri }) => roots.containing(oldUri) === root && roots.containing(newUri) === root)
      .map(({ oldUri, newUri }) => ({ from: root.pathOf(oldUri), to: root.pathOf(newUri) }));
    if (renames.length === 0 || !root.status?.started) return;
    await root.change("renamed", renames);
  };
  const changed = async (uri: vscode.Uri): Promise<void> => {
    const document = vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
    if (!document) lookAgain(uri, CLOSED_FILE_MS);
    else if ((await notes.of(document)).length > 0) lookAgain(uri);
  };
  const watcher = vscode.workspace.createFileSystemWatcher("**");
  return vscode.Disposable.from(
    watcher,
    watcher.onDidCreate(lookAgain),
    watcher.onDidDelete(lookAgain),
    watcher.onDidChange(changed),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => changed(uri)),
    vscode.workspace.onDidRenameFiles((event) => reportFailure(Promise.all(roots.all.map((root) => tell(root, event))))),
    { dispose: () => waiting.forEach(clearTimeout) },
  );
}
