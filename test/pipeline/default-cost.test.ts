import { expect, test, vi } from "vitest";
import { notes, texts, workspace } from "../support/workspace";

const loaded = vi.hoisted(() => new Set());
const noted = vi.hoisted(() => (name) => (original) => (loaded.add(name), original()));
vi.mock("../../src/engine/pipeline/strategies/all", noted("strategies"));
vi.mock("../../src/engine/pipeline/structures/all", noted("structures"));
vi.mock("../../src/engine/pipeline/own-index/own-index", noted("own index"));
vi.mock("../../src/engine/pipeline/indexes/graph", noted("graph"));
vi.mock("../../src/engine/pipeline/language/grammar", noted("tagger"));

test("default loads no code of the other profiles", async () => {
  const here = workspace(notes("The billing service stores invoices in Postgres."));
  const use = async (profile) => {
    const memory = await here.open({ settings: { profile } });
    await memory.index();
    await memory.status();
    expect(await texts(memory, "billing")).toHaveLength(1);
    return loaded.size;
  };
  expect([await use("default"), await use("hipporag")]).toEqual([0, 5]);
});
