import { expect } from "vitest";
import { byRules, UNCHANGED } from "../check";
import { ran, said } from "../rig";

const POOL = "The connection pool holds twenty database connections. Idle database connections leave the connection pool after a minute.";
const GARDEN = "Tomato seedlings want warm soil and daily water. Warm soil helps tomato seedlings grow strong roots.";
const LONG = `Hello all. ${POOL} Lunch was nice.`;
const MESSAGE = said("User message", "```text\nWe moved the Billing API to Postgres. I can't use MySQL.\n```");
const COMMAND = ran("npm test", "FAIL src/pool.test.ts\nError: connect ECONNREFUSED");

const texts = (...all) => all.map((text) => ({ text }));
const between = (least, most) => expect.toSatisfy((value) => value >= least && value <= most);
const facts = (name, note, ...triples) => ({ name, note, gives: [{ triples: triples.map((each) => each.split(" | ")) }] });

export const PRE_INSERT = {
  "extract.commands": [
    ...[
      ["rm -rf build", "remove delete recursively force"],
      ["sudo /usr/bin/du -sh . | sort -n", "disk usage size total human readable order numerically"],
      ['timeout 5 bash -c "du -sh"', "disk usage size total human readable"],
      ["LANG=C xargs -n 1 wc -l", "count number lines"],
      ["find src -type l -exec cp {} out \\;", "search files directory folder symbolic links copy"],
      ['echo "$(git stash)"', "print shelve changes"],
      ["npm run rm 'a | kill'", undefined],
    ].map(([command, keys]) => ({ name: `puts ${command} in words`, note: `\`\`\`sh\n${command}\n\`\`\`\n\nExit 0`, gives: [expect.toSatisfy((item) => item.keys === keys)] })),
    { name: "leaves prose and output", note: "Sort it out.\n\n```text\nkill failed\n```", gives: UNCHANGED },
  ],

  "extract.metadata": [
    {
      name: "adds tags, files, kind, name and day",
      note: { text: "Cents.", path: "memory/knowledge_base/conventions/money-rules.md", tags: ["billing"], files: ["src/pay.ts"] },
      gives: [{ keys: "billing src/pay.ts conventions money rules 2026-06-17 June" }],
    },
    { name: "gives an undated note no day", note: { text: "Cents.", path: "memory/money.md", undated: true }, gives: [{ keys: "money" }] },
  ],

  "transform.chunking": [
    { name: "cuts overlapping windows", options: { words: 5, overlap: 2 }, note: "a b c d e f g h i", gives: texts("a b c d e", "d e f g h", "g h i") },
    { name: "counts Chinese by character", options: { words: 5, overlap: 1 }, note: "订单服务依赖支付", gives: texts("订单服务依", "依赖支付") },
    {
      name: "keeps later windows findable by the heading",
      options: { words: 5, overlap: 0 },
      note: { title: "Pool", text: "a b c d e f" },
      gives: [{ text: "Pool\na b c d" }, { text: "e f", keys: "Pool" }],
    },
    { name: "leaves what fits one window", options: { words: 5, overlap: 2 }, note: "a b c d e", gives: UNCHANGED },
  ],

  "transform.segment": [
    { name: "cuts where the topic shifts", options: { min_terms: 6 }, note: `${POOL} ${GARDEN}`, gives: texts(POOL, GARDEN) },
    {
      name: "makes no segment of the heading",
      options: { min_terms: 3 },
      note: { title: "6. Notes about several unrelated matters", text: `${POOL} ${GARDEN}` },
      gives: texts(POOL, GARDEN),
    },
    { name: "does not cut at a wrapped line", options: { min_terms: 3 }, note: "Tomato seedlings want warm soil while\nidle database connections leave the pool.", gives: UNCHANGED },
    { name: "leaves one topic whole", options: { min_terms: 3 }, note: POOL, gives: UNCHANGED },
  ],

  "transform.summarize": [
    ...byRules(
      "summary",
      { "not in the source": "Penguins migrate across Antarctica.", "another number": "The connection pool holds 50 database connections." },
      {
        name: "keeps the sentence that says most, under the heading",
        options: { max_characters: 70 },
        note: { title: "Database > Pool", text: LONG },
        gives: texts("Pool\nIdle database connections leave the connection pool after a minute."),
      },
    ),
    { name: "takes the model's summary", options: { max_characters: 70 }, note: LONG, reply: { summary: "The pool holds 20 connections." }, gives: texts("The pool holds 20 connections.") },
    {
      name: "keeps a wrapped sentence whole",
      options: { max_characters: 100 },
      note: "Lunch was nice, if late. The connection pool of the billing service holds all connections to\nPostgres and to its replica.",
      gives: texts("The connection pool of the billing service holds all connections to\nPostgres and to its replica."),
    },
    { name: "leaves a short text, and asks nothing", note: POOL, reply: { summary: "The pool." }, form: "neither", gives: UNCHANGED },
  ],

  "extract.keyword": [
    {
      name: "puts identifiers first, then words that recur",
      options: { max_keywords: 2 },
      note: "Thanks! The cache is slow, e.g. when max_age is low and the cache is cold. See https://example.com/docs.",
      gives: [{ keywords: ["max_age", "cache"], keys: "max_age cache" }],
    },
    { name: "takes Chinese words, not pairs of characters", note: "订单服务依赖支付", gives: [{ keywords: ["订单", "服务", "依赖", "支付"] }] },
    { name: "finds none in small talk", note: "Oh wow, thanks!", gives: [{ keywords: [] }] },
  ],

  "extract.entity": [
    ...byRules(
      "entities",
      { "not in the source": ["Napoleon"], "part of a word": ["Red"] },
      { name: "finds names, paths and symbols", note: "Caroline moved the Redis cache to src/cache.ts and wrote flushAll.", gives: [{ entities: ["Caroline", "Redis", "src/cache.ts", "flushAll"] }] },
    ),
    { name: "keeps those of the model's names that the text has", note: "we run redis in docker", reply: { entities: ["redis", "Kafka", 7] }, gives: [{ entities: ["redis"], keys: "redis" }] },
    { name: "reads a reply in a fence", note: "we run redis", reply: 'Here:\n```json\n{"entities": ["redis"]}\n```', gives: [{ entities: ["redis"] }] },
    { name: "reads a recorded message inside its fence", note: MESSAGE, gives: [{ entities: ["Billing API", "Postgres", "MySQL"] }] },
    { name: "takes the code of a command, not its whole output", note: COMMAND, gives: [{ entities: ["npm test", "src/pool.test.ts"] }] },
    { name: "adds the speaker and the note's files", note: said("Melanie", "I paint.", { files: ["a.ts"] }), gives: [{ entities: ["a.ts", "Melanie"] }] },
    { name: "finds names in Chinese", note: "我们读了《设计模式》，然后把缓存换成了 Redis。", gives: [{ entities: ["设计模式", "Redis"] }] },
    { name: "takes no heading, label, date or address for a name", note: { title: "Record Decisions > Status", text: "Date: 2017-06-30\n\nSee https://example.com/a, e.g. today." }, gives: [{ entities: [] }] },
  ],

  "extract.noun": [
    { name: "finds noun phrases", note: "The payment gateway needs long-term backups.", gives: [{ keywords: ["payment gateway", "long-term backups"] }] },
    { name: "passes over code blocks, numbers and empty nouns", note: "Thanks a lot for 12.\n\n```\nthe broken widget\n```", gives: [{ keywords: [] }] },
  ],

  "extract.triple": [
    ...byRules(
      "triples",
      {
        "not in the source": [["Napoleon", "invaded", "Russia"]],
        "half invented": [["billing service", "uses", "Kafka"]],
        "a pair": [["billing service", "Redis"]],
        "without a relation": [["billing service", " ", "Redis"]],
      },
      facts("finds subject, relation and object", "The billing service uses Redis.", "billing service | uses | Redis"),
    ),
    { ...facts("takes the model's sound facts", "Redis, for billing.", "billing | runs on | Redis"), reply: { triples: [["billing", "runs on", "Redis"], ["a"]] } },
    facts("keeps negations", "The gateway doesn't use Redis. We never deploy on Fridays.", "gateway | does not use | Redis", "team | never deploy on | Fridays"),
    facts("gives each of a list its fact", "Starlight supports Markdown, Markdoc and MDX.", "Starlight | supports | Markdown", "Starlight | supports | Markdoc", "Starlight | supports | MDX"),
    facts("takes 'it' for the last subject", "The gateway calls Stripe. It needs a token.", "gateway | calls | Stripe", "gateway | needs | token"),
    facts("names the speaker of a recorded message", MESSAGE, "User | moved | Billing API", "Billing API | to | Postgres", "User | can not use | MySQL"),
    facts("reads Chinese, with its negations", "订单服务依赖支付网关，但是缓存没有使用内存。", "订单服务 | 依赖 | 支付网关", "缓存 | 没有使用 | 内存"),
    facts("finds none in a question", "Does the gateway use Redis?"),
    facts("finds none in a command", COMMAND),
    { name: "indexes only the facts", options: { only: true }, note: "Oh wow! The gateway calls Stripe.", gives: texts("gateway calls Stripe.") },
  ],

  "score.importance": [
    ...byRules(
      "importance",
      { "over the scale": 11, "under the scale": 0, "a number in quotes": "9" },
      { name: "rates small talk low", note: said("Melanie", "Cool, see you later!"), gives: [{ importance: between(0, 0.2) }] },
    ),
    { name: "takes the model's rating", note: "Lunch.", reply: { importance: 8 }, gives: [{ importance: 0.8, hints: { tier: "long", priority: 0.8 } }] },
    { name: "asks for the long term for a decision", note: "We decided that refunds over 500 euros must have a second approval.", gives: [{ importance: between(0.75, 0.94), hints: { tier: "long" } }] },
    { name: "keeps nothing for good on the model's word", note: "Lunch.", reply: { importance: 10 }, gives: [{ importance: 0.9 }] },
    { name: "counts a repeated cue once", note: "Important, important, important.", gives: [{ importance: between(0.4, 0.6) }] },
    { name: "keeps what is pinned", note: "- Cents. <!-- pinned -->", gives: [{ importance: 1, hints: { force: true } }] },
  ],

  "score.heat": [
    { name: "scores a new subject by its size alone", notes: [GARDEN], note: POOL, gives: [{ heat: between(0.1, 0.2) }] },
    { name: "is hot for a subject visited lately", notes: [POOL, POOL], note: POOL, gives: [{ heat: between(1, 1.1) }] },
    { name: "is cooler for one visited long ago", notes: [{ text: POOL, age: 300 }], note: POOL, gives: [{ heat: between(0.3, 0.4) }] },
  ],
};
