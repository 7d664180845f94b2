import type { ProfileHoldings, Warning } from "../../api/memory";
import { DEFAULT_PROFILE, type Settings } from "../../api/settings";
import { causeOf } from "../../platform/errors";
import { count } from "../../platform/strings";
import { within } from "../../platform/waiting";
import { withRemedy } from "../index/embeddings";
import { ItemStore } from "../ranking/item-store";
import { structureOver, type Profile } from "../ranking/profile";
import type { Layout } from "../store/layout";
import type { FollowOptions } from "./profile-index";
import { ProfileIndexes, type ProfileIndexesOptions, type ProfileUse } from "./profile-indexes";
import { decodingOnce, type Retriever } from "./retriever";

export interface ProfilesOptions extends ProfileIndexesOptions {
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

/** Which profile is in force, and the way to search with it or with any other. */
export class Profiles {
  active: Profile;
  warnings: Warning[] = [];
  private readonly indexes: ProfileIndexes;

  constructor(private readonly options: ProfilesOptions) {
    this.active = options.standard;
    this.indexes = new ProfileIndexes(options);
  }

  /** Throws an error that names the fault and the choices. */
  async named(given: string): Promise<Profile> {
    const { standard, settings, layout } = this.options;
    const name = given.trim().toLowerCase();
    return name === DEFAULT_PROFILE ? standard : (await import("./load-profile")).loadProfile(name, settings, layout);
  }

  /** Reads the profile again, since its file may have been edited. A fault in it must not take search away. */
  async refresh(): Promise<Profile> {
    try {
      this.active = await this.named(this.options.settings.profile);
      this.warnings = [];
    } catch (error) {
      this.active = this.options.standard;
      this.warnings = [{ path: "settings", kind: "settings", message: `${causeOf(error)} The default is used.` }];
    }
    return this.active;
  }

  /** Brings the index of the profile in force up to date with the catalog. */
  async complete(options: Omit<FollowOptions, "budgetMs">): Promise<void> {
    const use = this.useOf(await this.refresh());
    if (use) await this.indexes.follow(use, options);
  }

  /** Works on a profile's index for about this long. It does not wait for a longer run that is under way. */
  async advance(profile: Profile, budgetMs: number): Promise<void> {
    const use = this.useOf(profile);
    if (use) await within(budgetMs * 1.5, this.indexes.follow(use, { budgetMs }));
  }

  /** Nothing for `default`. */
  holdings(profile = this.active): ProfileHoldings | undefined {
    const use = this.useOf(profile);
    return use && this.indexes.report(use);
  }

  async retriever(profile: Profile): Promise<Retriever> {
    const use = this.useOf(profile);
    if (!use) return this.standardRetriever();
    const { background } = this.options;
    const { indexes } = this;
    const fault = await this.advance(profile, WAIT_MS[background ? "background" : "oneOff"]).catch(causeOf);
    const pending = indexes.pending(use);
    const waiting = `The ${profile.name} profile has yet to take in ${count(pending, "entry", "entries")}${fault ? ` (${fault})` : ""}`;
    if (pending > FEW) return { ...this.standardRetriever(), caveat: withRemedy(`${waiting}, so default answered.`, background) };
    return { ...indexes.retriever(use), ...(pending > 0 && { caveat: withRemedy(`${waiting}.`, background) }) };
  }

  /** Has the profile in force drop, and save without, the entries that are gone. */
  async dropWhatIsGone(): Promise<void> {
    const use = this.useOf(this.active);
    if (use) await this.indexes.follow(use, { budgetMs: 0 });
  }

  /** The profile's items, for measuring. */
  stored(): ItemStore {
    const use = this.useOf(this.active);
    return use ? this.indexes.holdings(use) : new ItemStore(this.options.catalog.collection);
  }

  /** What is asked for afterwards is opened afresh. */
  async close(): Promise<void> {
    await this.indexes.close();
  }

  private useOf(profile: Profile): ProfileUse | undefined {
    return profile.name === DEFAULT_PROFILE ? undefined : { profile, isTrial: profile.name !== this.active.name };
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
}
