import type { Strategies } from "../stages";
import { EVERYDAY } from "./everyday";
import { crud } from "./post-insert/crud";
import { distillation } from "./post-insert/distillation";
import { forgetting } from "./post-insert/forgetting";
import { linkEvolution } from "./post-insert/link-evolution";
import { migrate } from "./post-insert/migrate";
import { augment } from "./post-retrieval/augment";
import { linkExpand } from "./post-retrieval/link-expand";
import { multiQuery } from "./post-retrieval/multi-query";
import { ppr } from "./post-retrieval/ppr";
import { reinforce } from "./post-retrieval/reinforce";
import { semantic } from "./post-retrieval/semantic";
import { threshold } from "./post-retrieval/threshold";
import { timeWeighted } from "./post-retrieval/time-weighted";
import { tokenBudget } from "./post-retrieval/token-budget";
import { weighted } from "./post-retrieval/weighted";
import { chunking } from "./pre-insert/chunking";
import { entity } from "./pre-insert/entity";
import { heat } from "./pre-insert/heat";
import { importance } from "./pre-insert/importance";
import { keyword } from "./pre-insert/keyword";
import { noun } from "./pre-insert/noun";
import { segment } from "./pre-insert/segment";
import { summarize } from "./pre-insert/summarize";
import { triple } from "./pre-insert/triple";
import { decompose } from "./pre-retrieval/decompose";
import { expand } from "./pre-retrieval/expand";
import { keywordExtract } from "./pre-retrieval/keyword-extract";
import { multiEmbed } from "./pre-retrieval/multi-embed";
import { rewrite } from "./pre-retrieval/rewrite";
import { route } from "./pre-retrieval/route";
import { validate } from "./pre-retrieval/validate";

export const STRATEGIES: Strategies = {
  "pre-insert": {
    ...EVERYDAY["pre-insert"],
    "transform.chunking": chunking,
    "transform.segment": segment,
    "transform.summarize": summarize,
    "extract.keyword": keyword,
    "extract.entity": entity,
    "extract.noun": noun,
    "extract.triple": triple,
    "score.importance": importance,
    "score.heat": heat,
  },
  "post-insert": {
    ...EVERYDAY["post-insert"],
    distillation,
    crud,
    link_evolution: linkEvolution,
    migrate,
    forgetting,
  },
  "pre-retrieval": {
    ...EVERYDAY["pre-retrieval"],
    validate,
    "optimize.keyword_extract": keywordExtract,
    "optimize.expand": expand,
    "optimize.rewrite": rewrite,
    "enhancement.decompose": decompose,
    "enhancement.route": route,
    "enhancement.multi_embed": multiEmbed,
  },
  "post-retrieval": {
    ...EVERYDAY["post-retrieval"],
    "rerank.semantic": semantic,
    "rerank.time_weighted": timeWeighted,
    "rerank.ppr": ppr,
    "rerank.weighted": weighted,
    "filter.token_budget": tokenBudget,
    "filter.threshold": threshold,
    "merge.link_expand": linkExpand,
    "merge.multi_query": multiQuery,
    augment,
    reinforce,
  },
};
