import { posix } from "node:path";
import { unescape } from "node:querystring";
import { splitLink } from "../../../api/place";
import { hasScheme } from "../../../platform/markdown";
import type { Item } from "../../index/item";
import type { ItemTable } from "../../index/item-table";
import { termsOf } from "../../language/terms";
import { EDGE_TYPES, type EdgeType } from "../item-facts";
import type { AddedIndex, Renumber } from "./added-index";
import { Edges, type Edge, type Node } from "./edges";

export const GRAPH_DEFAULTS = {
  /** Whether a link between two items can be followed both ways, or only from the newer. */
  link_policy: "both",
  links_per_node: 8,
  /** From this closeness up, two names are one thing. */
  synonym_threshold: 0.6,
  damping: 0.5,
  /** Whether the walk passes through items, and may start at them. Otherwise it stays among things. */
  passage_nodes: true,
  /** The share of the walk that starts at the items that text and vectors found. */
  passage_weight: 0.5,
  edge_types: [...EDGE_TYPES] as string[],
  /** How many things, and how many items, a query starts from. */
  seeds: 20,
};

export interface SavedGraph {
  made: Edge[];
  waiting: number[];
}

/** The others are read from the items. */
const MADE: EdgeType[] = ["related", "synonym"];

/** Items, the things that they name and the notes that they link, with typed edges between them. */
export class Graph implements AddedIndex {
  readonly edges = new Edges();
  /** Items that `link_evolution` has yet to look at. */
  readonly waiting: Set<number>;
  /** Each thing as it was first written. */
  readonly names = new Map<string, string>();
  private readonly thingsByTerm = new Map<string, string[]>();

  constructor(
    private readonly table: ItemTable,
    readonly options: typeof GRAPH_DEFAULTS,
    saved?: SavedGraph,
  ) {
    for (const slot of table.living()) this.read(slot, table.item(slot));
    for (const [type, from, to, weight] of saved?.made ?? [])
      this.edges.set(type, from, to, weight, this.edges.from(to, type).get(from) ?? 0);
    this.waiting = new Set(saved?.waiting);
  }

  add(slot: number, item: Item): void {
    this.read(slot, item);
    this.waiting.add(slot);
  }

  remove(slot: number): void {
    const things = this.thingsOf(slot);
    this.relate(this.table.item(slot), -1);
    for (const type of EDGE_TYPES) this.edges.isolate(slot, type);
    this.waiting.delete(slot);
    for (const thing of things.filter((each) => this.edges.from(each, "mention").size === 0)) {
      this.edges.isolate(thing, "synonym");
      this.names.delete(thing);
    }
  }

  handOver(slot: number, heir: number): void {
    for (const [other, weight] of [...this.edges.from(slot, "related")])
      if (other !== heir && weight > 0) this.link("related", heir, other, weight);
  }

  /** A node that then has too many of this type loses its weakest. */
  link(type: EdgeType, from: Node, to: Node, weight: number): void {
    this.edges.set(type, from, to, weight, type === "related" && this.options.link_policy === "forward" ? 0 : weight);
    for (const node of [from, to]) {
      const strongestFirst = [...this.edges.from(node, type)].filter(([, each]) => each > 0).sort((one, other) => other[1] - one[1]);
      for (const [other] of strongestFirst.slice(this.options.links_per_node)) this.edges.delete(type, node, other);
    }
  }

  thingsOf(slot: number): string[] {
    return [...this.edges.from(slot, "mention").keys()] as string[];
  }

  /** The things whose name has this term: the last `most` to be first named. */
  thingsWith(term: string, most = Infinity): string[] {
    return (this.thingsByTerm.get(term) ?? []).slice(-most).filter((thing) => this.names.has(thing));
  }

  /** The items of the notes that this one links to, and those that link to its note. Each note's share is split among its items. */
  linksOf(slot: number): [Node, number][] {
    return [...this.edges.from(slot, "link").keys()].flatMap((end) => {
      const others = this.edges.from(otherEnd(end as string), "link");
      return Array.from(others.keys(), (other): [Node, number] => [other, 1 / others.size]);
    });
  }

