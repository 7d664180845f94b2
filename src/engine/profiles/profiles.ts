import type { ProfileHoldings } from "../../api/profiles";
import { DEFAULT_PROFILE, type Settings } from "../../api/settings";
import { causeOf, type Warning } from "../../platform/errors";
import { count } from "../../platform/strings";
import { within } from "../../platform/waiting";
import { withRemedy, type Embeddings } from "../index/embeddings";
import { passes } from "../index/filters";
import type { Item } from "../index/item";
import type { ChatModel } from "../models/chat/chat-model";
import { placeOfSource } from "../ranking/indexes/source-key";
import { ItemStore } from "../ranking/item-store";
import { structureOver, type Profile } from "../ranking/profile";
import type { EntryStatus } from "../status/entry-status";
import type { Layout } from "../store/layout";
import { FurtherModels } from "./further-models";
import { loadProfile } from "./load-profile";
import { ProfileIndex, type FollowOptions, type ProfileIndexOptions } from "./profile-index";
import { decodingOnce, type Retriever } from "./retriever";

export interface ProfilesOptions extends Omit<ProfileIndexOptions, "profile" | "variant" | "models" | "chat"> {
  embeddings: Embeddings;
  embeddingsOf: (preset: string) => Embeddings;
  chat: () => ChatModel | undefined;
  settings: Settings;
  layout: Layout;
  /** `default`. Its index is the catalog. */
  standard: Profile;
  background: boolean;
}

/** How long a search waits for a profile to take in new entries: in a process that goes on working, and in one that does not. */
const WAIT_MS = { background: 1000, oneOff: 10_000 };
/** With more entries than this still to take in, `default` knows better. */
const FEW = 20;
const KEEP_IDLE_MS = 5 * 60_000;

/** Which profile is in force, and the way to search with it or with any other. */
export class Profiles {
  active: Profile;
  warnings: Warning[] = [];
  /** The indexes of profiles other than `default`. */
  private readonly open = new Map<string, { identity: string; index: ProfileIndex; idle?: NodeJS.Timeout }>();
  private readonly models: FurtherModels;
  private chat?: ChatModel;

  constructor(private readonly options: ProfilesOptions) {
    this.active = options.standard;
    this.models = new FurtherModels(options.embeddings, options.embeddingsOf);
  }

  /** Throws an error that names the fault and the choices. */
  named(given: string): Profile {
    const { standard, settings, layout } = this.options;
    const name = given.trim().toLowerCase();
    return name === DEFAULT_PROFILE ? standard : loadProfile(name, settings, layout);
  }

  /** Reads the profile again, since its file may have been edited. A fault in it must not take search away. */
  refresh(): Profile {
    try {
      this.active = this.named(this.options.settings.profile);
      this.warnings = [];
    } catch (error) {
      this.active = this.options.standard;
      this.warnings = [{ path: "settings", kind: "settings", message: `${causeOf(error)} The default is used.` }];
    }
    return this.active;
  }

  /** Brings the index of the profile in force up to date with the catalog. */
  async complete(options: Omit<FollowOptions, "budgetMs">): Promise<void> {
    await this.follow(this.refresh(), options);
  }

  /** Works on a profile's index for about this long. It does not wait for a longer run that is under way. */
  async advance(profile: Profile, budgetMs: number): Promise<void> {
    await within(budgetMs * 1.5, this.follow(profile, { budgetMs }));
  }

  /** Nothing for `default`. */
  holdings(profile = this.active): ProfileHoldings | undefined {
    return isStandard(profile) ? undefined : this.indexOf(profile).report();
  }

  async retriever(profile: Profile): Promise<Retriever> {
    if (isStandard(profile)) return this.standardRetriever();
    const { background } = this.options;
    const fault = await this.advance(profile, WAIT_MS[background ? "background" : "oneOff"]).catch(causeOf);
    const { pending } = this.indexOf(profile).contents.intake;
    const waiting = `The ${profile.name} profile has yet to take in ${count(pending, "entry", "entries")}${fault ? ` (${fault})` : ""}`;
    if (pending > FEW) return { ...this.standardRetriever(), caveat: withRemedy(`${waiting}, so default answered.`, background) };
    return { ...this.retrieverOver(profile), ...(pending > 0 && { caveat: withRemedy(`${waiting}.`, background) }) };
  }

  /** Has the profile in force drop, and save without, the entries that are gone. */
  async dropWhatIsGone(): Promise<void> {
    await this.follow(this.active, { budgetMs: 0 });
  }

  /** The profile's items, for measuring. */
  stored(): ItemStore {
    return isStandard(this.active) ? new ItemStore(this.options.catalog.collection) : this.indexOf(this.active).contents.holdings;
  }

  /** Waits for work that is under way, and lets go of everything. What is asked for afterwards is opened afresh. */
  async close(): Promise<void> {
    const open = [...this.open.values()];
    this.open.clear();
    for (const { idle } of open) clearTimeout(idle);
    await Promise.all([this.models.close(), ...open.map(({ index }) => index.stop())]);
  }

  standardRetriever(): Retriever {
    const { standard, catalog, entryStatus, embeddings } = this.options;
    entryStatus.current();
    // Held for the whole search: a save swaps the catalog's collection, and with it every slot.
    const { collection } = catalog;
    const structure = decodingOnce(structureOver(collection, standard));
    return {
      profile: standard,
      structure,
      embed: (query) => embeddings.embed(query),
      shown: (slot) => [structure.item(slot)],
      count: (filter) => (filter ? collection.allowed(filter).reduce((sum, each) => sum + each, 0) : collection.visibleCount),
    };
  }

  private async follow(profile: Profile, options: FollowOptions): Promise<void> {
    if (isStandard(profile)) return;
    // A profile can come with a repository, so its further models are fetched only on request.
    const { budgetMs, signal, onProgress, thorough: download } = options;
    const persist = this.options.storage.mayWrite;
    for (const embeddings of this.models.of(profile)) await embeddings.complete({ persist, budgetMs, signal, onProgress, download });
    const index = this.indexOf(profile);
    // The run that is under way may be a hurried one.
    if (budgetMs === undefined) await index.idle();
    await index.follow(options);
  }

  private retrieverOver(profile: Profile): Retriever {
    const index = this.indexOf(profile);
    const { contents } = index;
    const { structure, usage, work } = contents;
    const present = presentItems(this.options);
    return {
      profile,
      structure: decodingOnce(structure),
      chat: this.isTrial(profile) ? undefined : this.chat,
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

  /** A profile that is only being tried spends no chat tokens. */
  private isTrial({ name }: Profile): boolean {
    return name !== this.active.name;
  }

  private indexOf(profile: Profile): ProfileIndex {
    const isTrial = this.isTrial(profile);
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

function isStandard({ name }: Profile): boolean {
  return name === DEFAULT_PROFILE;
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
