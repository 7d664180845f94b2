import { readJson, writeJson } from "../store/json-file";
import type { Layout } from "../store/layout";
import { contentHash } from "../text/hashes";
import { commandKey } from "./commands/command-key";
import type { Kept } from "./recorded";

/** Who saw an event: the editor's terminal and file watcher, an agent's hook, or a notice that an agent sends besides. */
export type Witness = "editor" | "hook" | "notice";

/** It holds hashes, and no text. */
interface Sighting {
  key: string;
  until: number;
  witness?: Witness;
  exitCode?: number;
  /** Of the words that an edit added or took away. */
  words?: string[];
  /** The agent has told of this edit both ways. */
  isPaired?: true;
}

const FILE = "recent.json";
const WINDOW_MS = 15_000;
const MOST_SIGHTINGS = 200;
/** Two tellings of an edit are cut and merged in different places. */
const SHARE_OF_WORDS = 0.7;

/** What happened in the last moments, so that a command or edit that two witnesses tell of is recorded once. Only under the capture lock. */
export class RecentEvents {
  private sightings: Sighting[];
  private isChanged = false;
  private readonly now: number;

  constructor(
    private readonly layout: Layout,
    now: Date,
  ) {
    this.now = now.getTime();
    const saved = readJson<Sighting[]>(layout.localFile(FILE));
    this.sightings = Array.isArray(saved) ? saved.filter((each) => each?.until > this.now) : [];
  }

  claim(name: string, forMs = WINDOW_MS): boolean {
    const key = contentHash(name);
    if (this.sightings.some((each) => each.key === key)) return false;
    this.add({ key, until: this.now + forMs });
    return true;
  }

  /** Says whether another witness has told of this already, and otherwise takes note of it. */
  isRetold(event: Kept, witness: Witness): boolean {
    if (event.type !== "exec" && event.type !== "file") return false;
    const key = contentHash(event.type === "exec" ? commandKey(event.command, ".") : `${event.change === "deleted"} ${event.path}`);
    const others = this.sightings.filter((each) => each.key === key && each.witness !== witness);
    const sighting = { key, until: this.now + WINDOW_MS, witness };
    if (event.type === "exec") {
      const { exitCode } = event;
      const twin = others.find((each) => exitCode === undefined || (each.exitCode ?? exitCode) === exitCode);
      // One run has one twin.
      this.sightings = this.sightings.filter((each) => each !== twin);
      this.isChanged = true;
      if (!twin) this.add({ ...sighting, exitCode });
      return twin !== undefined;
    }
    // A hook may give the whole file where the same agent's notice gives the change, so their words need not agree.
    const pair = witness === "editor" ? undefined : others.find((each) => each.witness !== "editor" && !each.isPaired);
    if (pair) {
      pair.isPaired = this.isChanged = true;
      return true;
    }
    const words = changedWords(event.diff);
    const known = new Set(others.flatMap((each) => each.words ?? []));
    const isKnown = others.length > 0 && words.filter((word) => known.has(word)).length >= words.length * SHARE_OF_WORDS;
    if (!isKnown || witness === "notice") this.add({ ...sighting, words });
    return isKnown;
  }

  commit(): void {
    if (this.isChanged) writeJson(this.layout.localFile(FILE), this.sightings.slice(-MOST_SIGHTINGS));
  }

  private add(sighting: Sighting): void {
    this.sightings.push(sighting);
    this.isChanged = true;
  }
}

/** An agent may quote part of a line where the editor sees all of it, but both see the same words come and go. */
function changedWords(diff: string): string[] {
  const [removed, added] = ["-", "+"].map(
    (mark) => new Set(diff.split("\n").flatMap((line) => (line[0] === mark && line.slice(1).match(/[\p{L}\p{N}_]+|\S/gu)) || [])),
  );
  const only = (own: Set<string>, other: Set<string>, mark: string): string[] =>
    [...own].filter((word) => !other.has(word)).map((word) => contentHash(mark + word).slice(0, 4));
  return [...only(removed, added, "-"), ...only(added, removed, "+")];
}
