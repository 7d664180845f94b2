import type { Backlog, LearnRun, Learnt } from "../../api/lessons";
import type { Progress } from "../../api/status";
import { cancellation, MemoryError } from "../../platform/errors";
import { tryLock } from "../../platform/lock";
import { listInWords } from "../../platform/strings";
import { applyAnswer, hasAnswerForm } from "../lessons/apply-answer";
import { backlogOf, BATCH_CHARACTERS, batchFor, endOf, measureUnread, nextBatch, renewStamps, type Batch } from "../lessons/batch";
import { instructionsIn } from "../lessons/current-lessons";
import { fittedBatch, fittedRequest, SMALL_BATCH, SMALLEST_BATCH } from "../lessons/fit-batch";
import type { BatchLines } from "../lessons/lesson-store";
import { ANSWER_LISTS, type Known } from "../lessons/prompt";
import type { ChatFailure } from "../models/chat/chat-failure";
import type { ChatModel } from "../models/chat/chat-model";
import { jsonInReply } from "../models/chat/make-call";
import { makeLocalFolder } from "../store/folders";
import { runArchivist, withArchivistLock, type ArchivistServices } from "./archivist";
import { deriveHistory, type History } from "./history";

/** How many batches that were handed out, and not answered, are remembered. */
const MOST_OPEN_BATCHES = 8;
/** A long reply from a model that thinks first, or from one on this machine. */
const BATCH_SECONDS = 600;

/** Hands out unread sessions to a model and takes its answers, be it the chosen chat model or the agent at hand. */
export class Learner {
  constructor(private readonly services: ArchivistServices) {}

  async backlog(limit = this.firstLimit): Promise<Backlog> {
    return backlogOf(measureUnread(await deriveHistory(this.services)), limit);
  }

  async next(): Promise<{ batch?: string; prompt?: string; left: Backlog }> {
    const history = await deriveHistory(this.services);
    const size = measureUnread(history);
    const [batch, left] = [nextBatch(history, BATCH_CHARACTERS), backlogOf(size, BATCH_CHARACTERS)];
    if (!batch) return { left };
    await this.changing(({ store: { saved } }) => {
      const others = Object.entries(saved.batches).filter(([id]) => id !== batch.id);
      saved.batches = Object.fromEntries([...others.slice(1 - MOST_OPEN_BATCHES), [batch.id, spansOf(batch)]]);
    });
    const { instructions, input } = fittedRequest(batch, size, this.known(history, batch), BATCH_CHARACTERS);
    return { batch: batch.id, prompt: `${instructions}\n\n${input}\n`, left };
  }

  async apply(text: string): Promise<Learnt & { left: Backlog }> {
    const answer = jsonInReply(text);
    if (!hasAnswerForm(answer))
      throw new MemoryError(
        "usage",
        `The answer is not one whole JSON object with ${listInWords(ANSWER_LISTS.map((name) => `"${name}"`))}. Nothing was stored.`,
      );
    const learnt = await this.take(answer, ({ store: { saved } }) => {
      const ids = Object.keys(saved.batches);
      const id = typeof answer.batch === "string" ? answer.batch : ids.length === 1 ? ids[0] : "";
      if (!ids.includes(id))
        throw new MemoryError("usage", 'The answer\'s "batch" is not one that waits for an answer. Ask for the next batch.');
      return { id, spans: saved.batches[id] };
    });
    return { ...learnt, left: await this.backlog(BATCH_CHARACTERS) };
  }

