/* eslint-disable @typescript-eslint/no-require-imports -- the editor loads extensions as CommonJS */
const { existsSync, readFileSync, writeFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { monitorEventLoopDelay } = require("node:perf_hooks");

/** Extensions share one event loop, so this sees any delay that memory causes. It keeps a histogram for each phase, while the benchmark names it. */
exports.measureDelay = () => {
  const file = (name) => join(dirname(process.env.TEST_API_RESULTS), name);
  const [histograms, figures] = [new Map(), {}];
  setInterval(() => {
    const phases = existsSync(file("phases")) ? JSON.parse(readFileSync(file("phases"), "utf8")) : [];
    for (const phase of phases.filter((each) => !histograms.has(each))) histograms.set(phase, monitorEventLoopDelay({ resolution: 1 })).get(phase).enable();
    for (const [phase, histogram] of histograms) {
      if (phases.includes(phase) || !histogram.disable()) continue;
      figures[phase] = { median: histogram.percentile(50) / 1e6, p99: histogram.percentile(99) / 1e6, max: histogram.max / 1e6 };
      writeFileSync(file("delay.json"), JSON.stringify(figures));
    }
  }, 250);
};
