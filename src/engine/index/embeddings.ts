import type { ModeReport } from "../../api/search";
import type { Progress, Status } from "../../api/status";
import { closenessOf, dot } from "../../platform/vectors";
import { within } from "../../platform/waiting";
import { ModelFailure } from "../models/local-model";
import { createEmbedder } from "../models/open-models";
import type { ModelInfo } from "../models/presets";
import { languageOf, LANGUAGES, type Language } from "../text/language";
import type { Catalog } from "./catalog";
import type { ItemTable } from "./item-table";
import { StatementVectors } from "./statement-vectors";
import type { Storage } from "./storage";
import type { VectorMatrix } from "./vector-matrix";
import { Vectors, type FillOptions } from "./vectors";

export interface EmbeddingsOptions {
  choice: string;
  displayLanguage?: string;
  runtimeDir: string;
  idleMs?: number;
  /** The process stays up and completes the vectors by itself. */
  background: boolean;
  catalog: Catalog;
  storage: Storage;
  /** The model has finished loading, after a query went without it. */
  onReady: () => void;
  /** The keys of vectors that profiles still need. */
  usedElsewhere: () => number[];
}

const TYPING_WAIT_MS = 400;

/** Search by meaning: which model is in use, whether it can answer, and if not, why. */
export class Embeddings {
  embeddedSinceOpen = 0;
  private active?: { name: string; vectors: Vectors; statements: StatementVectors; unindexed: Map<string, Float32Array | undefined> };
  private chosenAt = -1;
  private failure?: ModelFailure;
  private downloading = false;
  private early?: { text: string; vectors: Vectors; embedding: Promise<Float32Array[]> };

  constructor(private readonly options: EmbeddingsOptions) {}

  report(): ModeReport {
    const vectors = this.vectors();
    const { table } = this.options.catalog.collection;
    const keyword = (reason: string): ModeReport => ({ mode: "keyword", reason });
    if (!vectors) return keyword("Search by meaning is turned off: the model is set to none.");
    if (this.failure) return keyword(this.failure.message);
    const { name } = vectors.embedder.model;
    const { background } = this.options;
    const state = vectors.embedder.state();
    if (state !== "ready") {
      const is = this.downloading ? "downloading" : state === "damaged" ? state : `${state} yet`;
      return keyword(withRemedy(`The ${name} model is ${is}.`, background));
    }
    const pending = vectors.pending(table).length;
    if (pending === 0) return { mode: "hybrid" };
    const reason = `Entries that are not embedded yet are found by keyword only: ${pending.toLocaleString("en")} of ${table.count.toLocaleString("en")}.`;
    return { mode: pending < table.count ? "hybrid" : "keyword", reason: withRemedy(reason, background) };
  }

  model(): ModelInfo | undefined {
    return this.vectors()?.embedder.model;
  }

  rowBytes(): number {
    return this.vectors()?.matrix?.rowBytes ?? 0;
  }

  status(): Status["model"] {
    const vectors = this.vectors();
    if (!vectors) return undefined;
    const { table } = this.options.catalog.collection;
    const pending = vectors.pending(table).length;
    const { embedder } = vectors;
    return {
      name: embedder.model.name,
      downloaded: embedder.state() === "ready",
      embedded: table.count - pending,
      pending,
      embeddedSinceOpen: this.embeddedSinceOpen,
    };
  }

  get failedAt(): number | undefined {
    return this.failure?.at;
  }

  /** Nothing while the model cannot be used. */
  space(): VectorSpace | undefined {
    const vectors = this.usable();
    if (!vectors) return undefined;
    const { id, relatedCosine } = vectors.embedder.model;
    const cover = async (texts: string[]): Promise<void> => {
      const embedded = await vectors.cover(texts).catch((error: unknown) => (this.fail(error), Promise.reject(error as Error)));
      this.embeddedSinceOpen += embedded;
    };
    return { id, relatedCosine, matrix: () => vectors.matrix, cover };
  }

