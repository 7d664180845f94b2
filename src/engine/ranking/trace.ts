import type { StageTrace } from "../../api/memory";
import { describeCounts, describeForms } from "../../api/profiles";
import { causeOf } from "../../platform/errors";
import { localDay } from "../../platform/local-time";
import { TIERS, type Item } from "../index/item";
import type { Candidate } from "./item-facts";
import type { Query } from "./query";
import type { Searchable } from "./stages";

/** Amounts by what they count. Those of a step that runs once per entry are added up. */
export type Counts = Record<string, number>;

export type TraceLine = Omit<StageTrace, "input" | "output" | "brief"> & { input: string | Counts; output: string | Counts };

/** Times every step. A step that runs more than once gets one line. */
export class Trace {
  private readonly byStep: Map<string, TraceLine>;

  constructor(lines: TraceLine[] = []) {
    this.byStep = new Map(lines.map((line) => [`${line.stage} ${line.step}`, line]));
  }

  record(startedAt: number, line: Omit<TraceLine, "ms" | "error"> & { error?: unknown }): void {
    const key = `${line.stage} ${line.step}`;
    const earlier = this.byStep.get(key);
    this.byStep.set(key, {
      stage: line.stage,
      step: line.step,
      input: added(earlier?.input, line.input),
      output: added(earlier?.output, line.output),
      forms: line.forms ? (added(earlier?.forms, line.forms) as StageTrace["forms"]) : earlier?.forms,
      ms: performance.now() - startedAt + (earlier?.ms ?? 0),
      error: line.error === undefined ? undefined : causeOf(line.error),
    });
  }

  get lines(): TraceLine[] {
    return [...this.byStep.values()];
  }

  get steps(): StageTrace[] {
    return this.lines
      .map((line) => ({ ...line, input: inWords(line.input), output: inWords(line.output), ms: Number(line.ms.toFixed(3)) }))
      .map((step) => ({ ...step, brief: briefly(step) }));
  }
}

function added(earlier: string | Counts | undefined, latest: string | Counts): string | Counts {
  if (typeof latest === "string" || typeof earlier !== "object") return latest;
  const sums = { ...earlier };
  for (const name in latest) sums[name] = (sums[name] ?? 0) + latest[name];
  return sums;
}

function inWords(value: string | Counts): string {
  if (typeof value === "string") return value;
  const shown = Object.entries(value).filter(([, amount], at) => at === 0 || amount !== 0);
  return describeCounts({ counts: Object.fromEntries(shown) });
}

export function describeItems(items: Item[]): Counts {
  const counts = { items: items.length, reworded: 0, keywords: 0, entities: 0, triples: 0, scored: 0, "with a tier": 0 };
  for (const { text, keywords, entities, triples, importance, heat, hints } of items) {
    counts.reworded += Number(text !== undefined);
    counts.keywords += keywords?.length ?? 0;
    counts.entities += entities?.length ?? 0;
    counts.triples += triples?.length ?? 0;
    counts.scored += Number((importance ?? heat) !== undefined);
    counts["with a tier"] += Number(hints?.tier !== undefined);
  }
  return counts;
}

export function describeQuery({ text, embedding, period, keywords, related, subQueries, skipped, hints = {} }: Query): string {
  const { indexes, tierWeights, embeddings } = hints;
  const parts = [
    quoted(text),
    embedding && (embeddings ? `vectors of ${embeddings.length} models` : `a vector of ${embedding.vector.length}`),
    period && `${localDay(new Date(period.since))} to ${localDay(new Date(period.until))}`,
    keywords && `keywords ${quoted(keywords.join(" "))}`,
    related && `also ${quoted(related.words.join(" "))}`,
    subQueries && `sub-queries ${subQueries.map((each) => quoted(each.text)).join(" ")}`,
    tierWeights && `tiers ${TIERS.map((tier) => `${tier} ${tierWeights[tier]}`).join(" ")}`,
    indexes && `only ${indexes.join(" and ")}`,
    skipped && `memory is not asked: ${skipped}`,
  ];
  return parts.filter(Boolean).join(", ");
}

export function describeCandidates(candidates: Candidate[], memory: Searchable): string {
  const leaders = candidates.slice(0, 3).map(({ slot, score }) => `${memory.item(slot).entry.id} ${score.toFixed(3)}`);
  return [`${candidates.length} candidates`, ...leaders].join(", ");
}

function quoted(text: string): string {
  return JSON.stringify(text.slice(0, 80));
}

const CANDIDATES = /^\d+ candidates/;
const LEADING_QUERY = /^"(?:[^"\\]|\\.)*"/;

/** Reads what `describeQuery` and `describeCandidates` wrote, since a strategy may change its input in place. */
export function briefly({ stage, input, output, forms, error }: Omit<StageTrace, "brief">): string {
  if (error) return "failed";
  const did = stage === "pre-retrieval" ? addedToQuery(input, output) : (changeInCandidates(input, output) ?? output);
  return forms ? `${describeForms(forms)}: ${did}` : did;
}

function addedToQuery(input: string, output: string): string {
  if (output === input) return "no change";
  const known = output.startsWith(input) ? input : LEADING_QUERY.exec(input)?.[0];
  return known && output.startsWith(`${known}, `) ? output.slice(known.length + 2) : output;
}

function changeInCandidates(input: string, output: string): string | undefined {
  const amount = CANDIDATES.exec(output)?.[0];
  if (!amount || !CANDIDATES.test(input)) return amount;
  const leaders = (text: string): string[] =>
    text
      .split(", ")
      .slice(1)
      .map((each) => each.split(" ")[0]);
  const before = leaders(input);
  return leaders(output).every((id, at) => id === before[at]) ? amount : `${amount}, reordered`;
}
