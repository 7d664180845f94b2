import type { Meaning } from "../../search/meaning";
import type { Profile } from "../profile";

/** The embedding models that profiles ask for besides the one in use. */
export class FurtherModels {
  private readonly open = new Map<string, Meaning>();

  constructor(
    private readonly inUse: Meaning,
    private readonly meaningOf: (preset: string) => Meaning,
  ) {}

  of({ steps }: Profile): Meaning[] {
    const presets = steps["pre-retrieval"].flatMap(({ strategy, options }) => strategy.models?.(options) ?? []);
    return [...new Set(presets.map((preset) => this.named(preset)))].filter((each) => each !== this.inUse);
  }

  /** With search by meaning turned off, no profile turns it on. */
  named(preset?: string): Meaning {
    if (preset === undefined || (this.inUse.modelName() ?? preset) === preset) return this.inUse;
    if (!this.open.has(preset)) this.open.set(preset, this.meaningOf(preset));
    return this.open.get(preset) as Meaning;
  }

  async close(): Promise<void> {
    const open = [...this.open.values()];
    this.open.clear();
    await Promise.all(open.map((meaning) => meaning.close()));
  }
}
