import type { ProfileHoldings } from "../../core/api";
import type { ChatModel } from "../../models/chat/chat-model";
import { passes } from "../../search/filters";
import type { Meaning } from "../../search/meaning";
import type { Holdings } from "../holdings";
import type { Profile } from "../profile";
import type { Retriever } from "../retriever";
import { FurtherModels } from "./further-models";
import { OwnIndex, type FollowOptions, type OwnIndexOptions } from "./own-index";
import { presentItems } from "./present-items";

export interface OwnIndexesOptions extends Omit<OwnIndexOptions, "profile" | "variant" | "meanings" | "chat"> {
  meaning: Meaning;
  meaningOf: (preset: string) => Meaning;
  chat: () => Promise<ChatModel | undefined>;
}

/** A profile that is only being tried spends no chat tokens. */
export interface Use {
  profile: Profile;
  isTrial?: boolean;
}

const KEEP_IDLE_MS = 5 * 60_000;

/** The open indexes of profiles other than `default`. */
export class OwnIndexes {
  private readonly open = new Map<string, { identity: string; index: OwnIndex; idle?: NodeJS.Timeout }>();
  private readonly models: FurtherModels;
  private chat?: Promise<ChatModel | undefined>;

  constructor(private readonly options: OwnIndexesOptions) {
    this.models = new FurtherModels(options.meaning, options.meaningOf);
  }

  async follow(use: Use, options: FollowOptions): Promise<void> {
    // A profile can come with a repository, so its further models are fetched only on request.
    const { budgetMs, signal, onProgress, thorough: download } = options;
    const persist = this.options.mayWrite();
    for (const meaning of this.models.of(use.profile)) await meaning.complete({ persist, budgetMs, signal, onProgress, download });
    const index = await this.indexOf(use);
    // The run that is under way may be a hurried one.
    if (budgetMs === undefined) await index.idle();
    await index.follow(options);
  }

  async report(use: Use): Promise<ProfileHoldings> {
    const index = await this.indexOf(use);
    index.look();
    return index.report();
  }

  async pending(use: Use): Promise<number> {
    return (await this.indexOf(use)).contents.intake.pending;
  }

  async holdings(use: Use): Promise<Holdings> {
    return (await this.indexOf(use)).contents.holdings;
  }

  async retriever(use: Use): Promise<Retriever> {
    const index = await this.indexOf(use);
    const { structure, lives, work } = index.contents;
    const present = presentItems(this.options);
    return {
      profile: use.profile,
      structure,
      chat: use.isTrial ? undefined : await this.chat,
      built: work.steps,
      embed: (query, model) => this.models.named(model).embed(query),
      shown: (slot, { filter }) => present(lives.sourcesOf(slot)).filter(({ entry }) => passes(entry, filter)),
      strengthen: (slots, now) =>
        index.uses.add(
          slots.flatMap((slot) => lives.sourcesOf(slot)),
          now,
          { persist: this.options.mayWrite() },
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

  private async indexOf({ profile, isTrial }: Use): Promise<OwnIndex> {
    const { meaning } = this.options;
    // While the chosen model is away, its stand-in index is not worth a chat model's time.
    const isStandIn = meaning.modelName() !== undefined && !meaning.space();
    const chat =
      isTrial || isStandIn ? undefined : await (this.chat ??= this.options.chat().then((model) => model && withHalfTheCap(model)));
    const variant = `${meaning.space()?.id ?? "none"}${chat ? ".chat" : ""}`;
    const meanings = [meaning, ...this.models.of(profile)];
    const identity = JSON.stringify([variant, meanings.length, profile.recipe, profile.structureOptions]);
    const known = this.open.get(profile.name);
    clearTimeout(known?.idle);
    const index = known?.identity === identity ? known.index : new OwnIndex({ ...this.options, profile, variant, meanings, chat });
    if (known && known.index !== index) void known.index.stop();
    const idle = isTrial ? setTimeout(() => this.open.delete(profile.name), KEEP_IDLE_MS).unref() : undefined;
    this.open.set(profile.name, { identity, index, idle });
    return index;
  }
}

/** A profile may ask about every entry, and digests must not starve for it. */
function withHalfTheCap(chat: ChatModel): ChatModel {
  const ask: ChatModel["ask"] = (question) => {
    const { tokensToday, dailyTokenLimit } = chat.usage();
    return tokensToday < dailyTokenLimit / 2 ? chat.ask(question) : Promise.resolve("unavailable");
  };
  return { ...chat, ask };
}
