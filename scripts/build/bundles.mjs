import { chmod, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { largePackageBundles, withoutLargePackages } from "./large-packages.mjs";
import { esbuildLoaders } from "./loaders.mjs";
import { onnxRuntimePlugin } from "./onnx-runtime.mjs";

/** Node starts CommonJS sooner, which a hook needs. The entries run either way, so a copy of `dist/` may lack this manifest. */
const startableEntries = {
  name: "startable-entries",
  setup(build) {
    const { outdir } = build.initialOptions;
    build.onEnd(async ({ errors }) => {
      if (errors.length > 0) return;
      await writeFile(join(outdir, "package.json"), '{ "type": "commonjs" }\n');
      await chmod(join(outdir, "cli.js"), 0o755);
    });
  },
};

function bundles({ outdir, target, sourcemap = false }) {
  const shared = { outdir, sourcemap, bundle: true, metafile: true, platform: "node", target: "node20", mainFields: ["module", "main"] };
  const commonJs = { ...shared, format: "cjs", outExtension: { ".js": ".cjs" } };
  // A bundle is read whole, but a module that is imported on demand runs only then.
  const program = { ...commonJs, minify: true, supported: { "dynamic-import": false }, plugins: [esbuildLoaders, withoutLargePackages] };
  return [
    { ...program, entryPoints: { "cli-main": "src/cli/main.ts", "engine-main": "src/vscode/host/engine-process.ts" } },
    {
      ...program,
      entryPoints: { "model-main": "src/engine/models/process/main.ts" },
      plugins: [...program.plugins, onnxRuntimePlugin({ outdir, target })],
    },
    { ...commonJs, minify: true, entryPoints: { watchdog: "src/agents/headless/watchdog.ts" } },
    ...largePackageBundles({ ...commonJs, sourcemap: false }),
    { outdir, metafile: true, entryPoints: ["scripts/build/entries/*.js"], plugins: [startableEntries] },
    { ...commonJs, entryPoints: { extension: "src/vscode/extension.ts" }, external: ["vscode"] },
    {
      ...commonJs,
      entryPoints: { hook: "src/agents/hook/cached-start.ts", "hook-main": "src/agents/hook/main.ts" },
      // Every byte is parsed at each step of an agent. A hook's events carry no time and no note, so those parsers are never reached.
      minify: true,
      external: ["chrono-node", "yaml"],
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

/** Writes over the last build without clearing it, since a running editor may still load from it. Returns the metafiles. */
export function build(options) {
  return Promise.all(bundles(options).map(async (bundle) => (await esbuild.build(bundle)).metafile));
}

export async function watch(options) {
  for (const bundle of bundles(options)) await (await esbuild.context({ ...bundle, logLevel: "info" })).watch();
}
