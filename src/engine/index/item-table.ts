import { ROLES, type Layer } from "../../api/entry";
import { numericHash } from "../../platform/hashes";
import { roleOf, substanceOf } from "../records/roles";
import { languageOf, LANGUAGES } from "../text/language";
import { askingShare } from "../text/sentences";
import { packSections, unpackSections, viewAs, asUints, alreadyFilled, type Fill } from "./binary";
import { deserialize, embeddingText, serialize, type Item } from "./item";

const COLUMNS = {
  alive: Uint8Array,
  time: Float64Array,
  terms: Uint32Array,
  vectorKey: Float64Array,
  path: Uint32Array,
  layer: Uint32Array,
  agent: Uint32Array,
  session: Uint32Array,
  role: Uint8Array,
  language: Uint8Array,
  asking: Float32Array,
  substance: Uint32Array,
  previous: Uint32Array,
  next: Uint32Array,
  textEnd: Uint32Array,
};
type Name = keyof typeof COLUMNS;
type Columns = { [Each in Name]: (typeof COLUMNS)[Each]["prototype"] };

/**
 * Items by slot, counted from 1. What ranking and filters read is in numeric columns; the rest stays as bytes until a hit needs it.
 * A slot is never reused, so postings need no clean-up when an item goes. Saving drops the dead ones.
 */
export class ItemTable {
  columns: Columns;
  /** The highest slot. */
  last: number;
  count: number;
  /** The terms in all living items, for BM25's average length. */
  totalTerms: number;
  /** By code. */
  private readonly names: string[];
  private readonly labels: Map<string, number>;
  private readonly savedTexts: Buffer;
  private readonly savedCount: number;
  private readonly savedLabels: number;
  private newTexts: string[] = [];
  /** By a path's code, its slots as runs, since a file's items are added together. Dead ones stay in. */
  private runsByPath?: Map<number, { first: number; last: number }[]>;

  constructor(
    saved?: Buffer,
    recent?: Buffer,
    private readonly fill: Fill = alreadyFilled,
  ) {
    const [labels, texts, ...columns] = saved ? unpackSections(saved, fill) : [];
    this.names = saved ? (JSON.parse(fill(labels).toString()) as string[]) : [""];
    this.labels = new Map(this.names.map((label, code) => [label, code]));
    this.savedLabels = this.names.length;
    this.savedTexts = texts ?? Buffer.alloc(0);
    this.columns = mapColumns((name, at) => (saved ? viewAs<Columns[Name]>(COLUMNS[name], fill(columns[at])) : new COLUMNS[name](1)));
    this.last = this.savedCount = this.columns.alive.length - 1;
    if (recent) this.applyRecent(recent);
    const { alive, terms } = this.columns;
    let [count, totalTerms] = [0, 0];
    for (let slot = this.last; slot > 0; slot--) {
      count += alive[slot];
      totalTerms += alive[slot] * terms[slot];
    }
    [this.count, this.totalTerms] = [count, totalTerms];
  }

  /** How many items have been added to the snapshot's, or removed. One that came and went counts a little, as it leaves only its row. */
  get drift(): number {
    const living = this.columns.alive.subarray(this.savedCount + 1).reduce((sum, alive) => sum + alive, 0);
    const [removed, passing] = [this.savedCount - (this.count - living), this.last - this.savedCount - living];
    return living + removed + passing / 10;
  }

  add(item: Item): void {
    const slot = ++this.last;
    if (slot === this.columns.alive.length) this.grow();
    const { columns } = this;
    columns.alive[slot] = 1;
    columns.time[slot] = Date.parse(item.entry.timestamp);
    columns.vectorKey[slot] = numericHash(embeddingText(item));
    columns.role[slot] = ROLES.indexOf(roleOf(item.entry));
    columns.language[slot] = LANGUAGES.indexOf(languageOf(item.entry.text));
    columns.asking[slot] = item.entry.layer === "raw" ? askingShare(item.entry.text) : 0;
    columns.substance[slot] = substanceOf(item.entry.text);
    columns.path[slot] = this.intern(item.entry.path);
    for (const name of ["layer", "agent", "session"] as const) columns[name][slot] = this.intern(item.entry[name]?.toLowerCase() ?? "");
    this.newTexts.push(serialize(item));
    this.count++;
    this.group(slot, slot);
  }

