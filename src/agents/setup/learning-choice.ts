import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isAgentProvider, type AgentProvider } from "../../api/chat-model";
import { mayOfferLearning } from "../../api/learning-text";
import type { Settings } from "../../api/settings";
import { OWNER_FILE, OWNER_FOLDER } from "../../platform/owner-only";
import { userConfigDir, userSettingsFile } from "../../platform/user-paths";
import { copyUserSettings, settingsOf } from "../../workspace/settings-json";
import { HEADLESS_HOSTS } from "../headless/agent-models";
import { findProgram } from "../find-program";
import { hostNamed } from "../hosts/all";

/** A no is kept apart from the settings, where the editor's copy of it would undo a later yes on the command line. */
const askedFile = (): string => join(userConfigDir(), "learning-asked");

/** The person is asked once, be it in the editor or on a terminal, and only about a program that is there. */
export function shouldOfferLearning(host: string, settings: Settings, workspace: string): host is AgentProvider {
  if (!isAgentProvider(host) || !mayOfferLearning(settings) || existsSync(askedFile())) return false;
  return findProgram(HEADLESS_HOSTS[host].program, workspace) !== undefined;
}

export function noteLearningAsked(): void {
  mkdirSync(userConfigDir(), OWNER_FOLDER);
  writeFileSync(askedFile(), "", OWNER_FILE);
}

/** What is sent, to whom, and the cap. */
export function learningTerms(host: AgentProvider, settings: Settings): string {
  const { title } = hostNamed(host);
  const { program } = HEADLESS_HOSTS[host];
  const model = settings["llm.model"] && `, for the model ${settings["llm.model"]}`;
  return [
    `After a session ends, Memory runs \`${program}\` in the background to write down the lessons that last.`,
    "It sends the recorded sessions of every agent, past ones too (prompts, replies, commands, errors and file names, shortened and with secrets masked),",
    `the lessons so far and the project's instructions to the service that your ${title} uses, on your account${model}.`,
    `The cap is ${settings["llm.dailyTokenLimit"].toLocaleString("en")} tokens a day in each workspace that you record.`,
  ].join(" ");
}

export async function chooseLearning(provider: AgentProvider | "none"): Promise<void> {
  await copyUserSettings(userSettingsFile(), { "llm.provider": provider }, []);
  noteLearningAsked();
}

/** What `setup` has chosen since the editor last copied its settings, unless the person has changed it in the editor too. */
export function providerToAdopt(inEditor: unknown, lastCopied: unknown): string | undefined {
  const file = userSettingsFile();
  const saved = existsSync(file) ? settingsOf(readFileSync(file))["llm.provider"] : undefined;
  const isFromSetup = saved === "none" || isAgentProvider(saved);
  return isFromSetup && saved !== (inEditor ?? "none") && inEditor === lastCopied ? saved : undefined;
}
