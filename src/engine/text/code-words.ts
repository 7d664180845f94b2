import { withoutFences } from "../../platform/markdown";

const HUMP = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})/gu;
const WORD = /[\p{L}\p{N}\p{M}]+/gu;

/** Code as a model of prose reads it best: `def readFile(path_name):` gives "def read File path name". */
export function codeWords(code: string): string {
  return withoutFences(code).replace(HUMP, " ").match(WORD)?.join(" ") ?? "";
}
