import { LAYERS, TITLE_SEPARATOR } from "../api/entry";
import { dayOf, matchLabel, MODE_NAMES } from "../api/labels";
import { inTurns, mergedLimit } from "../api/merge-hits";
import type { Hit, Miss } from "../api/search";
import { degradedBy, describeCorrections, describeMiss, missAcross, overviewsOf } from "../api/search-text";
import { count, oneLine } from "../platform/strings";
import { askEach, everywhere, prefixFor } from "./folders";
import { PERIOD, QUERY } from "./parameters";
import { cautionTags, fitting, FRAME_BYTES, framed } from "./quoting";
import { defineTool } from "./tool";

/** A weak match is seldom worth its tokens, so a model gets more only by setting a limit. */
const MOST_WEAK = 3;
const NEXT_STEPS: Record<Miss, string> = {
  weak: "Try other words, or leave out any filter.",
  filtered: "Try without layer, since and until.",
  isolated: "",
  empty: "Save what is worth keeping with memory_remember.",
};

export const searchTool = defineTool({
  name: "memory_search",
  title: "Search memory",
  description:
    "Search this workspace's memory (notes, decisions, commits and past sessions, not source code) by keyword and meaning. Call it before you ask the user or work out something that may be known. Returns short hits with ids for memory_get.",
  parameters: {
    query: { ...QUERY, description: "A question or keywords." },
    limit: { type: "count", description: "The most hits.", most: 50 },
    layer: { type: "text", description: "Only this layer; raw is commands, edits and messages.", choices: LAYERS, most: 100 },
    ...PERIOD,
  },
  async run(request, { folders, caller, room }) {
    const { answers, failures } = await askEach(everywhere(folders), async ({ folder: { memory } }) => {
      return { settings: await memory.settings(), ...(await memory.search({ ...request, callerSession: caller.session })) };
    });
    const results = answers.map(({ folder: { prefix }, result }) => ({ ...result, prefix }));
    const ranked = inTurns(results.map(({ prefix, hits }) => hits.map((hit) => ({ hit, prefix }))));
    const miss = missAcross(results);
    const lines = [...ranked.filter(({ hit }) => !hit.weak), ...ranked.filter(({ hit }) => hit.weak).slice(0, request.limit ?? MOST_WEAK)]
      .slice(0, mergedLimit(request, results))
      .map(({ hit, prefix }) => hitText(hit, prefixFor(hit.path, prefix)));
    const degraded = results.filter(degradedBy).map(({ mode, reason }) => `Searched ${MODE_NAMES[mode]}. ${reason}`);
    const shown = fitting(lines, room - FRAME_BYTES);
    return framed(shown, [
      shown.length < lines.length && `No room for ${count(lines.length - shown.length, "more hit")}. Narrow the query.`,
      ...(miss ? [describeMiss(results, NEXT_STEPS[miss])] : overviewsOf(results)),
      results.some(({ warnings }) => warnings) &&
        "Memory has a warning, such as a faulty profile or setting. The user can see it with `memory status`.",
      describeCorrections(results),
      ...new Set(degraded),
      ...failures,
    ]);
  },
});

function hitText(hit: Hit, prefix: string): string {
  const day = dayOf(hit);
  const label = matchLabel(hit);
  const facts = [
    prefix + hit.id,
    `${prefix}${hit.path}:${hit.matchLine}`,
    hit.commit && "commit",
    hit.recap && "session",
    !hit.path.includes(day) && day,
    hit.agent && !hit.path.includes(`/${hit.agent}/`) && `by ${hit.agent}`,
    label && `[${label}]`,
    ...cautionTags(hit, prefix),
  ];
  if (hit.recap) return `${oneLine(facts.filter(Boolean).join(" "))}\n${[hit.title, hit.snippet].filter(Boolean).join(" → ")}`;
  const heading = oneLine(hit.title.split(TITLE_SEPARATOR).slice(-2).join(TITLE_SEPARATOR), 100);
  return `${oneLine(facts.filter(Boolean).join(" "))}\n${heading && hit.title !== hit.text ? `${heading}: ` : ""}${oneLine(hit.snippet, 300)}`;
}