  understands(text: string): boolean {
    return !this.unknownLanguages().includes(languageOf(text));
  }

  /**
   * Embeds what is missing, and returns how many texts that was. A fault becomes the reason in `report`; only a cancellation throws.
   * `thorough` also repairs the model and proves that it runs. Without `download`, a missing model is left missing.
   * The table is the catalog's, unless a profile gives its own.
   */
  async complete(options: Omit<FillOptions, "table"> & { table?: ItemTable; download?: boolean }): Promise<number> {
    const vectors = this.vectors();
    if (!vectors || (this.failure?.isRecent && !options.thorough)) return 0;
    const { embedder } = vectors;
    try {
      if (options.thorough || (options.download && embedder.state() !== "ready"))
        await this.download(vectors, options.signal, options.onProgress);
      if (embedder.state() !== "ready") return 0;
      const { table = this.options.catalog.collection.table } = options;
      const embedded = await vectors.fill({ ...options, table, usedElsewhere: options.table ? undefined : this.options.usedElsewhere });
      this.embeddedSinceOpen += embedded;
      if (options.thorough && embedded === 0) await embedder.embed(["ready"], "query");
      if (options.thorough || embedded > 0) this.failure = undefined;
      return embedded;
    } catch (error) {
      options.signal?.throwIfAborted();
      if (vectors === this.active?.vectors) this.fail(error);
      return 0;
    }
  }

  /** Has the model load and embed the query while the index opens. The index may yet choose another model. */
  startOn(text: string): void {
    if (this.options.choice === "auto") this.options.catalog.recallModelChoice();
    const vectors = this.vectors();
    if (!vectors?.cache.isSaved() || vectors.embedder.state() !== "ready") return;
    this.early = { text, vectors, embedding: vectors.embedder.embed([text], "query") };
    // The search reports a fault when it comes for the vector.
    this.early.embedding.catch(() => {});
  }

  /** Gives nothing when search by meaning cannot help this query now. */
  async embed({ text, typing }: { text: string; typing: boolean }): Promise<QueryVector | undefined> {
    const vectors = this.usable();
    if (!vectors) return undefined;
    const { table } = this.options.catalog.collection;
    if (vectors.pending(table).length === table.count) return undefined;

    const { embedder } = vectors;
    const wasLoaded = embedder.isLoaded();
    const early = this.early?.text === text && this.early.vectors === vectors ? this.early.embedding : undefined;
    this.early = undefined;
    const embedding = (early ?? embedder.embed([text], "query")).then(
      ([vector]) => ((this.failure = undefined), vector),
      (error: unknown) => this.fail(error),
    );
    const vector = await (typing && !wasLoaded ? within(TYPING_WAIT_MS, embedding) : embedding);
    if (!vector) void embedding.then(this.options.onReady);
    const { matrix } = vectors;
    if (!vector || !matrix) return undefined;
    const { relatedCosine, translates } = embedder.model;
    const matchWords: QueryVector["matchWords"] = translates && ((query, passages) => embedder.matchWords(query, passages));
    return { vector, matrix, relatedCosine, understood: this.understands(text), unknown: this.unknownLanguages(), matchWords };
  }

  /** Unit vectors for comparing short statements, or nothing when the model cannot help now. A text in a language that it does not know gets none. */
  async vectorsOf(
    texts: string[],
  ): Promise<{ vectors: (Float32Array | undefined)[]; paraphraseCosine: number; relatedCosine: number } | undefined> {
    const embedder = this.usable()?.embedder;
    const { active } = this;
    if (!embedder || !active) return undefined;
    try {
      const byText = await active.statements.of(texts.filter((text) => text.trim() !== "" && this.understands(text)));
      const { paraphraseCosine, relatedCosine } = embedder.model;
      return { vectors: texts.map((text) => byText.get(text)), paraphraseCosine, relatedCosine };
    } catch (error) {
      return active === this.active ? this.fail(error) : undefined;
    }
  }

