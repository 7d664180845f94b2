import type { Context } from "../../api/archive";
import type { MemoryRoot } from "../roots/memory-root";
import type { CitedPlace } from "./reply-parts";

/** One numbered quotation for the model. */
export interface ChatPassage extends CitedPlace {
  id: string;
  text: string;
  /** It is in every context, and nothing ties it to this question. */
  background?: true;
}

/** The context must have been asked for `withQuotes`. */
export function passagesIn(root: MemoryRoot, { sources }: Context, matchedIds: ReadonlySet<string>): ChatPassage[] {
  return sources.map(({ id, path, startLine, endLine, section, text = "" }) => {
    const isBackground = (section === "pinned" || section === "rules") && !matchedIds.has(id);
    return { root, id, path, startLine, endLine, text, ...(isBackground && { background: true }) };
  });
}

/** Background goes last, to be cut first. A folder that has nothing else is left out, since that is no answer. */
export function answering(byRoot: ChatPassage[][]): ChatPassage[] {
  const all = byRoot.filter((passages) => passages.some(({ background }) => !background)).flat();
  return [...all.filter(({ background }) => !background), ...all.filter(({ background }) => background)];
}

/** Several searches' passages, each once, with the background still last. */
export function together(bySearch: ChatPassage[][]): ChatPassage[] {
  const all = answering(bySearch);
  return all.filter(({ root, id }, at) => all.findIndex((each) => each.root === root && each.id === id) === at);
}
