import type { Source } from "../../api/archive";
import { STATUS_LINE, type Entry } from "../../api/entry";
import { groupBy } from "../../platform/grouping";
import { once } from "../../platform/once";
import type { Catalog } from "../index/catalog";
import { shareIn } from "../language/likeness/overlap";
import { termsOf } from "../language/terms";
import { citationsIn, citationsOf, claimOf, firstParagraphOf, isWholeFile, linesOverlap, overlapsAny } from "../records/citations";
import type { Layout } from "../store/layout";
import { documentOf, isDerived, layerOf } from "../store/path-facts";
import { differOnlyInWording } from "../language/likeness/edits";
import { lessonBehind } from "./corrected-lesson";
import { stateIn, type Resolved } from "./resolve-decisions";
import { closestSentence, saidBack, type RecordEntries } from "./said-back";
import { SharedNotes } from "./shared-notes";
import type { Withdrawn } from "./withdrawn";

/** A claim that no longer holds, and the note that says what does. */
export interface Overruling {
  claim: string;
  by: Entry;
}

/** Whether a lesson was edited is found out only when its sources are met. */
interface Cited {
  lines: Source;
  overruling: () => Overruling | undefined;
}

interface Overruled {
  lines: Source;
  overruling: Overruling;
}

/** How much of a claim's words make a piece of a long event its source, and a digest's line its copy. */
const LEAST_SHARE = { piece: 0.3, copy: 0.6 };

/** The lines behind each insight or lesson that was corrected, edited or reversed. It is good for one version of the notes and decisions. */
export class OverruledSources {
  private readonly cited = once(() => groupBy([...this.behindReplaced(), ...this.behindLessons()], ({ lines }) => lines.path));
  private readonly learnt = once(() => this.from.learntWordings());
  private readonly shared: SharedNotes;
  private readonly replies = new Map<Cited, Overruled[]>();

  constructor(
    private readonly from: {
      layout: Layout;
      catalog: Catalog;
      resolved: Resolved;
      learntWordings: () => Map<string, string>;
      recordEntries: RecordEntries;
      isAgents: (entry: Entry) => boolean;
    },
  ) {
    this.shared = new SharedNotes(from.layout);
  }

  lines(): Withdrawn["sources"] {
    const { catalog, resolved } = this.from;
    const all = [...this.cited().values()].flat().flatMap((cited) => this.withReplies(cited));
    return all.map(({ lines, overruling: { claim, by } }) => (lessonBehind(by.path, catalog, resolved) ? { ...lines, claim } : lines));
  }

  /** For a record that such a claim came from, the reply that says it back, or a digest's line that retells either. */
  of(entry: Entry): Overruling | undefined {
    const places = entry.layer === "raw" ? [entry] : entry.sourceType === "summary" ? citationsOf(entry) : [];
    for (const place of places)
      for (const { lines, overruling } of (this.cited().get(place.path) ?? []).flatMap((cited) => this.withReplies(cited)))
        if (linesOverlap(lines, place) && holdsClaim(entry, lines, overruling)) return overruling;
    return undefined;
  }

  private withReplies(cited: Cited): Overruled[] {
    const [{ lines }, overruling] = [cited, cited.overruling()];
    if (!overruling) return [];
    const replies =
      this.replies.get(cited) ??
      saidBack(overruling.claim, lines, this.from.recordEntries).map(({ lines, sentence }) => ({
        lines,
        overruling: { claim: sentence, by: overruling.by },
      }));
    this.replies.set(cited, replies);
    return [{ lines, overruling }, ...replies];
  }

  private behindReplaced(): Cited[] {
    const { catalog, resolved } = this.from;
    // The archivist takes a corrected statement out of its file, and then only the ledger has it.
    const statements = new Map(resolved.endings.flatMap(({ decision }) => (isDerived(decision.path) ? [[decision.id, decision]] : [])));
    return [...resolved.successors].flatMap(([id, successor]) => {
      const entry = catalog.find(id)?.entry;
      const old = entry ?? statements.get(id);
      if (entry?.layer === "raw") return this.behindMessage(entry, successor);
      if (!old || documentOf(old.path) === "contradictions") return [];
      // The status may cite a rival, which the correction does not touch.
      const sources = entry?.layer === "note" ? this.shared.sourcesOf(entry) : citationsIn(old.path, old.text.replace(STATUS_LINE, ""));
      const by = sources.length > 0 ? catalog.find(successor)?.entry : undefined;
      // An agent cannot take back what a person said by citing it and then changing its mind.
      if (!by || this.from.isAgents(by)) return [];
      // A lesson that takes in another rests on its sources too.
      const standing = by.layer === "raw" ? [by] : this.shared.sourcesOf(by);
      const overruling = { claim: claimOf({ layer: layerOf(old.path), text: old.text }), by };
      return sources
        .filter((lines) => !isWholeFile(lines) && !overlapsAny(lines, standing))
        .map((lines) => ({ lines, overruling: () => overruling }));
    });
  }

  /** A message that was itself corrected has its own mark, and only the replies that say it back need one. */
  private behindMessage(message: Entry, successor: string): Cited[] {
    const { catalog, resolved } = this.from;
    const by = message.speaker === "user" ? catalog.find(successor)?.entry : undefined;
    if (!by) return [];
    const claim = resolved.settlements.get(message.id)?.statement ?? closestSentence(message.text, by.text).sentence;
    return saidBack(claim, message, this.from.recordEntries).map(({ lines, sentence }) => ({
      lines,
      overruling: () => ({ claim: sentence, by }),
    }));
  }

  private behindLessons(): Cited[] {
    const { catalog, resolved } = this.from;
    return catalog.lessons().flatMap((by) => {
      if (stateIn(resolved, by) === "forgotten") return [];
      const overruling = once((): Overruling | undefined => {
        // A rule that no model has worded is the person's own quotation.
        const claim = this.learnt().get(by.id) ?? catalog.records.get(by.path)?.lesson?.quote;
        return typeof claim === "string" && !differOnlyInWording(claim, firstParagraphOf(by.text)) ? { claim, by } : undefined;
      });
      return this.shared.sourcesOf(by).flatMap((lines) => (isWholeFile(lines) ? [] : { lines, overruling }));
    });
  }
}

function holdsClaim(entry: Entry, lines: Source, { claim, by }: Overruling): boolean {
  const shareOf = (text: string): number => shareIn(termsOf(claim), termsOf(text));
  if (entry.layer === "raw")
    return (entry.startLine <= lines.startLine && lines.endLine <= entry.endLine) || shareOf(entry.text) >= LEAST_SHARE.piece;
  // The digests copy an edited lesson as it is now.
  const copy = claimOf(entry);
  return shareOf(copy) >= LEAST_SHARE.copy && !copy.includes(claimOf(by));
}
