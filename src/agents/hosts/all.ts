import type { HostName } from "../../api/names";
import { MemoryError } from "../../platform/errors";
import { claudeCode } from "./claude-code";
import { codex } from "./codex";
import { copilot } from "./copilot";
import { cursor } from "./cursor";
import { gemini } from "./gemini";
import type { AgentHost } from "./host";
import { opencode } from "./opencode";

const BY_NAME: Record<HostName, AgentHost> = { "claude-code": claudeCode, copilot, cursor, codex, gemini, opencode };
export const HOSTS: AgentHost[] = Object.values(BY_NAME);

export function hostNamed(written: string): AgentHost {
  return oneNamed(written, HOSTS);
}

export function oneNamed<Host extends { name: string }>(written: string, choices: Host[]): Host {
  const wanted = written.trim().toLowerCase().replace(/[ _]/g, "-");
  const host = choices.find(({ name }) => [name, `${name}-cli`].includes(wanted) || name === `${wanted}-code`);
  if (!host)
    throw new MemoryError(
      "usage",
      `Unknown host: "${written.slice(0, 60)}". The choices are ${choices.map(({ name }) => name).join(", ")}.`,
    );
  return host;
}
