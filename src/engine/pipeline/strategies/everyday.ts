import type { Strategies } from "../stages";
import { crossEncoder } from "./post-retrieval/cross-encoder";
import { duplicates } from "./post-retrieval/duplicates";
import { echoes } from "./post-retrieval/echoes";
import { exact } from "./post-retrieval/exact";
import { neighbours } from "./post-retrieval/neighbours";
import { periodBoost } from "./post-retrieval/period-boost";
import { proximity } from "./post-retrieval/proximity";
import { repeats } from "./post-retrieval/repeats";
import { speaker } from "./post-retrieval/speaker";
import { substance } from "./post-retrieval/substance";
import { topK } from "./post-retrieval/top-k";
import { translation } from "./post-retrieval/translation";
import { turns } from "./post-retrieval/turns";
import { commands } from "./pre-insert/commands";
import { metadata } from "./pre-insert/metadata";
import { embedding } from "./pre-retrieval/embedding";
import { period } from "./pre-retrieval/period";

/** Those that `default` uses. They are listed apart, so that it loads no others. */
export const EVERYDAY: Strategies = {
  "pre-insert": { "extract.metadata": metadata, "extract.commands": commands },
  "post-insert": {},
  "pre-retrieval": { embedding, "optimize.period": period },
  "post-retrieval": {
    "rerank.translation": translation,
    "rerank.proximity": proximity,
    "merge.neighbours": neighbours,
    "rerank.turns": turns,
    "rerank.speaker": speaker,
    "rerank.period": periodBoost,
    "rerank.substance": substance,
    "rerank.exact": exact,
    "rerank.echoes": echoes,
    "filter.duplicates": duplicates,
    "filter.repeats": repeats,
    "rerank.cross_encoder": crossEncoder,
    "filter.top_k": topK,
  },
};
