import * as vscode from "vscode";
import type { Touch } from "./files/find-changes";
import type { RecordedFile, Recorders } from "./recorders";

/** Passes on every hint that a file has changed. A handler only notes the path, so none can delay typing or saving. */
export function watchFiles(recorders: Recorders): vscode.Disposable {
  const placeOf = (uri: vscode.Uri): RecordedFile | undefined => (uri.scheme === "file" ? recorders.placeOf(uri) : undefined);
  const touch = (uri: vscode.Uri, how?: Omit<Touch, "at">): void => {
    const place = placeOf(uri);
    place?.recorder.touch(place.path, how);
  };
  const opened = (document: vscode.TextDocument | undefined): void => {
    const place = document && placeOf(document.uri);
    place?.recorder.opened(place.path);
  };
  const watcher = vscode.workspace.createFileSystemWatcher("**");
  return vscode.Disposable.from(
    watcher,
    watcher.onDidCreate((uri) => touch(uri, { created: true })),
    watcher.onDidChange((uri) => touch(uri)),
    watcher.onDidDelete((uri) => touch(uri)),
    // The watcher comes later than these, and not at all for `files.watcherExclude`.
    vscode.workspace.onDidSaveTextDocument(({ uri }) => touch(uri)),
    vscode.workspace.onDidRenameFiles(({ files }) => {
      for (const { oldUri, newUri } of files) {
        touch(oldUri);
        touch(newUri, { created: true, from: placeOf(oldUri)?.path });
      }
    }),
    vscode.workspace.onDidOpenTextDocument(opened),
    vscode.window.onDidChangeActiveTextEditor((editor) => opened(editor?.document)),
  );
}
