import { existsSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { causeOf, type Warning } from "../core/errors";
import { formatBytes, LIMITS } from "../core/limits";
import type { Layout } from "../store/layout";

/** Names are relative to the memory folder, in lower case. They are only ever compared with files that the index has read. */
export interface Rules {
  alwaysLoad: string[];
  searchIn?: string[];
  topK?: number;
  crossReference: boolean;
}

const DEFAULTS: Rules = { alwaysLoad: ["insights/key_findings.md", "insights/open_questions.md"], crossReference: true };

export async function readRules(layout: Layout): Promise<{ rules: Rules; warnings: Warning[] }> {
  const file = join(layout.memoryDir, ".meta", "retrieval_rules.yaml");
  if (!existsSync(file)) return { rules: DEFAULTS, warnings: [] };
  const problems: string[] = [];
  let rules = DEFAULTS;
  try {
    if (!layout.contains(file)) throw new Error("it is a link that leads out of the workspace");
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error("it is not a file");
    if (stats.size > LIMITS.frontMatterBytes) throw new Error(`it is over the limit of ${formatBytes(LIMITS.frontMatterBytes)}`);
    const [{ parseYaml }, { decodeText, splitLines }] = await Promise.all([import("../text/parse-yaml"), import("../core/decode-text")]);
    rules = rulesFrom(parseYaml(splitLines(decodeText(readFileSync(file))).join("\n"), { merge: true }), layout.folder, problems);
  } catch (error) {
    const defaults = `load ${DEFAULTS.alwaysLoad.join(" and ")}, and search everywhere`;
    problems.push(`Its rules are ignored: ${causeOf(error).replace(/[:.]$/, "")}. The defaults apply: ${defaults}.`);
  }
  return { rules, warnings: problems.map((message) => ({ path: layout.pathOf(file), message })) };
}

function rulesFrom(data: unknown, folder: string, problems: string[]): Rules {
  const top = mapping(data, "the file");
  if (!("retrieval_triggers" in top) && Object.keys(top).length > 0) throw new Error("it has no retrieval_triggers");
  const triggers = mapping(top.retrieval_triggers, "retrieval_triggers");
  const start = mapping(triggers.on_task_start, "on_task_start");
  const search = mapping(start.semantic_search, "semantic_search");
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
  const topK = search.top_k ?? undefined;
  if (topK !== undefined && !/^\d+$/.test(JSON.stringify(topK).replaceAll('"', ""))) throw new Error("top_k must be a whole number");
  const crossing = triggers.cross_reference;
  const when = crossing === false ? false : mapping(crossing === true ? {} : crossing, "cross_reference").when;
  return {
    alwaysLoad: names(start.always_load, "always_load") ?? DEFAULTS.alwaysLoad,
    searchIn: names(search.search_in, "search_in"),
    topK: topK === undefined ? undefined : Number(topK),
    crossReference: when !== false && when !== "never",
  };
}

/** People also write a mapping as a list of one-key items. */
function mapping(value: unknown, name: string): Record<string, unknown> {
  const parts = [value ?? {}].flat() as unknown[];
  if (parts.some((part) => typeof part !== "object")) throw new Error(`${name} must hold keys and values`);
  return Object.fromEntries(parts.flatMap((part) => Object.entries(part ?? {})));
}
