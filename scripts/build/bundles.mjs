import { chmod, mkdir, readFile, writeFile } from "node:fs/promises";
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

/** Node starts CommonJS sooner, which a hook needs. The entries run either way, so a copy of `dist/` may lack these manifests. */
const startableEntries = {
  name: "startable-entries",
  setup(build) {
    const { outdir } = build.initialOptions;
    build.onEnd(async ({ errors }) => {
      if (errors.length > 0) return;
      await mkdir(join(outdir, "chunks"), { recursive: true });
      await writeFile(join(outdir, "chunks/package.json"), '{ "type": "module" }\n');
      await writeFile(join(outdir, "package.json"), '{ "type": "commonjs" }\n');
      await chmod(join(outdir, "cli.js"), 0o755);
    });
  },
};

function bundles({ outdir, target, sourcemap = false }) {
  const shared = { outdir, sourcemap, bundle: true, metafile: true, platform: "node", target: "node20", mainFields: ["module", "main"] };
  return [
    {
      ...shared,
      // Split ES modules, so that a one-off command parses only the code that it runs.
      entryPoints: {
        "chunks/cli": "src/cli/main.ts",
        "chunks/engine-process": "src/vscode/host/engine-process.ts",
        "chunks/model-process": "src/engine/models/process/main.ts",
      },
      format: "esm",
      splitting: true,
      chunkNames: "chunks/[name]-[hash]",
      banner: { js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);' },
      // write-file-atomic seeds its temporary names with this, which ES modules lack.
      define: { __filename: "import.meta.url" },
      plugins: [yamlAsJson, onnxRuntimePlugin({ outdir, target })],
    },
    { outdir, metafile: true, entryPoints: ["scripts/build/entries/*.js"], plugins: [startableEntries] },
    { ...shared, entryPoints: { extension: "src/vscode/extension.ts" }, format: "cjs", outExtension: { ".js": ".cjs" }, external: ["vscode"] },
    {
      ...shared,
      entryPoints: { hook: "src/agents/hook/cached-start.ts", "hook-main": "src/agents/hook/main.ts" },
      format: "cjs",
      outExtension: { ".js": ".cjs" },
      // Every byte is parsed at each step of an agent. A hook's events carry no time and no note, so those parsers are never reached.
      minify: true,
      external: ["chrono-node", "gray-matter", "yaml"],
      // Each of these costs a millisecond or more to load or use.
      alias: Object.fromEntries(["graceful-fs", "signal-exit", "worker_threads"].map((name) => [name, `./scripts/build/hook-stand-ins/${name}.cjs`])),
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
