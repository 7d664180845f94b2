import { readFile } from "node:fs/promises";
import * as esbuild from "esbuild";
import { parse } from "yaml";
import { onnxRuntimePlugin } from "./scripts/build/onnx-runtime.mjs";

const yamlAsJson = {
  name: "yaml",
  setup(build) {
    build.onLoad({ filter: /\.yaml$/ }, async ({ path }) => ({ contents: JSON.stringify(parse(await readFile(path, "utf8"))), loader: "json" }));
  },
};

// Split ES modules, so that a one-off command parses only the code that it runs.
await esbuild.build({
  entryPoints: { cli: "src/cli/main.ts", "model-process": "src/engine/models/process/main.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  banner: { js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);' },
  plugins: [yamlAsJson, onnxRuntimePlugin({ outdir: "dist" })],
});