  setTerms(slot: number, terms: number): void {
    this.columns.terms[slot] = terms;
    this.totalTerms += terms;
  }

  /** The item stays readable, for a search that is under way. */
  remove(slot: number): void {
    this.columns.alive[slot] = 0;
    this.count--;
    this.totalTerms -= this.columns.terms[slot];
  }

  /** Records the order of one file's items. */
  chain(slots: number[]): void {
    slots.forEach((slot, at) => {
      this.columns.previous[slot] = slots[at - 1] ?? 0;
      this.columns.next[slot] = slots[at + 1] ?? 0;
    });
  }

  item(slot: number): Item {
    const item = deserialize(this.serialized(slot), this.names[this.columns.path[slot]]);
    if (item.entry.undated) item.entry.timestamp = new Date(this.columns.time[slot]).toISOString();
    return item;
  }

  serialized(slot: number): string {
    return slot > this.savedCount ? this.newTexts[slot - this.savedCount - 1] : this.savedText(slot).toString();
  }

  slotsOf(path: string): number[] {
    return this.rowsOf(path).filter((slot) => this.columns.alive[slot]);
  }

  living(): number[] {
    const slots: number[] = [];
    for (let slot = 1; slot <= this.last; slot++) if (this.columns.alive[slot]) slots.push(slot);
    return slots;
  }

  countIn(layer: Layer): number {
    const [{ alive, layer: codes }, code] = [this.columns, this.codeOf(layer)];
    let count = 0;
    for (let slot = this.last; slot > 0; slot--) if (codes[slot] === code) count += alive[slot];
    return count;
  }

  /** A living slot for each path of the layer. */
  pathsIn(layer: Layer): Map<string, number> {
    const [{ alive, layer: codes, path }, code] = [this.columns, this.codeOf(layer)];
    const slots = new Map<string, number>();
    for (let slot = 1; slot <= this.last; slot++) if (codes[slot] === code && alive[slot]) slots.set(this.names[path[slot]], slot);
    return slots;
  }

  /** How many living items are not in English. */
  foreignCount(): number {
    const { alive, language } = this.columns;
    return language.reduce((sum, code, slot) => (code && alive[slot] ? sum + 1 : sum), 0);
  }

  /** The number that stands for a label in its column, or -1. */
  codeOf(label: string): number {
    return this.labels.get(label) ?? -1;
  }

  /** Any but a path is in lower case. */
  labelOf(code: number): string {
    return this.names[code];
  }

  codesWhere(test: (label: string) => boolean): Set<number> {
    return new Set([...this.labels].flatMap(([label, code]) => (test(label) ? [code] : [])));
  }

  /** `renumbered` maps each slot to its saved one, or to 0 when it is dropped. */
  encode(): { bytes: Buffer; renumbered: Uint32Array } {
    const kept = [0, ...this.living()];
    const renumbered = new Uint32Array(this.last + 1);
    kept.forEach((slot, at) => (renumbered[slot] = at));
    const texts = kept.map((slot) => (slot > this.savedCount ? Buffer.from(this.serialized(slot)) : this.savedText(slot)));
    const columns = this.rows(kept);
    for (let at = 1; at < kept.length; at++) {
      columns.previous[at] = renumbered[columns.previous[at]];
      columns.next[at] = renumbered[columns.next[at]];
      columns.textEnd[at] = columns.textEnd[at - 1] + texts[at].length;
    }
    const labels = this.relabel(columns);
    return { bytes: packSections([Buffer.from(JSON.stringify(labels)), Buffer.concat(texts), ...Object.values(columns)]), renumbered };
  }

