import { parseArgs } from "node:util";
import { build, watch } from "./scripts/build/bundles.mjs";
import { finishRelease } from "./scripts/build/release.mjs";

const { values } = parseArgs({ options: { watch: { type: "boolean" }, release: { type: "boolean" } } });

if (values.watch) await watch({ outdir: "dist", sourcemap: true });
else if (values.release) await finishRelease("dist", await build({ outdir: "dist" }));
else await build({ outdir: "dist", sourcemap: true });
