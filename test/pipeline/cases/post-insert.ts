import { expect } from "vitest";
import { byRules, UNCHANGED } from "../check";
import { ran, said } from "../rig";

const BACKUPS = "The nightly job copies the orders database to cold storage and checks every archive";
const LONG = Array.from({ length: 12 }, (_, at) => `${BACKUPS} of shelf ${"abcdefghijkl"[at].repeat(3)}.`).join(" ");
const edit = (line) => said("File edited", `\`src/pool.ts\`\n\n\`\`\`diff\n+${line}\n\`\`\``);

/** Alike to a cosine and to a careless chat model, and not the same. */
const NOT_THE_SAME = {
  "a number": [`${BACKUPS} within 30 minutes.`, `${BACKUPS} within 45 minutes.`],
  "a number in words": [`${BACKUPS} three times.`, `${BACKUPS} five times.`],
  "the order of two numbers": [`${BACKUPS}, from port 80 to 443.`, `${BACKUPS}, from port 443 to 80.`],
  "a number far into the text": [`${LONG} It takes 30 minutes.`, `${LONG} It takes 45 minutes.`],
  "a name": [`${BACKUPS} with Restic.`, `${BACKUPS} with Borg.`],
  "a name that starts the sentence": [`Alice makes sure that ${BACKUPS.toLowerCase()}.`, `Bob makes sure that ${BACKUPS.toLowerCase()}.`],
  "a name in lower case": [`${BACKUPS}, and is installed with npm.`, `${BACKUPS}, and is installed with pnpm.`],
  "a sign": [`${BACKUPS} if its size < 5 GB.`, `${BACKUPS} if its size > 5 GB.`],
  "a currency": [`${BACKUPS} for $5.`, `${BACKUPS} for €5.`],
  "their code": ["up && ready", "up || ready"].map((code) => `${BACKUPS}:\n\n\`\`\`\nif (${code}) copy();\n\`\`\``),
  "a path": [`${BACKUPS} in data/old/new.`, `${BACKUPS} in data/new/old.`],
  "a negation": [`${BACKUPS}, and it is encrypted.`, `${BACKUPS}, and it is not encrypted.`],
  "which part is negated": [`${BACKUPS}. Logs are not encrypted. Dumps are compressed.`, `${BACKUPS}. Logs are encrypted. Dumps are not compressed.`],
  "an opposite": [`${BACKUPS}. Compression is enabled.`, `${BACKUPS}. Compression is disabled.`],
  "who does it to whom": ["The gateway calls the billing service.", "The billing service calls the gateway."],
  "a Chinese negation": ["订单服务在生产环境使用内存缓存保存会话", "订单服务在生产环境不使用内存缓存保存会话"],
  "their headings": [{ title: "Staging", text: `${BACKUPS}.` }, { title: "Production", text: `${BACKUPS}.` }],
  "their speakers": [said("Caroline", `${BACKUPS}.`), said("Melanie", `${BACKUPS}.`)],
  "their layers": [`${BACKUPS}.`, { text: `${BACKUPS}.`, layer: "digest" }],
  "a command's flag": [ran("git push origin main"), ran("git push -f origin main")],
  "a command's order": [ran("cp draft final"), ran("cp final draft")],
  "an edit's operator": [edit("if (size > limit) grow();"), edit("if (size < limit) grow();")],
};

function keptApart(reply, options = {}) {
  return Object.entries(NOT_THE_SAME).flatMap(([what, notes]) => {
    const each = { notes, options: { closeness: 0.1, ...options }, gives: { held: [[0], [1]] } };
    return [
      { ...each, name: `keeps apart two that differ in ${what}` },
      { ...each, name: `does so for ${what} whatever the models say`, vectors: true, reply, form: "neither" },
    ];
  });
}

const REWORDED = [`${BACKUPS} quietly.`, `${BACKUPS} carefully.`];
const SECONDS = ["The request timeout is 30 seconds.", "The request timeout is 60 seconds."];
const KEEPING = { contradicted: "keep" };
const naming = (text, ...entities) => ({ text, item: { entities } });
const aged = (...ages) => ages.map((age) => (typeof age === "number" ? { text: "A note.", age } : { text: "A note.", ...age }));
const tiered = (name, options, notes, gives, structure = {}) => ({ name, options, notes, gives, structure: { type: "hierarchical", ...structure } });

