import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { CONFIG_FILES, TOKENIZER } from "../source-files";

export function loadTokenizer(directory: string): Tokenizer {
  const read = (name: string): object => JSON.parse(readFileSync(join(directory, name), "utf8")) as object;
  return new Tokenizer(read(TOKENIZER), read(CONFIG_FILES.tokenizer));
}
