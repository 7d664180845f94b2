import { agentModels } from "../../agents/headless/agent-models";
import { join } from "node:path";
import type { Memory } from "../../api/memory";
import type { ProfileList } from "../../api/profiles";
import { DEFAULT_PROFILE } from "../../api/settings";
import type { Status } from "../../api/status";
import { MemoryError, type Warning } from "../../platform/errors";
import { distinct } from "../../platform/grouping";
import type { CommandRun } from "../command-run";
import { askAndScore } from "./ask";
import { sum } from "./figures";
import { reportOf, benchWarningsOf, type BenchReport, type BenchRun } from "./report";
import { Scratch, type ScratchOptions } from "./scratch";
import type { Suite } from "./suite";

export interface BenchOptions {
  chat?: boolean;
  now?: string;
}

const CHECKPOINTS = 4;
const NO_MODEL = "The embedding model could not be used, so the profiles ran without it. `memory index` says why.";

export async function runBench(suites: Suite[], session: CommandRun, { chat = false, now }: BenchOptions): Promise<BenchReport> {
  // The engine would refuse a list as a profile's name.
  const own = await session.open(session.profile === undefined ? {} : { flags: { profile: DEFAULT_PROFILE } });
  const { profiles, warnings } = chosenProfiles(await own.profiles(), session.profile);
  const { embeddingModel } = await own.settings();
  const options: ScratchOptions = {
    ...{ runtimeDir: session.runtimeDir, now, flags: { embeddingModel } },
    chat: chat ? { payer: await payerOf(own), agent: agentModels(session) } : undefined,
    onProgress: (progress) => session.progress.show(progress),
  };

  const runs = profiles.map((): BenchRun[] => []);
  const models = new Set<string>();
  const questions = { done: 0, total: profiles.length * sum(suites.map(({ queries }) => queries.length)) };
  for (const suite of suites) {
    const scratch = new Scratch(suite.files, options);
    try {
      const { model, entries } = await scratch.embed();
      if (model) models.add(model);
      else if (embeddingModel !== "none" && entries > 0) warnings.push({ path: "settings", message: NO_MODEL });
      for (const [at, { name, path }] of profiles.entries()) {
        const onProgress = (share: number): void =>
          session.progress.show({ phase: "organising", done: Math.floor((at + share) * entries), total: profiles.length * entries });
        const request = { name, file: path && join(session.workspace, path), steps: CHECKPOINTS, onProgress };
        await scratch.withProfile(request, async ({ memory, ...built }) => {
          const run: BenchRun = { ...built, status: await memory.status(), asked: [] };
          for (const question of suite.queries) {
            run.asked.push(await askAndScore(question, name, memory, chat));
            session.progress.show({ ...questions, phase: "asking", done: ++questions.done });
          }
          runs[at].push(run);
        });
      }
    } finally {
      scratch.remove();
    }
  }
  const troubles = [...warnings, ...profiles.flatMap(({ name }, at) => benchWarningsOf(name, runs[at]))];
  return {
    workspaces: suites.length,
    models: [...models],
    chat: chat ? (await own.status()).chat : undefined,
    profiles: profiles.map(({ name }, at) => reportOf(name, runs[at])),
    warnings: distinct(troubles, (warning) => JSON.stringify(warning)),
  };
}

/** The user's own memory, where `memory status` shows what was spent. A model that cannot be asked is refused before any work. */
async function payerOf(own: Memory): Promise<Pick<Status, "workspace" | "folder">> {
  const { workspace, folder, chat } = await own.status();
  if (!chat) throw new MemoryError("usage", "--chat needs a chat model. Set memory.llm.provider, memory.llm.baseUrl and memory.llm.model.");
  if (chat.problem && !chat.pausedFor) throw new MemoryError("model", `The chat model cannot be used. ${chat.problem}`);
  return { workspace, folder };
}

/** The flag is `all`, or names with commas between them. Without it, the profile in force. */
function chosenProfiles(list: ProfileList, flag: string | undefined): Pick<ProfileList, "profiles"> & { warnings: Warning[] } {
  if (flag === undefined) return { profiles: list.profiles.filter(({ active }) => active), warnings: [] };
  const names = [...new Set(flag.split(",").map((name) => name.trim().toLowerCase()))];
  return names.includes("all") ? list : { profiles: names.map((name) => named(name, list)), warnings: [] };
}

function named(name: string, { profiles, warnings }: ProfileList): ProfileList["profiles"][number] {
  const profile = profiles.find((each) => each.name === name);
  if (profile) return profile;
  const fault = warnings.find((each) => each.name === name);
  if (fault) throw new MemoryError("usage", `${fault.path}: ${fault.message}`);
  const choices = profiles.map((each) => each.name).join(", ");
  throw new MemoryError("usage", `Unknown profile: "${name.slice(0, 60)}". The choices are all, ${choices}.`);
}
