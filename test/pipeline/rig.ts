import { resolveSettings } from "../../src/api/settings-layers";
import { Collection } from "../../src/engine/index/collection";
import { embeddingText } from "../../src/engine/index/item";
import { VectorMatrix } from "../../src/engine/index/vector-matrix";
import { termsOf } from "../../src/engine/language/terms";
import { jsonInReply } from "../../src/engine/models/chat/make-call";
import { checkProfile } from "../../src/engine/profiles/check-profile";
import { ItemUsage } from "../../src/engine/ranking/indexes/item-usage";
import { LSH_DEFAULTS } from "../../src/engine/ranking/indexes/lsh";
import { Neighbours } from "../../src/engine/ranking/indexes/neighbours";
import { placeOfSource } from "../../src/engine/ranking/indexes/source-key";
import { ItemStore } from "../../src/engine/ranking/item-store";
import { Pipeline } from "../../src/engine/ranking/pipeline";
import { buildProfile } from "../../src/engine/ranking/profile";
import { STRATEGIES } from "../../src/engine/ranking/strategies/all";
import { Trace } from "../../src/engine/ranking/trace";
import { EVENT_HEADINGS } from "../../src/engine/records/event-kinds";
import { eventFactsOf } from "../../src/engine/records/roles";
import { documentOf } from "../../src/engine/store/path-facts";
import { numericHash } from "../../src/platform/hashes";
import { DAY_MS } from "../../src/platform/local-time";
import { dot } from "../../src/platform/vectors";

export const NOW = new Date(2026, 5, 17, 12);
const DIMENSIONS = 256;
const RELATED_COSINE = 0.2;
/** All that the toy model knows of meaning. */
const SAME_AS = { automobil: "car", postgresql: "postgr", physician: "doctor" };

