import * as vscode from "vscode";
import type { RecordingState } from "../../api/events";
import { RECORDING_STATES } from "../../api/labels";
import { MemoryError } from "../../platform/errors";
import type { Recorders } from "../capture/recorders";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { canAgree, hasOwnSession, isPaused, isRecording } from "../roots/root-state";
import { inert } from "../text/plain-text";
import { whatIsRecorded } from "./offers";
import { pickRoot, requireRoots } from "../roots/pick-root";
import { acknowledge } from "../feedback/report-failure";

/** Asking for the state that it is already in, `wanted`, is no error. */
async function rootsWhere(
  roots: readonly MemoryRoot[],
  applies: (root: MemoryRoot) => boolean,
  wanted?: RecordingState,
): Promise<MemoryRoot[]> {
  await Promise.all(roots.map((root) => root.refresh()));
  if (roots.some(applies)) return roots.filter(applies);
  const { status, failure } = roots[0];
  if (!status) throw new MemoryError("usage", failure ?? "Memory is not open.");
  const { state } = status.capture;
  const how = canAgree(roots[0]) ? " Run “Memory: Start Recording” first." : "";
  if (state !== wanted) throw new MemoryError("usage", `Recording is ${RECORDING_STATES[state]}.${how}`);
  void vscode.window.showInformationMessage(`Recording is already ${RECORDING_STATES[state]}.`);
  return [];
}

export async function startRecording(roots: MemoryRoots): Promise<void> {
  const unasked = await rootsWhere(await requireRoots(roots), canAgree, "on");
  const root = unasked.length > 0 && (await pickRoot(unasked, "Record in which folder?"));
  if (!root) return;
  const agreed = await vscode.window.showInformationMessage(
    inert(`Record your work in ${root.name}?`),
    { modal: true, detail: whatIsRecorded(root) },
    "Record",
  );
  if (agreed) await (await roots.at(root.path))?.change("setRecording", "agree");
}

/** In every folder, since someone who pauses is about to do something private. */
export async function pauseRecording(roots: readonly MemoryRoot[], recorders: Recorders): Promise<void> {
  const recording = await rootsWhere(roots, isRecording, "paused");
  await Promise.all(recording.map(async (root) => recorders.of(root)?.flush()));
  await Promise.all(recording.map((root) => root.change("setRecording", "pause")));
}

export async function resumeRecording(roots: readonly MemoryRoot[]): Promise<void> {
  await Promise.all((await rootsWhere(roots, isPaused, "on")).map((root) => root.change("setRecording", "resume")));
}

/** Ends the user's own sessions. An agent's ends when the agent says so. */
export async function endSession(roots: readonly MemoryRoot[], recorders: Recorders): Promise<void> {
  let ended = false;
  for (const root of await rootsWhere(roots, (each) => isRecording(each) || isPaused(each))) {
    await recorders.of(root)?.flush();
    await root.refresh();
    ended ||= hasOwnSession(root);
    await recorders.observe(root, [{ type: "session_end", time: new Date().toISOString() }]);
    await root.refresh();
  }
  acknowledge(ended ? "Memory: the session has ended" : "Memory: no session was open");
}
