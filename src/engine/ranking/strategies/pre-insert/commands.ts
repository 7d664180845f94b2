import { openingBlockOf } from "../../../../platform/markdown";
import { commandWords } from "../../../shell/command-words";
import type { Strategy } from "../../stages";
import { withKeys } from "./each-item";

const SHELLS = ["sh", "bash", "zsh", "shell"];

/** People ask for a command by what it does, and `du -sh` has none of those words. */
export const commands: Strategy<"pre-insert"> = {
  defaults: {},
  run: (items) =>
    items.map((item) => {
      const block = openingBlockOf(item.entry.text);
      const words = block && SHELLS.includes(block.language) && commandWords(block.code);
      return withKeys(item, words ? [words] : []);
    }),
};
