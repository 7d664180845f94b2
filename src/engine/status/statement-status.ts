import type { Source } from "../../api/archive";
import type { Entry } from "../../api/entry";
import { contentHash } from "../../platform/hashes";
import { inline, withoutBullet } from "../../platform/markdown";
import type { Catalog } from "../index/catalog";
import { overlapsAny } from "../records/citations";
import { isDerived } from "../store/path-facts";
import { isAnswerFromMemory } from "./quoting-answers";
import type { Resolved } from "./resolve-decisions";
import { saidInTest } from "./withdrawn";

/** What the archivist would say: a line of a digest or insight, or with an `id`, a lesson or a fix. */
interface Statement {
  id?: string;
  text?: string;
  sources?: Source[];
}

export interface EndedEntries {
  forgotten: Entry[];
  corrected: Entry[];
  /** One statement of each lost a contradiction. Its other statements stand, but to retell it whole would bring that one back. */
  outvoted: Entry[];
}

/** Answers whether the archivist may still say something, which it may not once someone has forgotten or superseded it or its source. */
export class StatementStatus {
  /** The statements that were forgotten or superseded, as they were written. */
  readonly ended: string[];
  /** Whether a text is in one of those. */
  readonly hasEnded: (text: string) => boolean;
  private readonly endedSources: Entry[];
  private readonly superseded: Entry[];

  constructor(
    private readonly catalog: Catalog,
    private readonly resolved: Resolved,
    private readonly entries: EndedEntries,
  ) {
    this.ended = resolved.endings.flatMap(({ decision }) => (isDerived(decision.path) ? withoutBullet(decision.text) : []));
    this.hasEnded = saidInTest(this.ended);
    this.endedSources = [...entries.forgotten, ...entries.corrected].filter(({ layer }) => layer === "raw");
    this.superseded = [...entries.corrected, ...entries.outvoted];
  }

  /** If so, no statement without an id need be asked about. */
  get allHold(): boolean {
    return this.ended.length + this.endedSources.length + this.superseded.length === 0;
  }

  holds({ id, text = "", sources = [] }: Statement): boolean {
    if (this.hasEnded(text) || this.hasEndedSource(sources)) return false;
    if (id !== undefined) return !this.resolved.retractedIds.has(id);
    return !this.superseded.some((entry) => {
      const lost = this.resolved.settlements.get(entry.id)?.statement;
      if (lost !== undefined && lost !== inline(text)) return false;
      const isProposal = entry.document === "inbox" && !this.catalog.records.get(entry.path)?.byAgent;
      return overlapsAny(entry, sources) || (isProposal && entry.text.startsWith(inline(text)));
    });
  }

  /** Whether any of these lines of records was forgotten or corrected. Nothing is learnt from them. */
  hasEndedSource(sources: Source[]): boolean {
    return sources.some((source) => overlapsAny(source, this.endedSources));
  }

  /** Changes whenever `holds` would say something else of a statement with no id. */
  stamp(): string {
    const { endings, settlements } = this.resolved;
    const entries = [...this.entries.forgotten.filter((entry) => entry.layer === "raw" && !isAnswerFromMemory(entry)), ...this.superseded];
    const lines = entries.map(({ id, hash, startLine, endLine }) => [id, hash, startLine, endLine, settlements.has(id)].join());
    return contentHash(JSON.stringify([endings.map(({ decision: { action, id, time } }) => [action, id, time]), lines.sort()]));
  }
}
