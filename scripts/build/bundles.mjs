import { chmod, readFile } from "node:fs/promises";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { parse } from "yaml";
import { onnxRuntimePlugin } from "./onnx-runtime.mjs";

export const yamlAsJson = {
  name: "yaml",
  setup(build) {
    build.onLoad({ filter: /\.yaml$/ }, async ({ path }) => ({ contents: JSON.stringify(parse(await readFile(path, "utf8"))), loader: "json" }));
  },
};

const executableCli = {
  name: "executable-cli",
  setup(build) {
    build.onEnd(({ errors }) => (errors.length === 0 ? chmod(join(build.initialOptions.outdir, "cli.js"), 0o755) : undefined));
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
        "engine-process": "src/vscode/host/engine-process.ts",
        "model-process": "src/engine/models/process/main.ts",
      },
      format: "esm",
      splitting: true,
      chunkNames: "chunks/[name]-[hash]",
      banner: { js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);' },
      // write-file-atomic seeds its temporary names with this, which ES modules lack.
      define: { __filename: "import.meta.url" },
      plugins: [yamlAsJson, executableCli, onnxRuntimePlugin({ outdir, target })],
    },
    { ...shared, entryPoints: { extension: "src/vscode/extension.ts" }, format: "cjs", outExtension: { ".js": ".cjs" }, external: ["vscode"] },
    {
      ...shared,
      entryPoints: { hook: "src/agents/hook/cached-start.ts", "hook-main": "src/agents/hook/main.ts" },
      format: "cjs",
      outExtension: { ".js": ".cjs" },
      // Every byte is parsed at each step of an agent. A hook's events carry no time, so the date parser is never reached.
      minify: true,
      external: ["chrono-node"],
      // Its patches are for processes that run out of file handles, and cost milliseconds to apply.
      alias: { "graceful-fs": "node:fs" },
    },
    {
      ...shared,
      entryPoints: { "webview/panel": "src/webview/main.tsx" },
      platform: "browser",
      target: "es2023",
      format: "iife",
      loader: { ".ttf": "file" },
      assetNames: "webview/[name]",
    },
  ];
}

/** Writes over the last build without clearing it, since a running editor may still load its chunks. Returns the metafiles. */
export function build(options) {
  return Promise.all(bundles(options).map(async (bundle) => (await esbuild.build(bundle)).metafile));
}

export async function watch(options) {
  for (const bundle of bundles(options)) await (await esbuild.context({ ...bundle, logLevel: "info" })).watch();
}
