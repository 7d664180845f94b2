import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import loadWabt from "wabt";
import { parse } from "yaml";

/** By file ending, what importing such a file gives. It is worked out at build time. */
const LOADERS = {
  ".yaml": (text) => parse(text),
  ".wat": async (text, path) => {
    const module = (await loadWabt()).parseWat(path, text);
    module.validate();
    return [...module.toBinary({}).buffer];
  },
};
const filter = new RegExp(`\\.(${Object.keys(LOADERS).map((ending) => ending.slice(1)).join("|")})$`);
const toJson = async (text, path) => JSON.stringify(await LOADERS[extname(path)](text, path));

export const esbuildLoaders = {
  name: "loaders",
  setup(build) {
    build.onLoad({ filter }, async ({ path }) => ({ contents: await toJson(await readFile(path, "utf8"), path), loader: "json" }));
  },
};

export const vitestLoaders = {
  name: "loaders",
  transform: async (text, path) => (filter.test(path) ? `export default ${await toJson(text, path)}` : undefined),
};
