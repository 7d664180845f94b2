import * as vscode from "vscode";
import { dirname } from "node:path";
import { describeImport, type ImportRequest } from "../../agents/import/imported";
import { IMPORT_SOURCES, sourceNamed } from "../../agents/import/sources";
import { formatBytes } from "../../api/limits";
import { causeOf, MemoryError } from "../../platform/errors";
import { count } from "../../platform/strings";
import { offerOfLearning } from "../commands/learn";
import { pickRoot, requireRoots } from "../roots/pick-root";
import { reportFailure } from "../feedback/report-failure";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { canAgree } from "../roots/root-state";
import { inert } from "../text/plain-text";

const CHOOSE = "Choose a Transcript…";
const ALL_WARNINGS = "List the Warnings";

export function offerImporting(roots: MemoryRoots, context: vscode.ExtensionContext): vscode.Disposable {
  return vscode.commands.registerCommand("memory.importSessions", (folder: unknown) =>
    reportFailure(pickAndImport(roots, context, folder)),
  );
}

async function pickAndImport(roots: MemoryRoots, { storageUri }: vscode.ExtensionContext, folder: unknown): Promise<void> {
  const root = await pickRoot(await requireRoots(roots, folder), "Import into which folder?");
  if (!root) return;
  await root.refresh();
  const picked = await vscode.window.showQuickPick(
    IMPORT_SOURCES.map(({ name, title, transcripts }) => ({
      host: name,
      label: title,
      description: transcripts.isCopy ? "history that is saved in the project, also other people's" : undefined,
    })),
    {
      title: "Import Past Sessions",
      placeHolder: inert(`Whose sessions in ${root.name}?${canAgree(root) ? " Importing also turns recording on here." : ""}`),
    },
  );
  if (!picked) return;
  // A window's chats belong to no one of its folders, so they go to the first.
  const storage = storageUri && root.folder.index === 0 ? dirname(storageUri.fsPath) : undefined;
  void reportFailure(importOrAsk(root, { host: picked.host, storage }));
}

async function importOrAsk(root: MemoryRoot, request: ImportRequest): Promise<void> {
  try {
    await importInto(root, request);
  } catch (error) {
    if (!(error instanceof MemoryError) || error.code !== "not_found") throw error;
    const { title } = sourceNamed(request.host);
    if (!(await vscode.window.showWarningMessage(inert(causeOf(error)), CHOOSE))) return;
    const [file] = (await vscode.window.showOpenDialog({ openLabel: "Import", title: `A transcript of ${title}` })) ?? [];
    if (file) await importOrAsk(root, { ...request, paths: [file.fsPath] });
  }
}

async function importInto(root: MemoryRoot, request: ImportRequest): Promise<void> {
  const title = `Importing ${sourceNamed(request.host).title} sessions`;
  const imported = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    (bar, token) => {
      let shown = 0;
      const run = root.memory.importHistory(request, ({ phase, done, total }) => {
        const share = total > 0 ? (100 * done) / total : 100;
        bar.report({
          message: phase === "digesting" ? "digesting" : `${formatBytes(done)} of ${formatBytes(total)}`,
          increment: share - shown,
        });
        shown = share;
      });
      token.onCancellationRequested(run.cancel);
      return run.finished.finally(() => root.refresh());
    },
  );
  const [warning, ...more] = imported.warnings.map(({ path, message }) => `${path}: ${message}`);
  const sentences = [
    ...describeImport(imported),
    warning,
    more.length > 0 && `And ${count(more.length, "more warning")}.`,
    imported.recorded > 0 && (await offerOfLearning(root)),
  ];
  const [text, choices] = [inert(sentences.filter(Boolean).join(" ")), more.length > 0 ? ["Show", ALL_WARNINGS] : ["Show"]];
  const choice = await (warning
    ? vscode.window.showWarningMessage(text, ...choices)
    : vscode.window.showInformationMessage(text, ...choices));
  if (choice === ALL_WARNINGS) {
    const list = await vscode.workspace.openTextDocument({ language: "plaintext", content: [warning, ...more].join("\n") });
    await vscode.window.showTextDocument(list);
  } else if (choice) await vscode.commands.executeCommand("memory.notes.focus");
}
