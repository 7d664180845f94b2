import type { Settings } from "../../api/settings";
import type { Progress, Status } from "../../api/status";
import type { Warning } from "../../platform/errors";
import type { Embeddings } from "../index/embeddings";
import { ModelFailure } from "../models/local-model";
import { createReranker, type Reranker } from "../models/open-models";
import { languageOf } from "../text/language";
import { queryLiterals } from "../text/query-terms";
import type { PassageJudge } from "./stages";

export interface RerankingOptions {
  choice: Settings["retrieval.rerank"];
  runtimeDir: string;
  idleMs?: number;
  /** The process stays up and downloads the model by itself. */
  background: boolean;
  embeddings: Embeddings;
  /** Whether the profile in force has a step that uses it. */
  isInProfile: () => boolean;
}

/** The cross-encoder: whether it is wanted, whether it can answer, and if not, why. Search never depends on it. */
export class Reranking implements PassageJudge {
  private opened?: Reranker;
  private failure?: ModelFailure;

  constructor(private readonly options: RerankingOptions) {}

  /** Nothing when it is not in use. */
  status(): Status["reranker"] {
    const model = this.options.isInProfile() ? this.model() : undefined;
    return model && { name: model.name, state: this.failure ? "failed" : model.state() };
  }

  get warnings(): Warning[] {
    const cause = this.failure?.message ?? (this.status()?.state === "damaged" ? "The reranker is damaged; run `memory index`." : "");
    return cause ? [{ path: "reranker", kind: "reranker", message: `Search goes on without reranking. ${cause}` }] : [];
  }

  /** Downloads it if it is missing. `thorough` also repairs it and proves that it runs. Only a cancellation throws. */
  async complete(options: { thorough?: boolean; signal: AbortSignal; onProgress: (progress: Progress) => void }): Promise<void> {
    const { isInProfile, embeddings } = this.options;
    // What stopped the embedding model would stop this one too, after a second wait.
    const model = isInProfile() && embeddings.space() ? this.model() : undefined;
    if (!model || (!options.thorough && (model.state() === "ready" || this.failure?.isRecent))) return;
    try {
      await model.download(options);
      if (options.thorough) await model.score("ready", ["ready"]);
      this.failure = undefined;
    } catch (error) {
      options.signal.throwIfAborted();
      this.failure = new ModelFailure(error);
    }
  }

  isReady(): boolean {
    return !this.failure?.isRecent && this.model()?.state() === "ready";
  }

  /** Has the model load while a search finds its candidates. That search reports any fault. An exact match may leave it nothing to do. */
  startFor(query: string): void {
    if (this.opened?.isLoaded() || query.trim() === "") return;
    if (this.options.isInProfile() && this.isReady() && languageOf(query) === "english" && queryLiterals(query).length === 0)
      this.model()
        ?.score(query, [])
        .catch(() => {});
  }

  async score(query: string, passages: string[]): Promise<number[] | undefined> {
    try {
      const scores = await this.model()?.score(query, passages);
      this.failure = undefined;
      return scores;
    } catch (error) {
      this.failure = new ModelFailure(error);
      return undefined;
    }
  }

  async close(): Promise<void> {
    await this.opened?.close();
  }

  private model(): Reranker | undefined {
    const { choice, embeddings, runtimeDir, idleMs, background } = this.options;
    const languages = embeddings.model()?.languages;
    if (choice === "off" || languages === undefined || (choice === "auto" && languages !== "english")) return undefined;
    return (this.opened ??= createReranker({ runtimeDir, idleMs, foreground: !background }));
  }
}
