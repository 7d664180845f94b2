/* eslint-disable @typescript-eslint/no-require-imports -- the editor loads extensions as CommonJS */
const { existsSync, readFileSync, writeFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { monitorEventLoopDelay } = require("node:perf_hooks");

/** Extensions share one event loop, so this sees any delay that memory causes. It keeps a histogram for each phase that the benchmark names. */
exports.measureDelay = () => {
  const file = (name) => join(dirname(process.env.TEST_API_RESULTS), name);
  const phases = new Map();
  setInterval(() => {
    const phase = existsSync(file("phase")) ? readFileSync(file("phase"), "utf8") : "";
    if (!phase || phases.has(phase)) return;
    for (const histogram of phases.values()) histogram.disable();
    const figures = Array.from(phases, ([name, each]) => [name, { median: each.percentile(50) / 1e6, p99: each.percentile(99) / 1e6, max: each.max / 1e6 }]);
    writeFileSync(file("delay.json"), JSON.stringify(Object.fromEntries(figures)));
    phases.set(phase, monitorEventLoopDelay({ resolution: 1 }));
    phases.get(phase).enable();
  }, 250);
};
