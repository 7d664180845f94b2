import { TIERS, type Tier } from "../../../index/item";
import { spacedWords } from "../../../text/spaced-words";
import { SHARE } from "../../options";
import { askFor, choiceIn } from "../../prompts";
import type { Ask, Strategy } from "../../stages";

const INTENTS = ["recent", "historical", "personal", "factual"] as const;
type Intent = (typeof INTENTS)[number];

const TIERS_OF: Record<Intent, Tier[]> = { recent: ["short"], historical: ["long"], personal: ["mid", "long"], factual: [...TIERS] };
const CUES: [Intent, RegExp][] = [
  ["recent", /\b(just|now|today|yesterday|latest|recent(ly)?|current(ly)?|this (morning|week))\b|刚才|今天|昨天|最近/i],
  ["historical", /\b(original(ly)?|at first|used to|history|(months|years) ago|last year|back (in|then|when))\b|以前|最初|去年/i],
  ["personal", /\b(my|mine|prefers?|favou?rite|likes?|habits?)\b|我的|喜欢|偏好/i],
];

const DEFAULTS = {
  by: "intent",
  keyword_rules: {
    short: ["today", "just now", "latest"],
    mid: ["last week", "last month"],
    long: ["originally", "always", "last year"],
  } as Record<string, string[]>,
  default_route: [...TIERS] as string[],
  other_tiers_weight: 0.3,
};

/** Picks the tiers to ask: those whose keyword rule the query meets, or those that suit its intent. */
export const route: Strategy<"pre-retrieval", typeof DEFAULTS> = {
  defaults: DEFAULTS,
  choices: { by: ["intent", "keyword"], keyword_rules: TIERS, default_route: TIERS },
  ranges: { other_tiers_weight: SHARE },
  needs: "tiers",
  async run(query, { ask }, options) {
    const text = spacedWords(query.text);
    const byRule = (): Tier[] => TIERS.filter((tier) => options.keyword_rules[tier]?.some((words) => text.includes(spacedWords(words))));
    const picked = options.by === "keyword" ? byRule() : await byIntent(query.text, ask);
    const tiers = picked.length > 0 ? picked : options.default_route;
    const weightOf = (tier: Tier): number => (tiers.includes(tier) ? 1 : options.other_tiers_weight);
    return { ...query, hints: { ...query.hints, tierWeights: { short: weightOf("short"), mid: weightOf("mid"), long: weightOf("long") } } };
  },
};

async function byIntent(search: string, ask: Ask): Promise<Tier[]> {
  const task = `Say what this search is after: something "recent", something "historical", something "personal" about the user, or something "factual".`;
  const question = { task, input: { search }, field: "intent", schema: { type: "string", enum: INTENTS }, maxTokens: 20 };
  const intent = (await askFor(ask, question, (given) => choiceIn(given, INTENTS))) ?? CUES.find(([, cue]) => cue.test(search))?.[0];
  return intent ? TIERS_OF[intent] : [];
}
