import type { Digested } from "../../api/archive";
import type { LearnRun } from "../../api/lessons";
import type { Progress } from "../../api/status";
import { causeOf, MemoryError, type Warning } from "../../platform/errors";
import { SerialQueue } from "../../platform/serial-queue";
import type { ChatModel } from "../models/chat/chat-model";
import { digest, withArchivistLock, type ArchivistServices } from "./archivist";
import { DueInEditor, mayDigest, runIfDue, type Ran } from "./due";
import { hasGeneratedFiles } from "./generated-files";
import { Learner } from "./learner";
import { isMaskingOutdated } from "./masked-by";

/** A burst of new records makes one run. */
const SETTLE_MS = 3000;
const LOOK_EVERY_MS = 20_000;

/** Runs the archivist, one run at a time: on request, and in the editor whenever one is due. */
export class Schedule {
  warnings: Warning[] = [];
  readonly learner: Learner;
  private readonly turns = new SerialQueue();
  private soon?: NodeJS.Timeout;
  private ticker?: NodeJS.Timeout;
  private readonly due: DueInEditor;
  private remasking?: Promise<void>;
  private readonly learning = new Set<Promise<LearnRun>>();
  private readonly life = new AbortController();
  private learningNow = new AbortController();

  constructor(
    private readonly services: ArchivistServices & { chat: () => ChatModel | undefined },
    /** Gives a run the current notes, and does what follows from it. */
    private readonly aroundRun: (run: (services: ArchivistServices) => Promise<Ran>) => Promise<Digested>,
  ) {
    this.due = new DueInEditor(services);
    this.learner = new Learner(services);
  }

  start(): void {
    this.ticker = setInterval(() => {
      this.due.lookForToolLogs();
      this.look();
    }, LOOK_EVERY_MS).unref();
  }

  look(): void {
    if (this.ticker && this.due.isDue) this.runSoon();
  }

  runSoon(): void {
    if (!this.ticker || this.soon || !this.isWanted()) return;
    this.soon = setTimeout(() => {
      this.soon = undefined;
      this.run().catch(
        (error: unknown) =>
          (this.warnings = [{ path: this.services.layout.folder, kind: "archivist", message: `The archivist failed: ${causeOf(error)}` }]),
      );
    }, SETTLE_MS).unref();
  }

  /** What needs no model comes first, so that a slow one delays nothing but its own lessons. */
  async run(): Promise<Digested> {
    const digested = await this.runRules();
    if (!this.services.chat()) return digested;
    const { problem } = await this.learn({ withOpen: false });
    return problem
      ? { ...digested, warnings: [...digested.warnings, { path: "chat model", kind: "chat model", message: problem }] }
      : digested;
  }

  async learn(options: { withOpen: boolean; onProgress?: (progress: Progress) => void }): Promise<LearnRun> {
    const chat = this.services.chat();
    if (!chat)
      throw new MemoryError(
        "usage",
        "No model is chosen to learn with. Run `memory setup HOST --learn`, or have your agent call memory_learn.",
      );
    const signal = AbortSignal.any([this.life.signal, this.learningNow.signal]);
    const run = this.learner.run(chat, { ...options, signal });
    this.learning.add(run);
    return run.finally(() => this.learning.delete(run));
  }

  async cancelLearning(): Promise<void> {
    this.learningNow.abort();
    this.learningNow = new AbortController();
    await Promise.allSettled(this.learning);
  }

  runRules(): Promise<Digested> {
    return this.turns.take(() =>
      this.aroundRun(async (services) => {
        this.due.noteStart();
        const ran = await withArchivistLock(services.layout, () => runIfDue(services, (files) => digest(services, files)));
        this.warnings = ran.digested.warnings;
        services.indexSync.touch();
        return ran;
      }),
    );
  }

  /** Takes out of the digests, or puts back, what a decision has just changed. */
  async refresh(): Promise<void> {
    if (hasGeneratedFiles(this.services)) await this.runRules();
  }

  /**
   * For whoever hands text out. A digest may hold a secret cut short, or apart from the words that give it away, and a note's
   * name may hold it too. Masking those as they are read would miss it, so after a change of rules they are written again.
   */
  remask(): Promise<void> {
    // Where nothing can be written, masking as they are read is what is left.
    return (this.remasking ??= isMaskingOutdated(this.services) ? this.refresh().catch(() => {}) : Promise.resolve());
  }

  isWanted(): boolean {
    return this.services.layout.isStarted && mayDigest(this.services, () => this.due.hasRecords);
  }

  async stop(): Promise<void> {
    clearInterval(this.ticker);
    clearTimeout(this.soon);
    this.ticker = undefined;
    this.life.abort();
    // The model is not waited for: its call ends at the abort, and only has to be booked.
    await Promise.allSettled([this.turns.idle(), ...this.learning]);
  }
}
