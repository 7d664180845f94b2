import { readdir, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { thirdPartyNotices } from "./notices.mjs";

/** Readies a build for shipping: drops what earlier builds left behind, and adds the notices. */
export async function finishRelease(outdir, metafiles) {
  const built = new Set(metafiles.flatMap(({ outputs }) => Object.keys(outputs).map((path) => resolve(path))));
  for (const name of await readdir(outdir, { recursive: true })) {
    if (/\.(c?js|map)$/.test(name) && !built.has(resolve(outdir, name))) await rm(join(outdir, name));
  }
  await writeFile(join(outdir, "THIRD-PARTY-NOTICES.txt"), await thirdPartyNotices(metafiles));
}
