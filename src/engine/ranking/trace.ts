import { describeCounts, describeForms, joinedForms, type StageTrace } from "../../api/profiles";
import { causeOf } from "../../platform/errors";
import { localDay } from "../../platform/local-time";
import { TIERS, type Item } from "../index/item";
import type { Candidate } from "./item-facts";
import type { Query } from "./query";
import type { Searchable } from "./stages";

/** Amounts by what they count. Those of a step that runs once per entry are added up. */
export type Counts = Record<string, number>;

/** A query or a list of candidates as it was at one moment, since a strategy may change its input in place. */
export class StepSnapshot {
  constructor(
    readonly parts: string[],
    /** Only for candidates: the ids of the first few. */
    readonly leaders?: string[],
  ) {}
}

export type Description = Counts | StepSnapshot;

export type TraceLine = Omit<StageTrace, "input" | "output" | "brief"> & { input: Description; output: Description };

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
      forms: line.forms ? joinedForms(earlier?.forms, line.forms) : earlier?.forms,
      ms: performance.now() - startedAt + (earlier?.ms ?? 0),
      error: line.error === undefined ? undefined : causeOf(line.error),
    });
  }

  get lines(): TraceLine[] {
    return [...this.byStep.values()];
  }

  get steps(): StageTrace[] {
    return this.lines.map((line) => ({
      ...line,
      input: inWords(line.input),
      output: inWords(line.output),
      ms: Number(line.ms.toFixed(3)),
      brief: briefly(line),
    }));
  }
}

function added(earlier: Description | undefined, latest: Description): Description {
  if (!earlier || earlier instanceof StepSnapshot || latest instanceof StepSnapshot) return latest;
  const sums = { ...earlier };
  for (const name in latest) sums[name] = (sums[name] ?? 0) + latest[name];
  return sums;
}

function inWords(value: Description): string {
  if (value instanceof StepSnapshot) return value.parts.join(", ");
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

export function describeQuery({ text, embedding, period, keywords, related, subQueries, skipped, hints = {} }: Query): StepSnapshot {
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
  return new StepSnapshot(parts.flatMap((part) => part || []));
}

export function describeCandidates(candidates: Candidate[], memory: Searchable): StepSnapshot {
  const leaders = candidates.slice(0, 3).map(({ slot }) => memory.item(slot).entry.id);
  const scored = leaders.map((id, at) => `${id} ${candidates[at].score.toFixed(3)}`);
  return new StepSnapshot([`${candidates.length} candidates`, ...scored], leaders);
}

function quoted(text: string): string {
  return JSON.stringify(text.slice(0, 80));
}

export function briefly({ input, output, forms, error }: TraceLine): string {
  if (error) return "failed";
  const did = input instanceof StepSnapshot && output instanceof StepSnapshot ? changeBetween(input, output) : inWords(output);
  return forms ? `${describeForms(forms)}: ${did}` : did;
}

function changeBetween(before: StepSnapshot, { parts, leaders }: StepSnapshot): string {
  if (leaders) {
    const isReordered = before.leaders && leaders.some((id, at) => id !== before.leaders?.[at]);
    return isReordered ? `${parts[0]}, reordered` : parts[0];
  }
  const fresh = parts.filter((part) => !before.parts.includes(part));
  if (fresh.length > 0) return fresh.join(", ");
  return parts.length === before.parts.length ? "no change" : parts.join(", ");
}
