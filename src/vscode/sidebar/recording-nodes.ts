import { isPaused, isRecording, type CommandGap, type RootState } from "../roots/root-state";
import type { TreeNode } from "./tree-node";

const REMEDIES: Record<CommandGap, { remedy: string; cause: string; setting: string }> = {
  setting: {
    remedy: "Turn on shell integration",
    cause: "Shell integration is off. Turn it on, then open a new terminal.",
    setting: "terminal.integrated.shellIntegration.enabled",
  },
  shell: {
    remedy: "Use a shell with integration",
    cause: "An open terminal has no shell integration. Close it, and use bash, zsh, fish or PowerShell in a new one.",
    setting: "terminal.integrated.defaultProfile",
  },
};

/** Says so when less is being recorded than the user has agreed to. */
export function recordingNodes<Root extends RootState>(root: Root, gap?: CommandGap): TreeNode<Root>[] {
  if (isPaused(root))
    return [
      {
        root,
        key: "paused",
        label: "Recording is paused",
        description: "Click to resume",
        icon: "debug-pause",
        command: "memory.resumeRecording",
      },
    ];
  if (!gap || !isRecording(root)) return [];
  const { remedy, cause, setting } = REMEDIES[gap];
  // The remedy has a row of its own, since a narrow sidebar would cut it off.
  const children = (): TreeNode<Root>[] => [{ root, key: "remedy", label: remedy, tooltip: cause, icon: "gear", setting }];
  return [{ root, key: "commands", label: "Commands are not being recorded", tooltip: cause, icon: "warning", expanded: true, children }];
}
