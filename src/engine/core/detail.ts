import type { Hit } from "./api";
import type { Settings } from "./settings";

/** Detail falls with rank: the first few in full, the next as snippets, the rest as references. */
export function detailAt(rank: number, settings: Settings): Pick<Hit, "full" | "detail"> {
  const full = rank < settings["retrieval.maxFullDocs"];
  return {
    full,
    detail: full ? "full" : rank < settings["retrieval.maxFullDocs"] + settings["retrieval.maxSnippets"] ? "snippet" : "reference",
  };
}
