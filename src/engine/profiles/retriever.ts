import type { StageTrace } from "../../api/profiles";
import type { Filter } from "../index/filters";
import type { QueryVector } from "../index/embeddings";
import type { Item } from "../index/item";
import type { ChatModel } from "../models/chat/chat-model";
import type { Profile } from "../ranking/profile";
import type { Query } from "../ranking/query";
import type { Structure } from "../ranking/stages";

/** One profile, ready for one search. */
export interface Retriever {
  profile: Profile;
  structure: Structure;
  chat?: ChatModel;
  embed: (query: Query, model?: string) => Promise<QueryVector | undefined>;
  /** The entries that an item is shown as, as they are now. */
  shown(slot: number, query: Query): Item[];
  /** How many entries it can find. */
  count(filter?: Filter): number;
  strengthen?(slots: number[], now: Date): void;
  /** Why the answer is not wholly that of the profile that was asked for. */
  caveat?: string;
  /** What its insertion stages have done. */
  built?: StageTrace[];
}

/** For one search, in which step after step reads the same few items, and the best are then shown. */
export function decodingOnce(structure: Structure): Structure {
  const items = new Map<number, Item>();
  return { ...structure, item: (slot) => items.get(slot) ?? (items.set(slot, structure.item(slot)).get(slot) as Item) };
}
