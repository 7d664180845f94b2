import * as vscode from "vscode";
import type { MemoryRoot } from "../roots/memory-root";
import { canAgree, canPause, canResume, canStart, isPaused, isRecording } from "../roots/root-state";
import { inert } from "../text/plain-text";
import { chatLineOf, modelLineOf, recordingLineOf, summaryOf } from "./status-text";

interface MenuItem extends vscode.QuickPickItem {
  command?: [id: string, ...args: unknown[]];
}

/** What the status item opens: what can be done now, then each root's state and warnings. */
export async function showStatusMenu(roots: readonly MemoryRoot[]): Promise<void> {
  await Promise.all(roots.map((root) => root.refresh()));
  const downloading = roots.some(({ status }) => status?.progress?.phase === "downloading");
  const actions: (MenuItem | false)[] = [
    roots.some(canPause) && {
      label: `$(debug-pause) ${downloading ? "Cancel the Download" : "Pause Indexing"}`,
      description: "Search by keyword goes on working",
      command: ["memory.pauseIndexing"],
    },
    roots.some(canResume) && { label: "$(debug-continue) Resume Indexing", command: ["memory.resumeIndexing"] },
    roots.some(canStart) && { label: "$(add) Start Memory", command: ["memory.start"] },
    roots.some(isRecording) && { label: "$(debug-pause) Pause Recording", command: ["memory.pauseRecording"] },
    roots.some(isPaused) && { label: "$(record) Resume Recording", command: ["memory.resumeRecording"] },
    roots.some(canAgree) && {
      label: "$(record) Start Recording",
      description: "Commands, edits and @memory chats",
      command: ["memory.startRecording"],
    },
    roots.some(({ status }) => status?.capture.sessions.some(({ agent }) => agent === "user")) && {
      label: "$(debug-stop) End Session",
      command: ["memory.endSession"],
    },
    { label: "$(search) Search", command: ["memory.search"] },
    { label: "$(edit) Remember", command: ["memory.remember"] },
    !roots.every(canStart) && { label: "$(list-flat) Digest Now", command: ["memory.digestNow"] },
    !roots.every(canStart) && { label: "$(refresh) Rebuild Index", command: ["memory.rebuildIndex"] },
    { label: "$(gear) Settings", command: ["workbench.action.openSettings", "@ext:workspace-memory.workspace-memory"] },
    { label: "$(output) Show Log", command: ["memory.showLog"] },
  ];
  const items = [...actions.filter((item) => item !== false), ...roots.flatMap(rootItems)];
  const picked = await vscode.window.showQuickPick(items, { title: "Memory Status" });
  if (picked?.command) await vscode.commands.executeCommand(...picked.command);
}

function rootItems(root: MemoryRoot): MenuItem[] {
  const [modelLine, recordingLine, chatLine] = [modelLineOf(root), recordingLineOf(root), chatLineOf(root)];
  const [problem, record] = [root.status?.chat?.problem, root.status?.capture.sessions.find(({ agent }) => agent === "user")];
  return [
    { label: inert(root.name), kind: vscode.QuickPickItemKind.Separator },
    {
      label: `$(${root.failure ? "error" : "book"}) ${inert(summaryOf(root))}`,
      detail: modelLine && inert(modelLine),
      command: ["memory.notes.focus"],
    },
    ...(recordingLine
      ? [
          {
            label: `$(history) ${recordingLine}`,
            command: record ? ["vscode.open", root.uriOf(record.path)] : ["memory.notes.focus"],
          } satisfies MenuItem,
        ]
      : []),
    ...(chatLine
      ? [
          {
            label: `$(sparkle) ${inert(chatLine)}`,
            detail: problem && inert(problem),
            command: ["workbench.action.openSettings", "memory.llm"],
          } satisfies MenuItem,
        ]
      : []),
    ...(root.status?.warnings ?? []).map(({ path, message }): MenuItem => ({
      label: `$(warning) ${inert(path)}`,
      detail: inert(message),
      command: ["memory.notes.focus"],
    })),
  ];
}
