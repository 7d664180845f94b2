import type { Embeddings } from "../index/embeddings";
import type { Profile } from "../ranking/profile";

/** The embedding models that profiles ask for besides the one in use. */
export class FurtherModels {
  private readonly open = new Map<string, Embeddings>();

  constructor(
    private readonly inUse: Embeddings,
    private readonly embeddingsOf: (preset: string) => Embeddings,
  ) {}

  of({ steps }: Profile): Embeddings[] {
    const presets = steps["pre-retrieval"].flatMap(({ strategy, options }) => strategy.models?.(options) ?? []);
    return [...new Set(presets.map((preset) => this.named(preset)))].filter((each) => each !== this.inUse);
  }

  /** With search by meaning turned off, no profile turns it on. */
  named(preset?: string): Embeddings {
    if (preset === undefined || (this.inUse.model()?.name ?? preset) === preset) return this.inUse;
    if (!this.open.has(preset)) this.open.set(preset, this.embeddingsOf(preset));
    return this.open.get(preset) as Embeddings;
  }

  async close(): Promise<void> {
    const open = [...this.open.values()];
    this.open.clear();
    await Promise.all(open.map((embeddings) => embeddings.close()));
  }
}
