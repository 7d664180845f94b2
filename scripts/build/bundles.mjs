import { readFile } from "node:fs/promises";
import * as esbuild from "esbuild";
import { parse } from "yaml";
import { onnxRuntimePlugin } from "./onnx-runtime.mjs";

const yamlAsJson = {
  name: "yaml",
  setup(build) {
    build.onLoad({ filter: /\.yaml$/ }, async ({ path }) => ({ contents: JSON.stringify(parse(await readFile(path, "utf8"))), loader: "json" }));
  },
};

function bundles({ outdir, target, sourcemap = false }) {
  const shared = { outdir, sourcemap, bundle: true, metafile: true, platform: "node", target: "node20", mainFields: ["module", "main"] };
  return [
    {
      ...shared,
      // Split ES modules, so that a one-off command parses only the code that it runs.
      entryPoints: {
        cli: "src/cli/main.ts",
        "model-process": "src/engine/models/process/main.ts",
      },
      format: "esm",
      splitting: true,
      chunkNames: "chunks/[name]-[hash]",
      banner: { js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);' },
      plugins: [yamlAsJson, onnxRuntimePlugin({ outdir, target })],
    },
    { ...shared, entryPoints: { extension: "src/vscode/extension.ts" }, format: "cjs", outExtension: { ".js": ".cjs" }, external: ["vscode"] },
  ];
}

/**
 * Writes over the last build without clearing it, since a running editor may still load its chunks.
 * esbuild itself makes an output with a shebang executable. Returns the metafiles.
 */
export function build(options) {
  return Promise.all(bundles(options).map(async (bundle) => (await esbuild.build(bundle)).metafile));
}

export async function watch(options) {
  for (const bundle of bundles(options)) await (await esbuild.context({ ...bundle, logLevel: "info" })).watch();
}
