import { existsSync } from "node:fs";
import { posix } from "node:path";
import { causeOf, type Warning } from "../../platform/errors";
import { plainName } from "../../platform/strings";
import { placeOfInsight } from "../../workspace/memory-folder";
import type { Layout } from "../store/layout";
import { readYamlFile } from "../store/yaml-file";

/** Names are relative to the memory folder, in lower case. They are only ever compared with files that the index has read. */
export interface Rules {
  alwaysLoad: string[];
  searchIn?: string[];
  topK?: number;
  crossReference: boolean;
}

const DEFAULTS: Rules = {
  alwaysLoad: [placeOfInsight("findings"), placeOfInsight("uncertainties")],
  crossReference: true,
};

export function readRules(layout: Layout): { rules: Rules; warnings: Warning[] } {
  const file = layout.rulesFiles.find(existsSync);
  if (!file) return { rules: DEFAULTS, warnings: [] };
  const problems: string[] = [];
  let rules = DEFAULTS;
  try {
    rules = rulesFrom(readYamlFile(layout, file, { merge: true }), layout.folder, problems);
  } catch (error) {
    const defaults = `load ${DEFAULTS.alwaysLoad.join(" and ")}, and search everywhere`;
    problems.push(`Its rules are ignored: ${causeOf(error).replace(/[:.]$/, "")}. The defaults apply: ${defaults}.`);
  }
  return { rules, warnings: problems.map((message) => ({ path: layout.pathOf(file), message })) };
}

function rulesFrom(data: unknown, folder: string, problems: string[]): Rules {
  const top = mapping(data, "the file");
  if (!("retrievaltriggers" in top) && Object.keys(top).length > 0) throw new Error("it has no retrieval_triggers");
  const triggers = mapping(top.retrievaltriggers, "retrieval_triggers");
  const start = mapping(triggers.ontaskstart, "on_task_start");
  const search = mapping(start.semanticsearch, "semantic_search");
  const names = (value: unknown, key: string): string[] | undefined => {
    if (value === undefined || value === null) return undefined;
    return [value].flat().flatMap((item) => {
      if (typeof item !== "string") throw new Error(`${key} must be a list of paths`);
      const name = posix.normalize(item.trim().replaceAll("\\", "/")).toLowerCase();
      if (!/^(\/|~|[a-z]:|\.\.(\/|$))/.test(name))
        return [`${name}/`.replace(`${folder.toLowerCase()}/`, (all, at) => (at ? all : "")).replace(/(^\.)?(\/\*{0,2})+$/, "")];
      problems.push(`${key} names "${item.slice(0, 80)}", which is outside the memory folder, so it is left out.`);
      return [];
    });
  };
  const topK = search.topk ?? undefined;
  if (topK !== undefined && !/^\d+$/.test(JSON.stringify(topK).replaceAll('"', ""))) throw new Error("top_k must be a whole number");
  const crossing = triggers.crossreference;
  const when = typeof crossing === "object" ? mapping(crossing, "cross_reference").when : crossing;
  return {
    alwaysLoad: names(start.alwaysload, "always_load") ?? DEFAULTS.alwaysLoad,
    searchIn: names(search.searchin, "search_in"),
    topK: topK === undefined ? undefined : Number(topK),
    crossReference: !/^"?(false|no|off|never)"?$/i.test(JSON.stringify(when ?? true)),
  };
}

/** By the plain names of its keys. People also write a mapping as a list of one-key items. */
function mapping(value: unknown, name: string): Record<string, unknown> {
  const parts = [value ?? {}].flat() as unknown[];
  if (parts.some((part) => typeof part !== "object")) throw new Error(`${name} must hold keys and values`);
  return Object.fromEntries(
    parts.flatMap((part) => Object.entries(part ?? {}).map(([key, each]): [string, unknown] => [plainName(key), each])),
  );
}
