import { readFileSync } from "node:fs";
import type { PreparedNote } from "../../api/delivery";
import type { Layer } from "../../api/entry";
import { asUints, checkedBody, packSections, unpackSections, withChecksum } from "../index/binary";
import { Postings } from "../index/postings";
import { Storage } from "../index/storage";
import type { Layout } from "../store/layout";
import { PREPARED_FILES, type Prepared } from "./prepared";
import type { SubjectWord } from "./subject-words";

export interface SubjectPassage {
  id: string;
  /** Masked. */
  text: string;
  line: number;
  /** It states something, as a request or a question does not. */
  tells: boolean;
}

/** What memory knows of one subject from one source: a thread of the person's messages, a commit, or a note. */
export interface SubjectSource extends Pick<PreparedNote, "session" | "section" | "packages"> {
  kind: "said" | "commit" | "note";
  path: string;
  /** Of a note. */
  layer?: Layer;
  time: string;
  /** When its record last changed. A note needs none, as the stamp covers it. */
  changed?: number;
  /** For a commit, as in its `Explanation`. */
  disputed?: true;
  passages: SubjectPassage[];
  /** Those of its passages, and of what stands around them and is never given, such as the agent's replies. */
  words: SubjectWord[];
}

/** Candidates that change together. They are made only if the earlier index lacks the key, which must change whenever they would. */
export interface CandidateGroup {
  key: string;
  make(): SubjectSource[] | Promise<SubjectSource[]>;
}

interface SubjectsHeader {
  /** That of the notes that were prepared with it. */
  stamp: string;
  /** That of the commits. */
  history: string;
  /** Some records or commits were left for the archivist's next run. */
  isPartial: boolean;
}

/** What a new index takes over from an earlier one. */
interface Kept {
  /** How many candidates each group has, in the order of their slots. */
  sizes: Map<string, number>;
  /** By the earlier slot, the new one, or 0 if it has gone. */
  renumbered: number[];
  lengths: number[];
  ends: number[];
  encoded: Buffer[];
}

/** Past this many candidates, the recent lists join the settled ones. */
const MOST_RECENT = 500;

/**
 * An inverted index of the candidates, used straight from its bytes, so that a hook decodes only the few that it weighs.
 * The lists of the later slots are kept apart, so that adding or replacing one of those leaves the settled lists as they are.
 */
export class Subjects {
  readonly header: SubjectsHeader;
  readonly postings: Postings;
  /** By slot, how many words each candidate has. Slot 0 is unused. */
  readonly lengths: Uint32Array;
  private readonly groups: Buffer;
  private readonly ends: Uint32Array;
  private readonly candidates: Buffer;
  private readonly lists: { settled: Buffer; recent?: Buffer; firstRecent: number };

  constructor(readonly bytes: Buffer) {
    const [header, settled, lengths, ends, candidates, groups, recent] = unpackSections(checkedBody(bytes));
    const saved = JSON.parse(header.toString()) as SubjectsHeader & { firstRecent: number };
    this.header = saved;
    this.postings = new Postings(settled, recent);
    [this.lengths, this.ends, this.candidates, this.groups] = [asUints(lengths), asUints(ends), candidates, groups];
    this.lists = { settled, recent, firstRecent: saved.firstRecent };
  }

  /** Gives nothing if it is missing or damaged. */
  private static read(layout: Layout): Subjects | undefined {
    return new Storage(layout).read([PREPARED_FILES.subjects], (file) => new Subjects(readFileSync(file)));
  }

  /** Gives nothing unless it was made with these notes. */
  static beside(prepared: Prepared | undefined, layout: Layout): Subjects | undefined {
    const subjects = prepared && Subjects.read(layout);
    return subjects?.header.stamp === prepared?.stamp ? subjects : undefined;
  }

  /** An earlier one to build on. A stamp opens with its recipe, which no file that comes with a clone can hold. */
  static madeBy(recipe: string, layout: Layout): Subjects | undefined {
    const subjects = Subjects.read(layout);
    return String(subjects?.header.stamp).startsWith(recipe) ? subjects : undefined;
  }

  /** Makes the first `most` of the groups that are new. */
  static async of(header: SubjectsHeader, groups: CandidateGroup[], earlier?: Subjects, most = Infinity): Promise<Subjects> {
    const wanted = new Set(groups.map(({ key }) => key));
    const { sizes, renumbered, lengths, ends, encoded } = earlier?.keeping(wanted) ?? nothingKept();
    const { settled, recent, firstRecent } = earlier?.listsFor(renumbered, lengths.length) ?? {
      settled: new Postings().encode(() => 0),
      firstRecent: 1,
    };
    const added = new Postings(recent);
    const missing = groups.filter(({ key }) => !sizes.has(key));
    for (const group of missing.slice(0, most)) {
      const candidates = await group.make();
      sizes.set(group.key, candidates.length);
      for (const candidate of candidates) {
        for (const term of candidate.words.flat()) added.add(renumbered.length, term);
        const words = [...new Set(candidate.words.map((word) => word.join("|")))].join(" ");
        const bytes = Buffer.from(JSON.stringify({ ...candidate, words }));
        renumbered.push(lengths.length);
        lengths.push(candidate.words.length);
        ends.push(ends[ends.length - 1] + bytes.length);
        encoded.push(bytes);
      }
    }
    const body = packSections([
      Buffer.from(JSON.stringify({ ...header, isPartial: header.isPartial || missing.length > most, firstRecent })),
      settled,
      Uint32Array.from(lengths),
      Uint32Array.from(ends),
      Buffer.concat(encoded),
      Buffer.from(JSON.stringify([...sizes])),
      added.encode((slot) => renumbered[slot]),
    ]);
    return new Subjects(withChecksum(body));
  }

  /** Each of its words comes once. */
  candidate(slot: number): SubjectSource {
    const saved = JSON.parse(this.bytesOf(slot).toString()) as Omit<SubjectSource, "words"> & { words: string };
    return { ...saved, words: saved.words.split(" ").map((word) => word.split("|")) };
  }

  private bytesOf(slot: number): Buffer {
    return this.candidates.subarray(this.ends[slot - 1], this.ends[slot]);
  }

  private keeping(wanted: Set<string>): Kept {
    const kept = nothingKept();
    const { sizes, renumbered, lengths, ends, encoded } = kept;
    let from = 0;
    for (const [key, size] of JSON.parse(this.groups.toString()) as [string, number][]) {
      const [first, isWanted] = [renumbered.length, wanted.has(key)];
      for (let slot = first; slot < first + size; slot++) {
        renumbered.push(isWanted ? lengths.length : 0);
        if (!isWanted) continue;
        lengths.push(this.lengths[slot]);
        ends.push(ends[ends.length - 1] + this.ends[slot] - this.ends[slot - 1]);
      }
      if (isWanted) sizes.set(key, size);
      else {
        encoded.push(this.candidates.subarray(from, this.ends[first - 1]));
        from = this.ends[first + size - 1];
      }
    }
    encoded.push(this.candidates.subarray(from));
    return kept;
  }

  /** The settled lists stay, unless one of their slots has gone or many have come since. The recent ones are not renumbered yet. */
  private listsFor(renumbered: number[], firstFree: number): Subjects["lists"] {
    const last = this.lists.firstRecent - 1;
    if (renumbered[last] === last && firstFree - last <= MOST_RECENT) return this.lists;
    return { settled: this.postings.encode((slot) => renumbered[slot]), firstRecent: firstFree };
  }
}

function nothingKept(): Kept {
  return { sizes: new Map(), renumbered: [0], lengths: [0], ends: [0], encoded: [] };
}
