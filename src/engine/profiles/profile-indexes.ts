import type { ProfileHoldings } from "../../api/memory";
import type { Embeddings } from "../index/embeddings";
import { passes } from "../index/filters";
import type { Item } from "../index/item";
import type { ChatModel } from "../models/chat/chat-model";
import { placeOfSource } from "../ranking/indexes/source-key";
import type { ItemStore } from "../ranking/item-store";
import type { Profile } from "../ranking/profile";
import type { EntryStatus } from "../status/entry-status";
import { ProfileIndex, type FollowOptions, type ProfileIndexOptions } from "./profile-index";
import { decodingOnce, type Retriever } from "./retriever";

export interface ProfileIndexesOptions extends Omit<ProfileIndexOptions, "profile" | "variant" | "models" | "chat"> {
  embeddings: Embeddings;
  embeddingsOf: (preset: string) => Embeddings;
  chat: () => ChatModel | undefined;
}

/** A profile that is only being tried spends no chat tokens. */
export interface ProfileUse {
  profile: Profile;
  isTrial?: boolean;
}

const KEEP_IDLE_MS = 5 * 60_000;

/** The open indexes of profiles other than `default`. */
export class ProfileIndexes {
  private readonly open = new Map<string, { identity: string; index: ProfileIndex; idle?: NodeJS.Timeout }>();
  private readonly models: FurtherModels;
  private chat?: ChatModel;

  constructor(private readonly options: ProfileIndexesOptions) {
    this.models = new FurtherModels(options.embeddings, options.embeddingsOf);
  }

  async follow(use: ProfileUse, options: FollowOptions): Promise<void> {
    // A profile can come with a repository, so its further models are fetched only on request.
    const { budgetMs, signal, onProgress, thorough: download } = options;
    const persist = this.options.storage.mayWrite;
    for (const embeddings of this.models.of(use.profile)) await embeddings.complete({ persist, budgetMs, signal, onProgress, download });
    const index = this.indexOf(use);
    // The run that is under way may be a hurried one.
    if (budgetMs === undefined) await index.idle();
    await index.follow(options);
  }

  report(use: ProfileUse): ProfileHoldings {
    const index = this.indexOf(use);
    index.look();
    return index.report();
  }

  pending(use: ProfileUse): number {
    return this.indexOf(use).contents.intake.pending;
  }

  holdings(use: ProfileUse): ItemStore {
    return this.indexOf(use).contents.holdings;
  }

  retriever(use: ProfileUse): Retriever {
    const index = this.indexOf(use);
    const { contents } = index;
    const { structure, usage, work } = contents;
    const present = presentItems(this.options);
    return {
      profile: use.profile,
      structure: decodingOnce(structure),
      chat: use.isTrial ? undefined : this.chat,
      built: work.steps,
      embed: (query, model) => this.models.named(model).embed(query),
      shown: (slot, { filter }) => present(usage.sourcesOf(slot)).filter(({ entry }) => passes(entry, filter)),
      count: (filter) => contents.countEntries(filter),
      strengthen: (slots, now) =>
        index.uses.add(
          slots.flatMap((slot) => usage.sourcesOf(slot)),
          now,
          { persist: this.options.storage.mayWrite },
        ),
    };
  }

  /** Waits for work that is under way, and lets go of everything. */
  async close(): Promise<void> {
    const open = [...this.open.values()];
    this.open.clear();
    for (const { idle } of open) clearTimeout(idle);
    await Promise.all([this.models.close(), ...open.map(({ index }) => index.stop())]);
  }

  private indexOf({ profile, isTrial }: ProfileUse): ProfileIndex {
    const { embeddings } = this.options;
    // While the chosen model is away, its stand-in index is not worth a chat model's time.
    const isStandIn = embeddings.model() !== undefined && !embeddings.space();
    const chat = isTrial || isStandIn ? undefined : (this.chat ??= withHalfTheCap(this.options.chat()));
    const variant = `${embeddings.space()?.id ?? "none"}${chat ? ".chat" : ""}`;
    const models = [embeddings, ...this.models.of(profile)];
    const identity = JSON.stringify([variant, models.length, profile.recipe, profile.structureOptions]);
    const known = this.open.get(profile.name);
    clearTimeout(known?.idle);
    const index = known?.identity === identity ? known.index : new ProfileIndex({ ...this.options, profile, variant, models, chat });
    if (known && known.index !== index) void known.index.stop();
    const idle = isTrial ? setTimeout(() => this.open.delete(profile.name), KEEP_IDLE_MS).unref() : undefined;
    this.open.set(profile.name, { identity, index, idle });
    return index;
  }
}

/** A profile may ask about every entry, and learning must not starve for it. */
function withHalfTheCap(chat: ChatModel | undefined): ChatModel | undefined {
  if (!chat) return undefined;
  const ask: ChatModel["ask"] = (question) => {
    const { tokensToday, dailyTokenLimit } = chat.usage();
    return tokensToday < dailyTokenLimit / 2 ? chat.ask(question) : Promise.resolve("unavailable");
  };
  return { ...chat, ask };
}

/** For one search. The catalog has the last word, so an index that lags shows no deleted or forgotten entry, and no old line numbers. */
function presentItems({ entryStatus }: { entryStatus: EntryStatus }): (sources: string[]) => Item[] {
  const files = new Map<string, Map<string, Item>>();
  const present = ({ path, id }: { path: string; id: string }): Item | undefined => {
    if (!files.has(path)) files.set(path, new Map(entryStatus.visibleItemsIn(path).map((item) => [item.entry.id, item])));
    return files.get(path)?.get(id);
  };
  return (sources) => sources.flatMap((source) => present(placeOfSource(source)) ?? []);
}

/** The embedding models that profiles ask for besides the one in use. */
class FurtherModels {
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
