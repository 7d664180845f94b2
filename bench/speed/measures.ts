import { execFileSync } from "node:child_process";
import { yearRows } from "../year/steps";
import type { Probe } from "./probes";
import { atLeast, atMost, mb, ms, type Row } from "./rows";
import { median } from "./timing";
import { REAL_VECTORS } from "./vectors";

export interface Bench {
  probe: Probe;
  /** Makes sure of a saved index of this size, and says how long it took to build. */
  built: (count: number) => number;
  /** The two sizes of a year's memory, and the folder that keeps them. */
  year: { sessions: number[]; folder: string };
}

const [USUAL, LARGE, YEAR] = [10_000, 40_000, 100_000];

export const MEASURES: Record<string, (bench: Bench) => Row[] | Promise<Row[]>> = {
  keyword({ probe, built }) {
    built(YEAR);
    // Our side is timed within a second, which one slow moment of a shared machine can double. So the sides take turns.
    const rounds = Array.from({ length: 5 }, () => [probe("queries", YEAR, "keyword"), probe("fts5Queries", YEAR), probe("running", YEAR)] as const);
    const ours = { ms: median(rounds.map(([each]) => each.ms)) };
    const peer = { ...rounds[0][1], ms: median(rounds.map(([, each]) => each.ms)), snippetMs: median(rounds.map(([, each]) => each.snippetMs)) };
    const runningMs = median(rounds.map(([, , each]) => each));
    return [
      atLeast(5, peer.ms / ours.ms, "Keyword query, 100,000 entries", ms(ours.ms), `SQLite ${peer.version} FTS5: ${ms(peer.ms)}`),
      atLeast(3, peer.snippetMs / runningMs, "The same as a running editor or server answers it", ms(runningMs), `With \`snippet()\`: ${ms(peer.snippetMs)}`),
    ];
  },
  hybrid({ probe, built }) {
    built(LARGE);
    const [ours, { megabytes }, peer] = [probe("queries", LARGE, "hybrid"), probe("opening", LARGE), probe("oramaQueries", LARGE)];
    const other = `${ms(peer.ms)} (${ms(peer.withoutStopWordsMs)} without stop words)`;
    return [
      atLeast(50, peer.ms / ours.ms, "Hybrid query, 40,000 entries", `${ms(ours.ms)} (${ms(ours.wholeMs)} with snippets)`, `Orama: ${other}`),
      atLeast(4, peer.megabytes / megabytes, "Memory in use, 40,000 entries", mb(megabytes), `Orama: ${mb(peer.megabytes)}`),
    ];
  },
  vectors({ probe, built }) {
    return [YEAR, REAL_VECTORS].map((count) => {
      built(count);
      const { share, usualCosine } = probe("agreement", count);
      const measure = `Vector top 10, ${count.toLocaleString("en")} ${count === YEAR ? "entries" : "real vectors"}`;
      const beside = `An unquantised scan; median cosine of two entries ${usualCosine.toFixed(3)}`;
      return { measure, ours: "Ten bits a dimension", beside, ratio: `${(share * 100).toFixed(1)}%`, target: "≥ 98%", met: share >= 0.98 };
    });
  },
  open({ probe, built }) {
    built(USUAL);
    const [ours, peerMegabytes] = [opening(probe, USUAL), probe("oramaSave", USUAL)];
    const peerMs = median([1, 2, 3].map(() => probe("oramaOpen")));
    return [
      atLeast(10, peerMs / ours.ms, "Open and answer, 10,000 entries", ms(ours.ms), `Orama: ${ms(peerMs)}`),
      atLeast(10, peerMegabytes / ours.diskMegabytes, "Index on disk, 10,000 entries", mb(ours.diskMegabytes), `Orama: ${mb(peerMegabytes)}`),
    ];
  },
  scaling({ probe, built }) {
    const [small, large] = [USUAL, YEAR].map((count) => ({ build: built(count), ...opening(probe, count) }));
    return [
      atMost(12, large.build / small.build, "Build, 100,000 entries", ms(large.build), `10,000: ${ms(small.build)}`),
      atMost(12, large.ms / small.ms, "Open and answer, 100,000 entries", ms(large.ms), `10,000: ${ms(small.ms)}`),
      atMost(12, large.megabytes / small.megabytes, "Memory in use, 100,000 entries", mb(large.megabytes), `10,000: ${mb(small.megabytes)}`),
    ];
  },
  append({ probe, built }) {
    const [small, large] = [USUAL, YEAR].map((count) => (built(count), probe("append", count)));
    const row = atMost(2, large.ms / small.ms, "Append until found, 100,000 entries", `${ms(large.ms)}, ${large.embedded} embedded`, `10,000: ${ms(small.ms)}`);
    return [{ ...row, met: row.met && small.embedded === 1 && large.embedded === 1 }];
  },
  embedding({ probe }) {
    return (["entries", "lines"] as const).map((kind) => {
      const { ours, plain } = probe("throughput", kind);
      const measure = `Embedding throughput, MiniLM, ${kind === "lines" ? "entries' first lines" : kind}`;
      return atLeast(2.5, ours / plain, measure, `${Math.round(ours)} a second`, `Unquantised, singly: ${Math.round(plain)} a second`);
    });
  },
  hook() {
    const table = execFileSync(process.execPath, ["scripts/run-typescript.mjs", "bench/hook.ts"], { encoding: "utf8" });
    console.error(table);
    const timeOf = (name: string): number => Number(new RegExp(`${name} *│ *([\\d.]+)`).exec(table)?.[1]);
    const [hook, node] = [timeOf("a passing command"), timeOf("node -e 0")];
    return [atMost(4, hook / node, "A hook that records a command", ms(hook), `node -e 0: ${ms(node)}`)];
  },
  year: ({ year }) => yearRows(year.folder, year.sessions),
};

const openings = new Map<number, { ms: number; megabytes: number; diskMegabytes: number }>();

/** The middle one of several fresh processes. */
function opening(probe: Probe, count: number): { ms: number; megabytes: number; diskMegabytes: number } {
  const middle = openings.get(count) ?? [1, 2, 3, 4, 5].map(() => probe("opening", count)).sort((one, other) => one.ms - other.ms)[2];
  openings.set(count, middle);
  return middle;
}
