import fc from "fast-check";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Collection } from "../../src/engine/index/collection";
import { Storage } from "../../src/engine/index/storage";
import { Layout } from "../../src/engine/store/layout";
import { VectorCache } from "../../src/engine/index/vector-cache";
import { VectorMatrix } from "../../src/engine/index/vector-matrix";
import { dot } from "../../src/platform/vectors";
import { scratchFolder } from "../support/workspace";

function unit(values) {
  const length = Math.hypot(...values);
  return Float32Array.from(values, (value) => value / length);
}

/** All lean one way, as a real model's do. */
function bunched(count, dimensions) {
  const noise = fc.sample(fc.noBias(fc.integer({ min: -1000, max: 1000 })), { seed: 1, numRuns: count * dimensions });
  return Array.from({ length: count }, (_, row) => unit(Array.from({ length: dimensions }, (_, at) => Math.sin(at + 1) + noise[row * dimensions + at] / 1700)));
}

function add(collection, text) {
  const slot = collection.insert({ entry: { text, title: "", path: "a", layer: "note", timestamp: "2026-01-01T00:00:00Z" } });
  return collection.table.columns.vectorKey[slot];
}

describe("the scan", () => {
  test.each([
    [3, 20],
    [13, 5000],
    [384, 200],
    [1024, 20],
  ])("gives the plain product in %i dimensions, for %i rows", (dimensions, count) => {
    const [collection, matrix, [query, ...vectors]] = [new Collection(), new VectorMatrix(dimensions), bunched(count + 1, dimensions)];
    const keys = vectors.map((_, at) => add(collection, `note ${at}`));
    for (let at = count - 1; at >= 0; at--) matrix.set(keys[at], vectors[at]);
    const { scores, top } = collection.searchVectors(query, matrix, {}, 10);
    expect(collection.searchVectors(query, matrix, {}, 10).scores).toEqual(scores);
    expect([...scores]).toEqual([0, ...keys.map((key) => expect.closeTo(matrix.cosine(query, key), 2))]);
    for (const slot of top) expect(scores[slot]).toBeCloseTo(dot(query, vectors[slot - 1]), dimensions > 100 ? 3.5 : 2.5);
    expect([...scores]).toEqual([0, ...vectors.map((vector) => expect.closeTo(Math.max(0, dot(query, vector)), 2))]);
  });

  test("scores the best far more finely than the rest", () => {
    const [collection, matrix, [query, ...vectors]] = [new Collection(), new VectorMatrix(384), bunched(401, 384)];
    const keys = vectors.map((_, at) => add(collection, `note ${at}`));
    vectors.forEach((vector, at) => matrix.set(keys[at], vector));
    const { scores, top } = collection.searchVectors(query, matrix, {}, 400);
    const error = (slots) => Math.hypot(...slots.map((slot) => scores[slot] - dot(query, vectors[slot - 1])));
    expect(error(top.slice(0, 50))).toBeLessThan(error(top.slice(-50)) / 3);
  });

  test("does not overflow on the largest values, and keeps an opposite vector apart from none", () => {
    const [collection, matrix, flat] = [new Collection(), new VectorMatrix(4096), unit(Array(4096).fill(1))];
    matrix.set(add(collection, "same"), flat);
    matrix.set(add(collection, "opposite"), flat.map((value) => -value));
    add(collection, "waiting");
    expect([...collection.searchVectors(flat, matrix, {}, 10).scores]).toEqual([0, expect.closeTo(1, 5), Math.fround(1e-6), 0]);
  });

  test("rounding leaves a vector's cosine with itself at 1", () => {
    const matrix = new VectorMatrix(384);
    for (const [key, vector] of bunched(20, 384).entries()) {
      matrix.set(key, vector);
      expect(matrix.cosine(vector, key)).toBeCloseTo(1, 6);
    }
  });

  test("follows entries and vectors that come and go between searches", () => {
    const [collection, matrix] = [new Collection(), new VectorMatrix(2)];
    const state = (filter = {}) => [collection.searchVectors(unit([1, 0]), matrix, filter, 10).top, matrix.missingIn(collection.table)];
    const [first, second] = [add(collection, "one"), add(collection, "two"), add(collection, "three")];
    matrix.set(first, unit([1, 1]));
    expect(state()).toEqual([[1], [2, 3]]);
    matrix.set(second, unit([1, 0]));
    collection.remove(3);
    expect(state()).toEqual([[2, 1], []]);
    collection.remove(1);
    add(collection, "one");
    expect(state()).toEqual([[2, 4], []]);
    matrix.set(second, unit([1, 9]));
    expect(state()).toEqual([[4, 2], []]);
    expect(state({ acceptsSlot: (slot) => slot === 2 })).toEqual([[2], []]);
  });
});

describe("the file", () => {
  const opened = (file) => {
    const cache = new VectorCache(new Storage(new Layout(file.split(".storage")[0], "memory")), "model", "vectors");
    cache.refresh();
    return cache;
  };
  const saved = () => {
    const file = join(scratchFolder(), ".storage/memory/vectors/model.bin");
    const cache = opened(file);
    for (const key of [1, 2, 3]) cache.set(key, unit([1, key, 0, 0]));
    cache.save([1, 2, 3]);
    return { file, cache };
  };

  test("a damaged row is passed over, and those after it are whole", () => {
    const { file, cache } = saved();
    const bytes = readFileSync(file);
    bytes[12 + cache.matrix.rowBytes + 17] ^= 1;
    writeFileSync(file, bytes);
    const { matrix } = opened(file);
    expect(matrix.keys()).toEqual([1, 3]);
    expect(matrix.rows([1, 3])).toEqual(cache.matrix.rows([1, 3]));
  });

  test("what another process has dropped or deleted counts as unsaved", () => {
    const { file, cache } = saved();
    expect(cache.unsaved([1, 2, 3, 4])).toEqual([]);
    opened(file).replace([2]);
    cache.refresh();
    expect(cache.unsaved([1, 2, 3, 3, 4])).toEqual([1, 3]);
    cache.save([3]);
    expect([cache.unsaved([1, 2, 3]), opened(file).matrix.keys()]).toEqual([[1], [2, 3]]);
    rmSync(file);
    cache.refresh();
    expect(cache.unsaved([1, 2, 3, 4])).toEqual([1, 2, 3]);
  });
});
