import { join } from "node:path";

/** By file in `dist/packages/`, the imports that it serves. Packages that must share one copy of another go together. */
const LARGE = {
  grammar: ["wink-nlp", "wink-eng-lite-web-model"],
  tokens: ["gpt-tokenizer/encoding/o200k_base"],
  http: ["undici"],
  protobuf: ["protobufjs"],
  mcp: ["zod", ...["server/index.js", "server/stdio.js", "types.js"].map((path) => `@modelcontextprotocol/sdk/${path}`)],
};

export function largePackageBundles({ outdir, ...shared }) {
  return Object.entries(LARGE).map(([name, imports]) => ({
    ...shared,
    outfile: join(outdir, "packages", `${name}.cjs`),
    stdin: { resolveDir: ".", contents: imports.map((path) => `exports["${path}"] = () => require("${path}");`).join("\n") },
  }));
}

/** Leaves them out of a bundle, so that a process reads one only when it is used. */
export const withoutLargePackages = {
  name: "without-large-packages",
  setup(build) {
    const fileOf = new Map(Object.entries(LARGE).flatMap(([name, imports]) => imports.map((path) => [path, `./packages/${name}.cjs`])));
    build.onResolve({ filter: /^\.\/packages\//, namespace: "large" }, ({ path }) => ({ path, external: true }));
    build.onResolve({ filter: /^[@a-z]/ }, ({ path }) => (fileOf.has(path) ? { path, namespace: "large" } : undefined));
    build.onLoad({ filter: /./, namespace: "large" }, ({ path }) => ({ contents: `module.exports = require("${fileOf.get(path)}")["${path}"]();` }));
  },
};