  /** What differs from the snapshot, given every path whose items may have changed. Slots keep their numbers. */
  encodeRecent(paths: Iterable<string>): Buffer {
    const { alive } = this.columns;
    const slots = [...paths].flatMap((each) => this.rowsOf(each));
    const texts = this.newTexts.map((text, at) => (alive[this.savedCount + 1 + at] ? text : ""));
    const labels = this.names.slice(this.savedLabels);
    return packSections([
      Buffer.from(JSON.stringify(labels)),
      Buffer.from(texts.map((text) => `${text}\n`).join("")),
      Uint32Array.from(slots),
      ...Object.values(this.rows(slots)),
    ]);
  }

  private applyRecent(recent: Buffer): void {
    const [labels, texts, slotBytes, ...rows] = unpackSections(recent);
    for (const label of JSON.parse(labels.toString()) as string[]) this.intern(label);
    this.newTexts = texts.toString().split("\n").slice(0, -1);
    this.last += this.newTexts.length;
    this.grow();
    const slots = asUints(slotBytes);
    this.columns = mapColumns((name, at) => {
      const [from, to] = [viewAs<Columns[Name]>(COLUMNS[name], rows[at]), this.columns[name]];
      for (let row = 0; row < slots.length; row++) to[slots[row]] = from[row];
      return to;
    });
  }

  private rows(slots: number[]): Columns {
    return mapColumns((name) => {
      const [from, to] = [this.columns[name], new COLUMNS[name](slots.length)];
      for (let at = 0; at < slots.length; at++) to[at] = from[slots[at]];
      return to;
    });
  }

  /** Leaves out the labels of items that are gone, so that a deleted note's name does not linger. */
  private relabel(columns: Columns): string[] {
    const used = new Map([["", 0]]);
    for (const column of [columns.path, columns.layer, columns.agent, columns.session]) {
      column.forEach((code, at) => (column[at] = intern(used, this.names[code])));
    }
    return [...used.keys()];
  }

  private savedText(slot: number): Buffer {
    return this.fill(this.savedTexts.subarray(this.columns.textEnd[slot - 1] ?? 0, this.columns.textEnd[slot]));
  }

  /** Living or not. */
  private rowsOf(path: string): number[] {
    if (!this.runsByPath) {
      this.runsByPath = new Map();
      const codes = this.columns.path;
      for (let first = 1, slot = 1; slot <= this.last; slot++) {
        if (slot < this.last && codes[slot + 1] === codes[slot]) continue;
        this.group(first, slot);
        first = slot + 1;
      }
    }
    const slots: number[] = [];
    for (const { first, last } of this.runsByPath.get(this.codeOf(path)) ?? [])
      for (let slot = first; slot <= last; slot++) slots.push(slot);
    return slots;
  }

  private group(first: number, last: number): void {
    const runs = this.runsByPath?.get(this.columns.path[first]);
    const latest = runs?.at(-1);
    if (latest?.last === first - 1) latest.last = last;
    else if (runs) runs.push({ first, last });
    else this.runsByPath?.set(this.columns.path[first], [{ first, last }]);
  }

  private intern(label: string): number {
    const code = intern(this.labels, label);
    this.names[code] = label;
    return code;
  }

  private grow(): void {
    this.columns = mapColumns((name) => {
      const column = new COLUMNS[name](Math.ceil(this.last * 1.5) + 64);
      column.set(this.columns[name]);
      return column;
    });
  }
}

function intern(codes: Map<string, number>, label: string): number {
  if (!codes.has(label)) codes.set(label, codes.size);
  return codes.get(label) as number;
}

function mapColumns(make: (name: Name, at: number) => Columns[Name]): Columns {
  return Object.fromEntries((Object.keys(COLUMNS) as Name[]).map((name, at) => [name, make(name, at)])) as Columns;
}
