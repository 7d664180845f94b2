import { search } from "./answer";
import type { Trial, TrialRequest } from "./core/api";
import type { Parts } from "./parts";

const WORK_MS = 1500;

export async function tryProfile({ profile: name, ...request }: TrialRequest, parts: Parts, background: boolean): Promise<Trial> {
  const { profiles, meaning, upkeep } = parts;
  await profiles.refresh();
  const profile = await profiles.named(name);
  await upkeep.catchUp();
  if (!background) await meaning.complete({ persist: upkeep.mayWrite, budgetMs: WORK_MS });
  if (upkeep.built) await profiles.advance(profile, WORK_MS);
  const holdings = await profiles.holdings(profile);
  const about = { profile: profile.name, structure: profile.structure, holdings };
  if (holdings && (holdings.pending > 0 || !upkeep.built)) return { ...about, waiting: meaning.report().reason };
  return { ...about, result: await search({ ...request, explain: true, assumeCurrent: true }, parts, background, profile) };
}