export function unit(vector) {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

export function randomVector(seed, dimensions = DIMENSIONS) {
  let state = (numericHash(String(seed)) % 2_147_483_646) + 1;
  return unit(Float32Array.from({ length: dimensions }, () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647 - 0.5));
}

const directions = new Map();

/** Each word has a direction of its own, and a text is their sum. */
function toyVector(text) {
  const sum = new Float32Array(DIMENSIONS);
  for (const term of termsOf(text)) {
    if (!directions.has(term)) directions.set(term, randomVector(SAME_AS[term] ?? term));
    directions.get(term).forEach((value, at) => (sum[at] += value));
  }
  return unit(sum);
}

/** A note is its text, or `{ text }` with an entry's fields, its `age` in days, its `visits`, and the fields of its `item`. */
export function entryOf(note, at = 0) {
  const { age = 0, ...fields } = typeof note === "string" ? { text: note } : note;
  delete fields.visits;
  delete fields.item;
  const timestamp = new Date(NOW.getTime() - age * DAY_MS - 600_000 + at).toISOString();
  const place = { id: String(at), path: `memory/n${at}.md`, startLine: 1, endLine: 1, position: at, hash: String(at) };
  const entry = { ...place, title: "", layer: "note", sourceType: "long_term", timestamp, tags: [], links: [], ...fields };
  return { ...entry, document: documentOf(entry.path), ...(entry.layer === "raw" && eventFactsOf(entry)) };
}

export const said = (speaker, text, more = {}) => ({ text, title: EVENT_HEADINGS.has(speaker) ? `${speaker} · 2026-02-11 10:00:00 Z` : speaker, layer: "raw", path: "memory/raw/chat.md", ...more });
export const ran = (command, output = "", more = {}) => said("Command", `\`${command}\`${output && `\n\n\`\`\`\n${output}\n\`\`\``}`, more);

/** Gives one reply to every question, which is read and validated as a real model's is. */
function scriptedChat(reply) {
  const text = typeof reply === "string" ? reply : JSON.stringify(reply);
  return {
    ask({ validate }) {
      const json = jsonInReply(text);
      return Promise.resolve((json === undefined ? undefined : validate(json)) ?? "rejected");
    },
  };
}

/** A real profile over a real collection, in memory. Notes are known by their place in the order of adding, from 0. */
export class Rig {
  constructor(source, { vectors = false, reply, strategies = STRATEGIES, open = [], hashing, reranker, matchWords, unknown } = {}, from = undefined) {
    Object.assign(this, { source, open, options: { vectors, reply, strategies, open, hashing, reranker, matchWords, unknown }, trace: new Trace() });
    this.notes = [...(from?.notes ?? [])];
    this.vectorOf = vectors === true ? toyVector : vectors;
    this.matrix = from?.matrix ?? (vectors ? new VectorMatrix(this.vectorOf("").length) : undefined);
    this.profile = buildProfile("test", checkProfile(source), resolveSettings([]).settings, strategies);
    const collection = new Collection(from?.holdings.collection.snapshot());
    const space = this.matrix && { relatedCosine: RELATED_COSINE, matrix: () => this.matrix };
    const useOf = (key) => {
      const { visits } = this.notes[Number(placeOfSource(key).id)];
      return visits && { visits, last: 0 };
    };
    this.holdings = new ItemStore(collection, from && JSON.parse(JSON.stringify(from.holdings.save())));
    this.lives = this.holdings.attach("lives", (saved) => new ItemUsage(useOf, saved));
    this.holdings.attach("neighbours", (saved) => new Neighbours(collection, space, { ...LSH_DEFAULTS, ...hashing, ...this.profile.structureOptions }, saved));
    this.structure = this.profile.createStructure(this.holdings);
    const chat = reply === undefined ? undefined : scriptedChat(reply);
    this.pipeline = new Pipeline({ profile: this.profile, structure: this.structure, trace: this.trace, timings: { add() {} }, chat, reranker });
  }

  /** As another process would find it. */
  reloaded() {
    return new Rig(this.source, this.options, this);
  }

  async add(notes, { pause = true } = {}) {
    for (const note of notes) {
      const entry = entryOf(note, this.notes.push(note) - 1);
      const items = (await this.pipeline.prepare(entry)).map((item) => ({ ...item, ...note.item }));
      items.forEach((item) => this.cover(item));
      const slots = this.pipeline.replace([], items).filter((slot) => this.structure.has(slot));
      await this.consolidate(slots, false);
    }
    if (pause) await this.consolidate([], true);
    const { table } = this.holdings.collection;
    for (const path of new Set(this.notes.flatMap((note) => note.path ?? []))) table.chain(table.slotsOf(path).toSorted((one, other) => one - other));
    return this;
  }

  cover(item) {
    const text = embeddingText(item);
    if (this.matrix && !this.matrix.has(numericHash(text))) this.matrix.set(numericHash(text), this.vectorOf(text));
  }

  consolidate(slots, atPause) {
    return this.pipeline.consolidate(slots, {
      now: NOW.getTime(),
      atPause,
      isOpen: (session) => this.open.includes(session),
      compare: async (texts) => this.matrix && { vectors: texts.map(this.vectorOf), relatedCosine: RELATED_COSINE },
      embed: async (item) => this.cover(item),
    });
  }

  /** Any model but the one in use reads every query as "banana". */
  embeddingsOf(text, model) {
    return this.matrix && { vector: this.vectorOf(model ? "banana" : text), matrix: this.matrix, relatedCosine: RELATED_COSINE, understood: true, unknown: this.options.unknown, matchWords: this.options.matchWords };
  }

  async search(text, more = {}) {
    const query = { text, limit: 10, filter: {}, now: NOW, typing: false, ...more };
    const answer = await this.pipeline.search(query, async (each, model) => this.embeddingsOf(each.text, model));
    return { ...answer, hits: answer.candidates.map(({ slot }) => this.noteOf(slot)) };
  }

  async hits(text, more) {
    return (await this.search(text, more)).hits;
  }

  noteOf(slot) {
    return Number(this.structure.item(slot).entry.id);
  }

  slotOf(note) {
    return this.structure.living().find((slot) => this.noteOf(slot) === note);
  }

  /** Each item as the notes that it is shown as. */
  get held() {
    const notesOf = (slot) => this.lives.sourcesOf(slot).map((key) => Number(placeOfSource(key).id));
    return this.structure.living().map((slot) => notesOf(slot).sort((one, other) => one - other));
  }

  get items() {
    return this.structure.living().map((slot) => this.structure.item(slot));
  }

  get tiers() {
    return this.structure.living().map((slot) => this.structure.tiers?.of(slot));
  }
}
