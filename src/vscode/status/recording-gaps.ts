import type { AgentProblem } from "../../agents/agent-problems";
import { hostNamed } from "../../agents/hosts/all";
import { isRecording, type RootState } from "../roots/root-state";
import { openSetting, REBUILD, SHOW_LOG, START_RECORDING, type StatusAction } from "./remedies";

/** Why the terminal reports no commands: shell integration is turned off, or a shell lacks it. */
export type CommandGap = "setting" | "shell";
/** The setting that is meant. */
export const SHELL_INTEGRATION = "terminal.integrated.shellIntegration.enabled";

/** A root, with what the engine cannot know of its recording. `GapWatcher` keeps that up to date. */
export interface WatchedRoot extends RootState {
  commandGap?: CommandGap;
  agentTrouble?: AgentProblem[];
}

/** Something that goes unrecorded though the user did not choose that. */
export interface RecordingGap {
  /** For the status item. */
  brief: string;
  fact: string;
  cause: string;
  remedy: StatusAction;
}

const COMMANDS = { brief: "commands not recorded", fact: "Commands are not being recorded" };
const COMMAND_GAPS: Record<CommandGap, RecordingGap> = {
  setting: {
    ...COMMANDS,
    cause: "Shell integration is off. Turn it on, then open a new terminal.",
    remedy: openSetting("Turn on shell integration", SHELL_INTEGRATION),
  },
  shell: {
    ...COMMANDS,
    cause: "An open terminal has no shell integration. Close it, and use bash, zsh, fish or PowerShell in a new one.",
    remedy: openSetting("Use a shell with integration", "terminal.integrated.defaultProfile"),
  },
};

const CONNECT_AGAIN: StatusAction = { title: "Connect it again…", command: "memory.connectAgent" };
const AGENT_REMEDIES: Record<AgentProblem["kind"], StatusAction> = {
  unagreed: START_RECORDING,
  worktree: { title: "Open a terminal", command: "workbench.action.terminal.new" },
  launcher: CONNECT_AGAIN,
  outdated: CONNECT_AGAIN,
  failed: { title: "Import what was missed…", command: "memory.importSessions" },
  slow: REBUILD,
};

/** The widest first. */
export function recordingGaps(root: WatchedRoot): RecordingGap[] {
  const agents = (root.agentTrouble ?? []).filter(({ kind }) => kind !== "outdated").map(agentGap);
  if (!isRecording(root)) return agents;
  const failure = root.status?.capture.failure;
  const failing = { brief: "not recording", fact: "Recording fails", cause: `The last write failed: ${failure}.`, remedy: SHOW_LOG };
  return [...(failure ? [failing] : []), ...(root.commandGap ? [COMMAND_GAPS[root.commandGap]] : []), ...agents];
}

/** These agents are recorded all the same, so the status item raises no alarm. */
export function outdatedAgents({ agentTrouble = [] }: WatchedRoot): Omit<RecordingGap, "brief">[] {
  return agentTrouble
    .filter(({ kind }) => kind === "outdated")
    .map(({ host, message }) => ({ fact: `${hostNamed(host).title} can be given more`, cause: message, remedy: CONNECT_AGAIN }));
}

function agentGap({ host, kind, message }: AgentProblem): RecordingGap {
  const { title } = hostNamed(host);
  const mishap = kind === "slow" ? "timed out" : kind === "failed" && "failed";
  return {
    brief: mishap ? `${title} hook ${mishap}` : `${title} not recorded`,
    fact: mishap ? `A hook of ${title} ${mishap}` : `${title} is not being recorded`,
    cause: message,
    remedy: AGENT_REMEDIES[kind],
  };
}
