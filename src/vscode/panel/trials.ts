import type { ProfileList } from "../../api/profiles";
import type { MemoryRoot } from "../roots/memory-root";
import { parseQuery } from "../search/query-filters";
import { searchRemarks } from "../search/search-remarks";
import { hitCard } from "./cards";
import type { ProfileChoice, TrialReport } from "./messages";

/** A faulty profile is listed too, so that its column can say what to mend. */
export function profileChoices({ profiles, warnings }: ProfileList): ProfileChoice[] {
  const faulty = warnings
    .filter(({ name }) => !profiles.some((profile) => profile.name === name))
    .map(({ name, path, message }) => ({ name, structure: "", description: "", active: false, path, fault: message }));
  return [...profiles, ...faulty];
}

export async function runTrial(root: MemoryRoot, profile: string, query: string): Promise<TrialReport> {
  const request = { profile, ...parseQuery(query) };
  const { holdings, result, waiting } = await root.memory.call("tryProfile", request);
  const about = { holdings, entries: root.status?.entries ?? 0 };
  if (!result) {
    const folder = root.path;
    const remarks: TrialReport["remarks"] = waiting ? [{ severity: "warning", text: waiting, folder, remedy: "status" }] : [];
    return { ...about, steps: holdings?.steps ?? [], remarks };
  }
  if (request.query.trim() === "") return { ...about, steps: holdings?.steps ?? [], cards: [], remarks: [] };
  return {
    ...about,
    steps: result.explain ?? [],
    cards: result.hits.map((hit) => hitCard(root, hit)),
    remarks: searchRemarks([{ root, result }]),
  };
}
