import { LIMITS } from "../../api/limits";
import { groupBy } from "../../platform/grouping";
import { blame, readVersions, type Version } from "../../workspace/blame";
import { commitsNamed, findCommit, isShallow, type Commit } from "../../workspace/commits";
import { hashUndoneBy } from "../commits/reverts";
import { CodeLines } from "./code-lines";
import { lineageOf } from "./lineage";

export const MOST_COMMITS = 20;
const MOST_BLAMES = 16;
/** Git knows a move by the amount of text, so it is shown the lines around too. */
const MARGIN = 10;

/** A commit that changed some of the lines, or with no `commit`, what is not committed. */
export interface LineChange {
  commit?: Commit;
  /** When the commit's parent was made. */
  since?: number;
  /** Relative to the repository. */
  file: string;
  before: CodeLines;
  after: CodeLines;
  /** The keys of the lines, as it left them. */
  wrote: Set<string>;
  /** Those of the lines asked about that still stand so. */
  standing: number[];
}

type Compared = Omit<LineChange, "wrote" | "standing">;

/** For each line of some version, the lines asked about that still read as it does. */
type Followed = Map<number, number[]>;

interface Step extends Version {
  followed: Followed;
  length: number;
}

/** Follows lines back through the commits that changed them: blames them, sees what each was before, and blames that. */
export class LineHistory {
  private readonly found = new Map<string, LineChange>();
  private readonly steps: Step[] = [];
  /** A limit ended it early. */
  more = false;
  /** Some lines are older than a shallow clone's history. */
  isCutShort = false;
  /** Git did not say where some lines come from. */
  isUnanswered = false;

  constructor(
    private readonly root: string,
    private readonly ignored: string[],
    private readonly signal: AbortSignal,
  ) {}

  /** Newest first. A rebase makes many commits in one second, and among equals what was found later is further back. */
  get changes(): LineChange[] {
    return [...this.found.values()].sort(({ commit: one }, { commit: other }) =>
      one && other ? other.committed - one.committed || other.time - one.time : Number(!other) - Number(!one),
    );
  }

  /** `head` is the file in the last commit, if it is there. */
  async follow(file: string, now: CodeLines, lines: number[], head?: Version & { text: string }): Promise<void> {
    const before = new CodeLines(head?.text);
    this.goOn(head, before, this.compare({ file, before, after: now }, new Map(lines.map((line) => [line, [line]]))));
    for (let blames = 0; this.steps.length > 0; blames++) {
      // Who wrote the lines as they are comes before what they once were.
      const standing = this.steps.findIndex(({ followed }) => standingIn(followed).length > 0);
      const [step] = this.steps.splice(Math.max(0, standing), 1);
      if (blames === MOST_BLAMES || this.signal.aborted || this.found.size >= MOST_COMMITS) return void (this.more = true);
      await this.take(step);
    }
  }

  private async take(step: Step): Promise<void> {
    const { root, ignored, signal } = this;
    const wanted = [...step.followed.keys()].sort((one, other) => one - other);
    const lines = [Math.max(1, wanted[0] - MARGIN), Math.min(step.length, wanted[wanted.length - 1] + MARGIN)];
    const blamed = [...(await blame(root, step, { lines, ignored, signal }))].flatMap(([line, origin]) => {
      const asked = step.followed.get(line);
      return asked ? { ...origin, asked } : [];
    });
    this.isUnanswered ||= blamed.length < wanted.length;
    const all = [...groupBy(blamed, ({ commit, file }) => `${commit} ${file}`).values()].filter(
      ([{ commit }]) => !ignored.includes(commit),
    );
    const largest = new Set(all.toSorted((one, other) => other.length - one.length).slice(0, MOST_COMMITS - this.found.size));
    const groups = all.filter((group) => largest.has(group));
    this.more ||= groups.length < all.length;

    const [commits, texts] = await Promise.all([
      commitsNamed(
        root,
        groups.flatMap(([{ commit, previous }]) => [commit, previous?.commit ?? commit]),
      ),
      readVersions(
        root,
        groups.flatMap(([origin]) => [origin.previous, origin]),
        LIMITS.sourceBytes,
      ),
    ]);
    for (const [at, group] of groups.entries()) {
      const [{ commit: hash, file, previous }] = group;
      const commit = commits.find((each) => each.hash === hash);
      if (!commit) continue;
      // The oldest commit of a shallow clone only seems to have written everything.
      if (commit.parents.length === 0 && (await isShallow(root))) {
        this.isCutShort = true;
        continue;
      }
      const followed: Followed = new Map();
      for (const { line, asked } of group) add(followed, line, asked);
      const since = commits.find((each) => each.hash === previous?.commit)?.committed;
      const change = { commit, since, file, before: new CodeLines(texts[2 * at]), after: new CodeLines(texts[2 * at + 1]) };
      const earlier = this.compare(change, followed);
      if (!(await this.passRevert(change, followed))) this.goOn(previous, change.before, earlier);
    }
  }

  /** A revert puts back older lines, which have reasons of their own. So the trace takes in the reverted commit, and goes on before it. */
  private async passRevert({ commit, file, after }: Compared & { commit: Commit }, followed: Followed): Promise<boolean> {
    const named = hashUndoneBy(commit);
    const reverted = named ? await findCommit(this.root, named) : undefined;
    if (!reverted?.parents[0]) return false;
    const earlier = { commit: reverted.parents[0], file };
    const texts = await readVersions(this.root, [earlier, { commit: reverted.hash, file }], LIMITS.sourceBytes);
    const [before, left] = texts.map((text) => new CodeLines(text));
    const [ancestryOf, restored] = [lineageOf(before, after), new Map() as Followed];
    for (const line of followed.keys()) for (const old of ancestryOf(line).lines) add(restored, old, []);
    if (restored.size === 0) return false;
    const inReverted = lineageOf(before, left);
    const wrote = left.worded.filter((line) => !inReverted(line).isSame && inReverted(line).lines.some((old) => restored.has(old)));
    this.keep({ commit: reverted, file, before, after: left }, wrote, []);
    this.goOn(earlier, before, restored);
    return true;
  }

  /** Keeps the change if it did more to the lines than move or reformat them, and gives what they were before it. */
  private compare(change: Compared, followed: Followed): Followed {
    const ancestryOf = lineageOf(change.before, change.after);
    const changed: Followed = new Map();
    const earlier: Followed = new Map();
    for (const [line, asked] of followed) {
      const { lines, isSame } = ancestryOf(line);
      if (!isSame) changed.set(line, asked);
      for (const old of lines) add(earlier, old, isSame ? asked : []);
    }
    if (changed.size > 0) this.keep(change, [...changed.keys()], standingIn(changed));
    return earlier;
  }

  private goOn(version: Version | undefined, { length }: CodeLines, followed: Followed): void {
    if (version && followed.size > 0) this.steps.push({ ...version, followed, length });
  }

  private keep(change: Compared, lines: number[], standing: number[]): void {
    const hash = change.commit?.hash ?? "";
    const kept = this.found.get(hash) ?? { ...change, wrote: new Set<string>(), standing: [] };
    for (const line of lines) kept.wrote.add(change.after.key(line));
    this.found.set(hash, { ...kept, standing: kept.standing.concat(standing) });
  }
}

function add(followed: Followed, line: number, asked: number[]): void {
  followed.set(line, [...(followed.get(line) ?? []), ...asked]);
}

function standingIn(followed: Followed): number[] {
  return [...followed.values()].flat();
}
