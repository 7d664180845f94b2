import type { Strategies } from "../stages";
import { echoes } from "./post-retrieval/echoes";
import { exact } from "./post-retrieval/exact";
import { neighbours } from "./post-retrieval/neighbours";
import { periodBoost } from "./post-retrieval/period-boost";
import { repeats } from "./post-retrieval/repeats";
import { substance } from "./post-retrieval/substance";
import { topK } from "./post-retrieval/top-k";
import { turns } from "./post-retrieval/turns";
import { metadata } from "./pre-insert/metadata";
import { embedding } from "./pre-retrieval/embedding";
import { period } from "./pre-retrieval/period";

/** Those that `default` uses. They are listed apart, so that it loads no others. */
export const EVERYDAY: Strategies = {
  "pre-insert": { "extract.metadata": metadata },
  "post-insert": {},
  "pre-retrieval": { embedding, "optimize.period": period },
  "post-retrieval": {
    "merge.neighbours": neighbours,
    "rerank.turns": turns,
    "rerank.period": periodBoost,
    "rerank.substance": substance,
    "rerank.exact": exact,
    "rerank.echoes": echoes,
    "filter.repeats": repeats,
    "filter.top_k": topK,
  },
};
