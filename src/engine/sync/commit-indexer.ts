import { commitId, commitPath } from "../../api/commits";
import type { Progress } from "../../api/status";
import type { Warning } from "../../platform/errors";
import { contentHash } from "../../platform/hashes";
import { filesOfCommits, historyStamp, type Commit } from "../../workspace/commits";
import { GitFailure } from "../../workspace/git";
import { entryOf, readCommits } from "../commits/read-commits";
import type { Catalog } from "../index/catalog";
import type { Item } from "../index/item";
import type { HistoryState } from "../index/manifest";
import { Pipeline } from "../ranking/pipeline";
import { structureOver, type Profile } from "../ranking/profile";
import type { StageTimings } from "../ranking/stage-timings";
import type { Redactor } from "../redaction/redactor";
import type { Layout } from "../store/layout";

export interface CommitIndexerOptions {
  layout: Layout;
  /** How many of the newest commits are read. */
  most: number;
  catalog: Catalog;
  profile: Profile;
  timings: StageTimings;
  redact: Redactor;
  /** What was erased, which a message may still hold. */
  withheld: { stamp(): string; masker(redact: (text: string) => string): (text: string) => string };
}

/** For one run of git, and between two looks at the clock. */
const BATCH = 250;
/** So that not every search waits for a git that fails. */
const RETRY_MS = 30_000;

/** Brings the catalog in line with the commits behind `HEAD`, newest first. Only one that is new is diffed, masked and indexed. */
export class CommitIndexer {
  private backlog?: { stamp: string; waiting: Commit[]; total: number };
  private failure?: { stamp: string; time: number; cause: string };

  constructor(private readonly options: CommitIndexerOptions) {}

  /** It starts no git. */
  get isBehind(): boolean {
    const [stamp, { failure }] = [this.stamp(), this];
    return failure ? failure.stamp !== stamp || Date.now() - failure.time > RETRY_MS : this.options.catalog.history.stamp !== stamp;
  }

  get warnings(): Warning[] {
    const cause = this.failure?.cause;
    return cause
      ? [{ path: ".git", message: `The commits could not be read, so search may miss some: ${cause}. See whether \`git log\` works here.` }]
      : [];
  }

  /** Nothing once all are read. */
  get progress(): Progress | undefined {
    const { waiting = [], total = 0 } = this.backlog ?? {};
    return waiting.length > 0 ? { phase: "commits", done: total - waiting.length, total } : undefined;
  }

  /** Has git asked again, whatever the stamp says. */
  distrust(): void {
    this.backlog = undefined;
  }

  /** Unless that is done, drops the commits that are gone and finds the new ones. Says whether it looked. */
  async list(signal: AbortSignal): Promise<boolean> {
    const { layout, most, catalog } = this.options;
    const stamp = this.stamp();
    if (this.backlog?.stamp === stamp) return false;
    this.failure = undefined;
    this.dropWithheld();
    const history = stamp
      ? await readCommits(layout.workspace, most, signal).catch((error: unknown) => this.fail(error, stamp, signal))
      : undefined;
    signal.throwIfAborted();
    if (stamp && !history) return true;
    const wanted = new Map(history?.telling.map((commit) => [commitPath(commit.hash), commit]));
    const known = catalog.commitSlots();
    const gone = [...known].filter(([path]) => !wanted.has(path));
    const waiting = [...wanted].flatMap(([path, commit]) => (known.has(path) ? [] : commit));
    const reverted = Object.fromEntries(Array.from(history?.reverted ?? [], ([hash, by]) => [commitId(hash), commitId(by)]));
    this.drop(gone, { stamp: waiting.length > 0 ? undefined : stamp, reverted });
    this.backlog = waiting.length > 0 ? { stamp, waiting, total: wanted.size } : undefined;
    return true;
  }

  /** Takes in the next of those that `list` found. */
  async readBatch(signal: AbortSignal): Promise<void> {
    const { backlog } = this;
    if (!backlog) return;
    const { layout, catalog, redact } = this.options;
    const batch = backlog.waiting.slice(0, BATCH);
    const files = await filesOfCommits(layout.workspace, batch, signal).catch((error: unknown) => this.fail(error, backlog.stamp, signal));
    signal.throwIfAborted();
    if (!files) return;
    const mask = this.options.withheld.masker(redact);
    const [pipeline, items] = [this.pipeline(), [] as Item[]];
    for (const commit of batch) items.push(...(await pipeline.prepare(entryOf(commit, files.get(commit.hash) ?? [], mask))));
    pipeline.replace([], items);
    backlog.waiting.splice(0, batch.length);
    if (backlog.waiting.length === 0) this.backlog = undefined;
    catalog.setHistory(
      { ...catalog.history, stamp: this.backlog ? undefined : backlog.stamp },
      items.map(({ entry }) => entry.path),
    );
  }

  /** The catalog stays as it is, and is not stamped. */
  private fail(error: unknown, stamp: string, signal: AbortSignal): undefined {
    signal.throwIfAborted();
    if (!(error instanceof GitFailure)) throw error;
    [this.backlog, this.failure] = [undefined, { stamp, time: Date.now(), cause: error.message }];
  }

  /** Those that show what has been erased since are read again, and so masked. */
  private dropWithheld(): void {
    const { catalog } = this.options;
    const stamp = this.options.withheld.stamp();
    if (stamp === (catalog.history.withheld ?? "")) return;
    const hide = this.options.withheld.masker((masked) => masked);
    const showing = [...catalog.commitSlots()].filter(([, slot]) => {
      const { title, text, author, files = [] } = catalog.collection.table.item(slot).entry;
      const shown = [title, "", text, author, ...files].join("\n");
      return hide(shown) !== shown;
    });
    this.drop(showing, { stamp: undefined, withheld: stamp });
  }

  private drop(commits: [path: string, slot: number][], change: Partial<HistoryState>): void {
    const { catalog } = this.options;
    const [paths, slots] = [commits.map(([path]) => path), commits.map(([, slot]) => slot)];
    this.pipeline().replace(slots, []);
    catalog.setHistory({ ...catalog.history, ...change }, paths);
  }

  /** Empty when there is nothing to read. */
  private stamp(): string {
    const { layout, most } = this.options;
    const stamp = most > 0 ? historyStamp(layout.workspace) : "";
    return stamp && contentHash(`${most} ${stamp} ${this.options.withheld.stamp()}`);
  }

  private pipeline(): Pipeline {
    const { catalog, profile, timings } = this.options;
    return new Pipeline({ profile, structure: structureOver(catalog.collection, profile), timings });
  }
}