  status(): Record<string, number> {
    // Every item has one edge that only says which note it is in.
    const sizeOf = (type: EdgeType): number => this.edges.size(type) - (type === "link" ? this.table.count : 0);
    const edges = EDGE_TYPES.map((type) => [`${type}_edges`, sizeOf(type)] as const).filter(([, size]) => size > 0);
    return { things: this.names.size, ...Object.fromEntries(edges) };
  }

  optimize(): void {
    for (const [term, things] of this.thingsByTerm) {
      const named = [...new Set(things)].filter((thing) => this.names.has(thing));
      if (named.length > 0) this.thingsByTerm.set(term, named);
      else this.thingsByTerm.delete(term);
    }
  }

  save(renumber: Renumber): SavedGraph {
    const saved = (node: Node): Node => (typeof node === "number" ? renumber(node) : node);
    const made = MADE.flatMap((type) => this.edges.list(type)).map(([type, from, to, weight]): Edge => [
      type,
      saved(from),
      saved(to),
      weight,
    ]);
    return { made, waiting: [...this.waiting].map(renumber) };
  }

  private read(slot: number, item: Item): void {
    for (const [thing, name] of thingsIn(item)) {
      this.edges.set("mention", slot, thing, 1);
      if (this.names.has(thing)) continue;
      this.names.set(thing, name);
      for (const term of thing.split(" ")) {
        if (!this.thingsByTerm.has(term)) this.thingsByTerm.set(term, []);
        this.thingsByTerm.get(term)?.push(thing);
      }
    }
    for (const end of linkEndsOf(item)) this.edges.set("link", slot, end, 1);
    this.relate(item, 1);
  }

  private relate({ triples = [] }: Item, change: 1 | -1): void {
    for (const [subject, object] of triples.map(([one, , other]) => [thingOf(one), thingOf(other)])) {
      if (subject && object && subject !== object) this.edges.count("relation", subject, object, change);
    }
  }
}

const NAME_BEFORE_A_WORD = /(?<!\S)\p{Lu}\S*(?: \p{Lu}\S*)*(?= \p{Ll})/gu;

/** A thing's node is its terms, so that "Connection Pools" and "the connection pool" are one. Empty if it has none. */
function thingOf(name: string): string {
  return [...termsOf(name)].join(" ");
}

/** What an item names, by node, each as it is written there. */
function thingsIn({ entities = [], keywords = [], triples = [] }: Item): Map<string, string> {
  const phrases = [...keywords, ...triples.flatMap(([subject, , object]) => [subject, object])];
  // "The Redis cache" also names Redis.
  const names = [...phrases, ...phrases.flatMap((phrase) => phrase.match(NAME_BEFORE_A_WORD) ?? []), ...entities];
  return new Map(names.map((name) => [thingOf(name), name] as const).filter(([thing]) => thing !== ""));
}

/** `<name` stands for being in a note, and `>name` for linking to it. So a link holds whichever of its ends is written first. */
function linkEndsOf({ entry }: Item): string[] {
  const own = noteName(entry.path);
  const linked = entry.links.filter((target) => !hasScheme(target) && !target.startsWith("#")).map(noteName);
  return [`<${own}`, ...linked.flatMap((name) => (name === own ? [] : `>${name}`))];
}

function otherEnd(end: string): string {
  return (end.startsWith("<") ? ">" : "<") + end.slice(1);
}

/** A wiki link gives only a file's name, so no more of a path is compared. */
function noteName(target: string): string {
  const name = posix.basename(splitLink(target.split("|")[0]).target.replaceAll("\\", "/")).replace(/\.md$/i, "");
  return unescape(name)
    .normalize("NFC")
    .toLowerCase()
    .replace(/[\s_-]+/g, " ");
}
