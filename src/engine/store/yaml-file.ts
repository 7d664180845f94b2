import { readFileSync, statSync } from "node:fs";
import { formatBytes, LIMITS } from "../../api/limits";
import { decodeText, withLineFeeds } from "../../platform/decode-text";
import { parseYaml } from "../text/parse-yaml";
import { LEADS_OUT, type Layout } from "./layout";

/** A file of rules or a profile, which may have come with a clone. An error's message reads on from the file's name. */
export function readYamlFile(layout: Layout, file: string, options?: Parameters<typeof parseYaml>[1]): unknown {
  if (!layout.contains(file)) throw new Error(`it ${LEADS_OUT}`);
  const stats = statSync(file);
  if (!stats.isFile()) throw new Error("it is not a file");
  if (stats.size > LIMITS.frontMatterBytes) throw new Error(`it is over the limit of ${formatBytes(LIMITS.frontMatterBytes)}`);
  return parseYaml(withLineFeeds(decodeText(readFileSync(file))), options);
}
