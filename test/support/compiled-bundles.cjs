// Half of a short command's time goes on compiling, and the tests start thousands. Node 20 has no NODE_COMPILE_CACHE, so this stands in.
// Run as a program, it compiles the bundles in dist/. Preloaded, it gives a process that code, and writes nothing.
/* eslint-disable @typescript-eslint/no-require-imports -- Node 20 preloads an ES module far more slowly */
const { existsSync, readFileSync, statSync, writeFileSync } = require("node:fs");
const Module = require("node:module");
const { basename, dirname, join } = require("node:path");
const { Script } = require("node:vm");

const BUNDLES = ["cli-main", "engine-main", "packages/mcp"].map((name) => join(__dirname, `../../dist/${name}.cjs`));

// V8 compares only the source's length, so the name must change with each build.
const codeFileOf = (bundle) => join(process.env.COMPILED_BUNDLES, `${basename(bundle)}-${statSync(bundle).mtimeMs}`);
const compile = (filename, cachedData) => new Script(Module.wrap(readFileSync(filename, "utf8")), { filename, cachedData });

if (require.main === module) {
  const { setFlagsFromString } = require("node:v8");
  setFlagsFromString("--no-lazy");
  const scripts = BUNDLES.filter(existsSync).map((bundle) => [bundle, compile(bundle)]);
  // V8 refuses code that was saved under other flags.
  setFlagsFromString("--lazy");
  for (const [bundle, script] of scripts) writeFileSync(codeFileOf(bundle), script.createCachedData());
} else if (process.env.COMPILED_BUNDLES) {
  const load = Module._extensions[".js"];
  Module._extensions[".js"] = (loaded, file) => {
    if (!BUNDLES.includes(file) || !existsSync(codeFileOf(file))) return load(loaded, file);
    compile(file, readFileSync(codeFileOf(file))).runInThisContext().call(loaded.exports, loaded.exports, Module.createRequire(file), loaded, file, dirname(file));
  };
}