export const POST_INSERT = {
  distillation: [
    ...byRules(
      "merged",
      { "not in the source": "Penguins migrate across Antarctica.", "a number more": `${BACKUPS} 7 times.`, "a negation more": `${BACKUPS}, but not carefully.` },
      { name: "merges near neighbours, and keeps the words of both", notes: REWORDED, gives: { held: [[0, 1]], items: [{ text: `${REWORDED[1]} ${REWORDED[0]}` }] } },
    ),
    { name: "takes the model's merged text", notes: REWORDED, reply: { merged: `${BACKUPS}.` }, gives: { held: [[0, 1]], items: [{ text: `${BACKUPS}.` }] } },
    { name: "refuses a merged text that loses a name", notes: REWORDED.map((text) => `${text} Ask Alice.`), reply: { merged: `${BACKUPS}.` }, form: "rules", gives: { items: [{ text: expect.stringContaining("Alice") }] } },
    { name: "refuses a merged text that says almost nothing", notes: REWORDED, reply: { merged: "orders" }, form: "rules", gives: { items: [{ text: expect.stringContaining("archive") }] } },
    { name: "merges by meaning", vectors: true, notes: ["the physician sold a car", "the doctor sold an automobile"], gives: { held: [[0, 1]] } },
    { name: "keeps the highest importance", notes: [{ text: REWORDED[0], item: { importance: 0.9 } }, REWORDED[1]], gives: { items: [{ importance: 0.9 }] } },
    { name: "stops at max_entries", options: { max_entries: 2 }, notes: [BACKUPS, BACKUPS, BACKUPS], gives: { held: [[0, 1], [2]] } },
    { name: "leaves what is forced", notes: [{ text: BACKUPS, item: { hints: { force: true } } }, BACKUPS], gives: UNCHANGED },
    { name: "leaves unlike notes", notes: [BACKUPS, "Tomatoes want warm soil."], gives: UNCHANGED },
    {
      name: "sees the numbers that extracted facts leave out",
      with: { "pre-insert": [{ "extract.triple": { only: true } }] },
      notes: ["The gateway calls Stripe (30 s).", "The gateway calls Stripe (60 s)."],
      gives: { held: [[0], [1]] },
    },
    ...keptApart({ merged: BACKUPS }),
  ],

  crud: [
    { name: "refuses an update that shares few words", options: { closeness: 0.1 }, notes: [`${BACKUPS}.`, "The nightly job wakes the cats."], reply: { action: "update" }, form: "rules", gives: UNCHANGED },
    ...byRules("action", { "another word": "merge" }, { name: "updates an item with one that says more", notes: [`${BACKUPS}.`, `${BACKUPS}. It then sends a report.`], gives: { held: [[1]] } }),
    { name: "makes no change for a repeat", notes: [`${BACKUPS}.`, `${BACKUPS}!`], gives: { held: [[0]] } },
    { name: "adds one that has a word of its own", notes: REWORDED, form: "rules", gives: UNCHANGED },
    { name: "takes the model's update", notes: REWORDED, reply: { action: " Update" }, gives: { held: [[1]] } },
    { name: "takes the model's none", notes: REWORDED, reply: { action: "none" }, gives: { held: [[0]] } },
    { name: "takes the model's add", notes: [BACKUPS, BACKUPS], reply: { action: "add" }, gives: UNCHANGED },
    { name: "keeps what is contradicted, if told to", options: KEEPING, notes: SECONDS, gives: UNCHANGED },
    { name: "deletes what is contradicted", notes: SECONDS, gives: { held: [[1]] } },
    { name: "goes by date, not by order of reading", notes: [SECONDS[0], { text: SECONDS[1], age: 5 }], gives: { held: [[0]] } },
    { name: "takes the model's delete", notes: REWORDED, reply: { action: "delete" }, gives: { held: [[1]] } },
    { name: "deletes no other fact with a contradicted one", notes: [`${SECONDS[0]} Ask Alice.`, SECONDS[1]], gives: UNCHANGED },
    { name: "never deletes a command", notes: NOT_THE_SAME["a command's flag"], reply: { action: "delete" }, form: "neither", gives: UNCHANGED },
    { name: "takes a command that ran again for a repeat", notes: ["1.2 s", "1.4 s"].map((took) => said("Command", `\`npm run build\`\n\nExit 0, ${took}`)), gives: { held: [[0]] } },
    { name: "leaves what is forced", notes: [BACKUPS, { text: BACKUPS, item: { hints: { force: true } } }], gives: UNCHANGED },
    { name: "never deletes a long text", notes: NOT_THE_SAME["a number far into the text"], reply: { action: "delete" }, form: "neither", gives: UNCHANGED },
    ...[
      ["The build took 30 seconds.", "The build took 60 seconds."],
      ["The gateway supports Postgres.", "The gateway supports MySQL."],
      ["The staging timeout is 30 seconds.", "The production timeout is 60 seconds."],
      SECONDS.map((text, at) => ({ text, title: ["Gateway", "Mailer"][at] })),
      [said("Caroline", "I use npm for the web app."), said("Melanie", "I use pnpm for the web app.")],
    ].map((notes) => ({ name: `sees no contradiction in ${JSON.stringify(notes[1].text ?? notes[1])}`, options: { closeness: 0.1 }, notes, gives: UNCHANGED })),
    ...keptApart({ action: "update" }, KEEPING),
    ...Object.entries(NOT_THE_SAME).map(([what, notes]) => ({ name: `takes no model's word that ${what} makes no difference`, notes, reply: { action: "none" }, form: "any", gives: UNCHANGED })),
  ],

  link_evolution: [
    { name: "links like items", structure: "graph", notes: [...REWORDED, "Tomatoes want warm soil."], gives: { related_edges: 1 } },
    { name: "waits for a pause", structure: "graph", notes: REWORDED, pause: false, gives: UNCHANGED },
    { name: "waits for the session's end", structure: "graph", notes: REWORDED.map((text) => ({ text, session: "s" })), open: ["s"], gives: UNCHANGED },
    { name: "links at once if asked", structure: "graph", options: { when: "insert" }, notes: REWORDED, pause: false, gives: { related_edges: 1 } },
    { name: "links names by their words", structure: "graph", notes: [naming("One.", "payment gateway"), naming("Other.", "gateway")], gives: { synonym_edges: 1 } },
    { name: "links names by meaning", structure: "graph", vectors: true, notes: [naming(REWORDED[0], "doctor"), naming(REWORDED[1], "physician")], gives: { synonym_edges: 1 } },
    { name: "keeps two versions apart", structure: "graph", notes: [naming("One.", "Ubuntu Server 20"), naming("Other.", "Ubuntu Server 22")], gives: { synonym_edges: 0 } },
  ],

  migrate: [
    tiered("moves by age", {}, aged(100, 10, 1), { tiers: ["long", "mid", "short"] }),
    tiered("moves the oldest overflow on", {}, aged(1, 3, 2), { tiers: ["short", "long", "mid"] }, { short_capacity: 1, mid_capacity: 1 }),
    tiered("moves the coldest overflow on", { by: "heat", hot: 99 }, aged({ age: 3, visits: 5 }, 1), { tiers: ["short", "mid"] }, { short_capacity: 1, migration_policy: "heat" }),
    tiered("moves a low priority first", {}, aged({ age: 3, item: { hints: { priority: 1 } } }, 1), { tiers: ["short", "mid"] }, { short_capacity: 1 }),
    tiered("promotes by heat", { by: "heat" }, aged({ age: 3, visits: 5 }, 2, 1), { tiers: ["long", "mid", "short"] }, { short_capacity: 1 }),
    tiered("leaves the old where they are, by heat", { by: "heat" }, aged(100), UNCHANGED),
    { ...tiered("waits for a pause", {}, aged(100), UNCHANGED), pause: false },
  ],

  forgetting: [
    // exp(-138 / 60) is just over 0.1.
    tiered("ebbinghaus: drops what has faded", {}, aged(139, 138), { held: [[1]] }),
    tiered("ebbinghaus: recall and importance slow it", {}, aged(150, { age: 150, visits: 1 }, { age: 150, item: { importance: 0.9 } }), { held: [[1], [2]] }),
    tiered("heat_based: drops what is cold", { curve: "heat_based" }, aged(200, { age: 200, item: { heat: 1 } }, 100), { held: [[1], [2]] }),
    tiered("time_based: drops by age alone", { curve: "time_based", max_age_days: 30 }, aged({ age: 31, visits: 9 }, 29), { held: [[1]] }),
    tiered("leaves what is forced", {}, aged({ age: 999, item: { hints: { force: true } } }), UNCHANGED),
    tiered("leaves other tiers", { tiers: ["short"] }, aged({ age: 999, item: { hints: { tier: "long" } } }), UNCHANGED),
  ],
};
