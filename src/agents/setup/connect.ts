import type { Capture, RecordingState } from "../../api/events";
import { RECORDING_STATES } from "../../api/labels";
import { connectedLauncher, userLauncher } from "../hook/command-line";
import type { AgentHost } from "../hosts/host";
import { isForUser } from "../hosts/user-level";
import type { Installation } from "./launcher";
import { applySetup, planSetup, type SetupPlan } from "./setup";

/** The files go first, so that a write that fails starts no memory. The yes goes before the memory, which would raise the question again. */
export async function carryOut(
  plan: SetupPlan,
  installation: Installation,
  memory?: Pick<Capture, "setRecording"> & { init(): Promise<unknown> },
): Promise<RecordingState | undefined> {
  await applySetup(plan, installation);
  if (!plan.startsRecording || !memory) return undefined;
  const { state } = await memory.setRecording("agree");
  await memory.init();
  return state;
}

export function describeOutcome({ host, remove, changes }: SetupPlan, recording: RecordingState = "on"): string {
  const { name, title, nextSteps } = host;
  const forAll = isForUser(host);
  if (remove) {
    if (changes.length === 0) return `${title} is not connected ${forAll ? "for all projects" : "here"}. Nothing to change.`;
    if (forAll) return `${title} is no longer connected for all projects. A project's own connection stays, as does what was recorded.`;
    if (userLauncher(host) === undefined) return `${title} is disconnected. What was recorded stays.`;
    return `${title} is disconnected here, but still connected for all projects. \`memory setup ${name} --user --remove\` disconnects that too.`;
  }
  const connected = `${title} is ${changes.length === 0 ? "already " : ""}connected${forAll ? " for all your projects" : ""}.`;
  const recorded = forAll
    ? "It is recorded only in those where you have agreed, as with `memory init`."
    : recording === "on"
      ? "Its prompts, commands, edits and replies are recorded here, with secrets masked."
      : `Recording is ${RECORDING_STATES[recording]}.`;
  return `${connected} ${recorded}${changes.length > 0 ? `\n${nextSteps}` : ""}`;
}

/** Nothing, if its files hold nothing of ours. The hooks make the connection, and `git clean` may take them and leave the rest. */
export async function describeConnection(folder: string, host: AgentHost): Promise<string | undefined> {
  // A broken file is reported in full once it is to be changed.
  const removal = await planSetup(folder, host, true).catch(() => undefined);
  if (!removal) return "its configuration cannot be read";
  if (removal.changes.length === 0) return undefined;
  const launcher = isForUser(host) ? userLauncher(host) : connectedLauncher(removal.workspace, host);
  return launcher === undefined ? "its hooks are missing" : "connected";
}