  /** A model can be slow, so this holds no lock that anyone waits for while it writes. `withOpen` also reads sessions that go on. */
  async run(
    chat: ChatModel,
    options: { signal: AbortSignal; withOpen: boolean; onProgress?: (progress: Progress) => void },
  ): Promise<LearnRun> {
    const { layout, sessions } = this.services;
    const result: Omit<LearnRun, "left"> = { added: 0, changed: 0, retired: 0, disputed: 0, closed: 0, refused: [], batches: 0 };
    const open = options.withOpen ? undefined : new Set(sessions.open().map(({ session }) => session));
    const passedOver = new Set<string>();
    makeLocalFolder(layout);
    const release = await tryLock(layout.localFile("learning.lock"));
    if (!release) return { ...result, left: await this.backlog(), problem: open ? undefined : "Another process is learning now." };
    try {
      let limit = this.firstLimit;
      const total = backlogOf(measureUnread({ ...(await deriveHistory(this.services)), open }), limit).batches;
      for (;;) {
        if (options.signal.aborted) throw cancellation();
        const history = await deriveHistory(this.services);
        const unread = { ...history, open, passedOver };
        const batch = fittedBatch(unread, limit);
        if (!batch) break;
        options.onProgress?.({ phase: "learning", done: result.batches, total: Math.max(total, result.batches + 1) });
        let failure: ChatFailure | undefined;
        const answer = await chat.ask({
          purpose: "learn",
          request: fittedRequest(batch, measureUnread(unread), this.known(history, batch), limit),
          validate: (reply) => (hasAnswerForm(reply) ? reply : undefined),
          signal: options.signal,
          seconds: BATCH_SECONDS,
          canShorten: limit > SMALLEST_BATCH,
          onFailure: (cause) => (failure = cause),
        });
        if (typeof answer !== "string") {
          const learnt = await this.take(answer, () => ({ id: batch.id, spans: spansOf(batch) })).catch((error: unknown) => {
            // Its records were erased, or the agent at hand read them, while the model wrote.
            if (!(error instanceof MemoryError && error.code === "usage")) throw error;
            result.problem = error.message;
            for (const { path } of batch.excerpts) passedOver.add(path);
          });
          if (!learnt) continue;
          for (const key of ["added", "changed", "retired", "disputed", "closed"] as const) result[key] += learnt[key];
          result.refused.push(...learnt.refused);
          result.batches++;
        } else if (failure?.kind === "too-long" && limit > SMALLEST_BATCH) {
          limit = Math.max(limit / 2, SMALLEST_BATCH);
        } else if (answer === "unavailable" && !failure && limit > SMALL_BATCH) {
          // No call was made, and the day's tokens may still cover a smaller one.
          limit = SMALL_BATCH;
        } else if (failure?.kind === "too-long") {
          result.problem = `${failure.message}, even for the smallest batch. Give it a context of 8,000 tokens or more.`;
          break;
        } else {
          const paused = answer === "unavailable" ? chat.usage().problem : undefined;
          result.problem = paused ?? `${failure?.message ?? "The model could not be asked"}. Nothing of that batch was stored.`;
          if (answer === "rejected" || failure?.kind === "timeout") await this.countFailure(batch);
          if (answer === "unavailable") break;
          for (const { path } of batch.excerpts) passedOver.add(path);
        }
      }
    } finally {
      await release();
    }
    return { ...result, left: await this.backlog() };
  }

  /** The size of the chosen model's batches, until it turns one down. */
  private get firstLimit(): number {
    return this.services.settings["llm.provider"] === "openai-compatible" ? SMALL_BATCH : BATCH_CHARACTERS;
  }

  private countFailure({ excerpts }: Batch): Promise<void> {
    return this.changing(({ store }) => {
      for (const progress of excerpts.map(({ path }) => store.progressOf(path))) progress.failures = (progress.failures ?? 0) + 1;
    });
  }

  /** The batch is read again under the lock, since its records may have been erased or read meanwhile. */
  private async take(answer: Record<string, unknown>, choose: (history: History) => { id: string; spans: BatchLines[] }): Promise<Learnt> {
    const learnt = await this.changing((history) => {
      const { store, cache } = history;
      const { id, spans } = choose(history);
      const batch = batchFor(spans, cache);
      if (batch.id !== id || spans.some(({ path, after }) => store.progressOf(path).line !== after))
        throw new MemoryError("usage", "The sessions of that batch have changed or been read since. Nothing was stored.");
      const result = applyAnswer(answer, {
        batch,
        store,
        lessons: history.lessons(),
        instructions: instructionsIn(this.services),
        redact: this.services.redact,
      });
      for (const { path, upTo, isLast } of batch.excerpts)
        Object.assign(store.progressOf(path), {
          line: upTo,
          failures: undefined,
          stamp: isLast ? cache.cached.get(path)?.stamp : undefined,
        });
      delete store.saved.batches[id];
      return result;
    });
    await withArchivistLock(this.services.layout, () => runArchivist(this.services));
    this.services.indexSync.touch();
    return learnt;
  }

  private changing<Result>(change: (history: History) => Result): Promise<Result> {
    return withArchivistLock(this.services.layout, async () => {
      const history = await deriveHistory(this.services);
      const result = change(history);
      renewStamps(history);
      history.store.save();
      return result;
    });
  }

  private known(history: History, batch: Batch): Known {
    return {
      lessons: history.lessons().filter(({ state }) => state === "live"),
      instructions: instructionsIn(this.services),
      left: history.store.leftBefore(endOf(batch)),
      laterTasks: history.store.tasksAfter(endOf(batch)),
    };
  }
}

function spansOf({ excerpts }: Batch): BatchLines[] {
  return excerpts.map(({ path, after, upTo }) => ({ path, after, upTo }));
}
