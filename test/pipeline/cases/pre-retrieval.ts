import { expect } from "vitest";
import { byRules, UNCHANGED } from "../check";

const IN_TIERS = ["short", "mid", "long"].map((tier) => ({ text: "The pool size.", item: { hints: { tier } } }));
const routed = (name, query, [short, mid, long], more = {}) => ({ name, query, structure: "hierarchical", gives: { hints: { tierWeights: { short, mid, long } } }, ...more });
const parts = (...texts) => ({ subQueries: texts.map((text) => ({ text })) });
const BY_KEYWORD = { options: { by: "keyword" }, form: "neither" };

export const PRE_RETRIEVAL = {
  embedding: [
    { name: "lets meaning find what words do not", vectors: true, notes: ["A car.", "Soil."], query: "automobile", gives: { isEmbedded: true, hits: expect.toSatisfy(([top]) => top === 0) } },
    { name: "embeds sub-queries", vectors: true, with: { "pre-retrieval": ["enhancement.decompose"] }, query: "cars and soil", gives: { subQueries: [{ embedding: {} }, { embedding: {} }] } },
    { name: "does nothing without a model", query: "automobile", gives: UNCHANGED },
  ],

  "optimize.period": [
    { name: "finds a day", query: "what did we do yesterday", gives: { period: { since: new Date(2026, 5, 16).getTime(), alone: true } } },
    { name: "finds one in Chinese, beside a subject", query: "昨天的缓存问题", gives: { period: { since: new Date(2026, 5, 16).getTime(), alone: false } } },
    { name: "finds one between short quotations", query: "what changed in `x` yesterday in `a.ts`", gives: { period: { since: new Date(2026, 5, 16).getTime(), alone: false } } },
    { name: "finds a year", query: "what did we decide in 2024?", gives: { period: { since: new Date(2024, 0, 1).getTime(), until: new Date(2025, 0, 1).getTime() - 1, alone: false } } },
    ...["it times out in 2000 ms", "support ends in 2031"].map((query) => ({ name: `finds no year in "${query}"`, query, gives: UNCHANGED })),
    { name: "leaves a day that is a name", query: "Black Friday traffic", gives: UNCHANGED },
  ],

  validate: [
    { name: "skips a pleasantry", notes: ["Good morning all."], query: "Good morning!", gives: { skipped: "it is only a pleasantry", hits: [] } },
    { name: "skips a sum", query: "what is 12 * 7?", gives: { skipped: "it is only a sum" } },
    { name: "skips what names nothing", query: "can you tell me something?", gives: { skipped: "it names nothing to look for" } },
    ...["hi, what is the pool size?", "2026-06-16", "缓存"].map((query) => ({ name: `lets "${query}" through`, query, gives: UNCHANGED })),
  ],

  "optimize.keyword_extract": [
    { name: "searches with the telling words alone", notes: ["The gateway.", "Please tell them."], query: "please tell me about the gateway", gives: { keywords: ["gateway"], hits: [0] } },
    { name: "finds Chinese by its words", notes: ["订单服务很慢", "天气很好"], query: "订单为什么慢", gives: { hits: [0] } },
    { name: "may choose the indexes", options: { indexes: ["text"] }, query: "gateway", gives: { hints: { indexes: ["text"] } } },
    { name: "leaves a query that has none", query: "what is it?", gives: UNCHANGED },
  ],

  "optimize.expand": [
    ...byRules("words", { "the query's own word": ["k8s"], "stop words": ["the", "of"] }, { name: "adds synonyms", notes: ["Kubernetes is down."], query: "k8s", gives: { related: { words: ["kubernetes"] }, hits: [0] } }),
    { name: "takes the model's words, which count for less", notes: ["A sofa.", "A couch."], query: "sofa", reply: { words: ["couch", "sofa"] }, gives: { related: { words: ["couch"] }, hits: [0, 1] } },
    { name: "leaves a query that it has no words for", query: "tomatoes", gives: UNCHANGED },
  ],

  "optimize.rewrite": [
    ...byRules(
      "statement",
      { "another subject": "penguins in Antarctica", "without the identifier": "the pool size in node 20", "another number": "pool_size in node 22" },
      { name: "takes the frame off a question", query: "Hey, can you remind me what is pool_size in node 20?", gives: { text: "pool_size in node 20" } },
    ),
    { name: "takes the model's statement", query: "why is the gateway slow?", reply: { statement: "The gateway is slow because" }, gives: { text: "The gateway is slow because" } },
    { name: "embeds the new words", vectors: true, with: { "pre-retrieval": ["embedding"] }, notes: ["A car.", "Remind me."], query: "remind me of automobile", gives: { hits: expect.toSatisfy(([top]) => top === 0) } },
    { name: "reads Chinese", query: "请问缓存多大呢？", gives: { text: "缓存多大" } },
    { name: "leaves a statement", query: "pool size", gives: UNCHANGED },
  ],

  "enhancement.decompose": [
    ...byRules("questions", { "not in the source": ["Who was Napoleon?", "Where is Elba?"] }, { name: "splits a compound question", query: "Who owns billing and where are the backups?", gives: parts("Who owns billing", "where are the backups") }),
    { name: "takes the model's questions", query: "Alice's and Bob's teams", reply: { questions: ["Alice's team", "Bob's team"] }, gives: parts("Alice's team", "Bob's team") },
    { name: "stops at max_sub_queries", options: { max_sub_queries: 2 }, query: "cache; queue; pool", gives: parts("cache", "queue") },
    {
      name: "gives each part's best hit a top place",
      notes: ["Billing gateway retries.", "Billing gateway retries are slow.", "The backups run nightly on the old host."],
      query: "billing gateway retries and backups",
      gives: { hits: [2, 0, 1] },
    },
    { name: "leaves a simple question", query: "Who owns billing?", gives: UNCHANGED },
  ],

  "enhancement.route": [
    ...byRules("intent", { "another word": "urgent" }, routed("sends what is recent to the short term", "the latest pool size", [1, 0.3, 0.3])),
    routed("sends what is historical to the long term", "the pool size originally", [0.3, 0.3, 1]),
    routed("sends what is personal to both later tiers", "my favourite editor", [0.3, 1, 1]),
    routed("takes the model's intent", "the latest pool size", [0.3, 0.3, 1], { reply: { intent: "historical" } }),
    routed("asks every tier for what is factual", "pool size", [1, 1, 1], { options: { default_route: ["short"] }, reply: { intent: "factual" } }),
    routed("goes by keyword", "pool size last week", [0.3, 1, 0.3], BY_KEYWORD),
    routed("goes by the user's own keywords", "旧的缓存", [0.3, 0.3, 1], { options: { by: "keyword", keyword_rules: { long: ["旧的"] } } }),
    routed("passes over a keyword with no letters", "pool size", [1, 1, 1], { options: { by: "keyword", keyword_rules: { long: ["?"] } } }),
    routed("finds no keyword inside a word", "hallways", [1, 1, 1], BY_KEYWORD),
    { ...routed("shuts other tiers out", "pool size", []), options: { default_route: ["mid"], other_tiers_weight: 0 }, notes: IN_TIERS, gives: { hits: [1] } },
  ],

  "enhancement.multi_embed": [
    ...[[[0.6, 0.4], [0, 1]], [[0.4, 0.6], [1, 0]]].map(([weights, hits]) => ({
      name: `weights two models ${weights.join(" to ")}`,
      structure: "vector",
      vectors: true,
      options: { weights },
      notes: ["A car.", "A banana.", "Soil.", "Lunch."],
      query: "automobile",
      gives: { hits },
    })),
    { name: "does nothing without a model", query: "automobile", gives: UNCHANGED },
  ],
};
