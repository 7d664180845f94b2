import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/** Node takes a few milliseconds to load these two, and a search may call neither. So each is loaded when one of its functions is called. */
export const lateBuiltins = {
  name: "late-builtins",
  setup(build) {
    build.onResolve({ filter: /^node:(child_process|fs\/promises)$/ }, ({ path, namespace }) =>
      namespace === "late" ? { path, external: true } : { path, namespace: "late" },
    );
    build.onLoad({ filter: /./, namespace: "late" }, ({ path }) => ({
      contents: Object.keys(require(path))
        .filter((name) => /^[a-z]/.test(name) && typeof require(path)[name] === "function")
        .map((name) => `export const ${name} = (...given) => require("${path}").${name}(...given);`)
        .join("\n"),
    }));
  },
};
