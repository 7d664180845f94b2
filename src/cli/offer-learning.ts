import { HEADLESS_HOSTS } from "../agents/headless/agent-models";
import { findProgram } from "../agents/find-program";
import { hostNamed } from "../agents/hosts/all";
import { chooseLearning, learningTerms, noteLearningAsked, shouldOfferLearning } from "../agents/setup/learning-choice";
import type { AgentProvider } from "../api/chat-model";
import type { Settings } from "../api/settings";
import { saysYes } from "./input";
import { printable, warn } from "./output";

/** For `--learn`, which has said yes already. */
export function tellOfLearning(host: AgentProvider, settings: Settings, workspace: string, isDryRun: boolean): void {
  const { program } = HEADLESS_HOSTS[host];
  warn(printable(`Background learning ${isDryRun ? "would be" : "is"} on. ${learningTerms(host, settings)} --no-learn turns it off.`));
  if (!findProgram(program, workspace))
    warn(`warning: \`${program}\` is not on PATH outside this workspace, so nothing is learnt until it is.`);
}

export async function offerLearning(host: AgentProvider, settings: Settings, workspace: string): Promise<void> {
  if (!process.stdin.isTTY || !process.stderr.isTTY || !shouldOfferLearning(host, settings, workspace)) return;
  warn(printable(`\n${learningTerms(host, settings)}`));
  const isYes = await saysYes(`Learn lessons with ${hostNamed(host).title}?`);
  if (isYes === undefined) return;
  if (isYes) await chooseLearning(host);
  else noteLearningAsked();
  warn(`Background learning is ${isYes ? "on" : "off"}. \`memory setup ${host} ${isYes ? "--no-learn" : "--learn"}\` changes that.`);
}