  /** How far each text is past the threshold for related text, or -1 when the model cannot say. Their vectors are never saved. */
  async closenessOfUnindexed(query: { text: string; typing: boolean }, texts: string[]): Promise<number[]> {
    const embedder = this.usable()?.embedder;
    const { active } = this;
    const unknown = texts.map(() => -1);
    if (!embedder || !active || !this.understands(query.text)) return unknown;
    if (query.typing && !embedder.isLoaded()) return unknown;
    try {
      const [asked] = await embedder.embed([query.text], "query");
      const vectors = new Map(texts.map((text) => [text, active.unindexed.get(text)]));
      const missing = texts.filter((text) => !vectors.get(text) && this.understands(text));
      if (missing.length > 0) (await embedder.embed(missing, "passage")).forEach((vector, at) => vectors.set(missing[at], vector));
      active.unindexed = vectors;
      const { relatedCosine } = embedder.model;
      return texts.map((text) => vectors.get(text)).map((vector) => (vector ? closenessOf(dot(asked, vector), relatedCosine) : -1));
    } catch (error) {
      this.fail(error);
      return unknown;
    }
  }

  async close(): Promise<void> {
    await this.active?.vectors.embedder.close();
  }

  private async download({ embedder }: Vectors, signal?: AbortSignal, onProgress?: (progress: Progress) => void): Promise<void> {
    this.downloading = true;
    await embedder.download({ signal, onProgress }).finally(() => (this.downloading = false));
  }

  private vectors(): Vectors | undefined {
    const { choice, displayLanguage = "en", catalog, runtimeDir, idleMs, background, storage } = this.options;
    if (choice === "none" || this.chosenAt === catalog.version) return this.active?.vectors;
    this.chosenAt = catalog.version;
    if (choice === "auto" && !/^en\b/i.test(displayLanguage)) catalog.chooseMultilingual();
    const name = choice !== "auto" ? choice : catalog.isMultilingual() ? "multilingual" : "english";
    if (name !== this.active?.name) {
      void this.close();
      this.failure = undefined;
      const embedder = createEmbedder({ model: name, runtimeDir, idleMs, foreground: !background });
      this.active = {
        name,
        vectors: new Vectors(embedder, storage),
        statements: new StatementVectors(embedder, storage),
        unindexed: new Map(),
      };
    }
    return this.active.vectors;
  }

  private unknownLanguages(): Language[] {
    const known = this.model()?.languages ?? "any";
    return LANGUAGES.filter((language) => known !== "any" && language !== known && language !== "english");
  }

  private fail(error: unknown): undefined {
    this.failure = new ModelFailure(error);
  }

  /** Nothing while the model is off, resting after a failure or not downloaded. */
  private usable(): Vectors | undefined {
    const vectors = this.vectors();
    return !this.failure?.isRecent && vectors?.embedder.state() === "ready" ? vectors : undefined;
  }
}

/** A process that stays up completes the index by itself. */
export function withRemedy(reason: string, background: boolean): string {
  return background || reason.includes("memory index") ? reason : `${reason} Run \`memory index\`.`;
}

export interface QueryVector {
  vector: Float32Array;
  matrix: VectorMatrix;
  /** Under this cosine, an entry is probably about something else. */
  relatedCosine: number;
  /** False when the model does not know the query's language. */
  understood: boolean;
  /** The languages that the model does not know. */
  unknown?: Language[];
  /** How nearly each passage has the query's words, in any language. Only from a model that knows their translations. */
  matchWords?: (query: string, passages: string[]) => Promise<number[]>;
}

/** One model's vectors of the items. */
export interface VectorSpace {
  id: string;
  relatedCosine: number;
  matrix(): VectorMatrix | undefined;
  /** Embeds those of the texts that have no vector. */
  cover(texts: string[]): Promise<void>;
}
