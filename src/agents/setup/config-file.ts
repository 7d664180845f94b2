import { isUtf8 } from "node:buffer";
import { lstat, readFile, realpath, stat } from "node:fs/promises";
import { isAbsolute, join, parse, sep } from "node:path";
import { isBinary } from "../../platform/decode-text";
import { systemCode } from "../../platform/errors";
import { isInside } from "../../platform/paths";

/** Our part of one file. Both functions take and give its whole text, which is empty when nothing is left. */
export interface ConfigEdit {
  add(text: string): string;
  remove(text: string): string;
}

export interface Server {
  command: string;
  args: string[];
}

/** What is wrong in a configuration file, from code that has its text and not its name. */
export class BrokenConfig extends Error {
  constructor(
    cause: string,
    readonly line?: number,
  ) {
    super(cause);
  }
}

export function bothEdits(first: ConfigEdit, second: ConfigEdit): ConfigEdit {
  return { add: (text) => second.add(first.add(text)), remove: (text) => first.remove(second.remove(text)) };
}

const MODULE_MARK = "// Written by Workspace Memory. Its setup replaces or removes this file whole.";

/** A file that holds nothing of anyone else's. One of that name that we did not write is left alone. */
export function wholeModule(script: string): ConfigEdit {
  return {
    add(text) {
      if (text && !text.includes(MODULE_MARK)) throw new BrokenConfig("this file is not Memory's, so give it another name");
      return `${MODULE_MARK}\n${script}`;
    },
    remove: (text) => (text.includes(MODULE_MARK) ? "" : text),
  };
}

/** Where a path of the workspace really is, or would be made. A repository can hold a link to anywhere, and so can a person's own file, which is followed. */
export async function realFile(workspace: string, path: string): Promise<string> {
  if (isAbsolute(path)) return realFile(parse(path).root, path.slice(parse(path).root.length).replaceAll(sep, "/"));
  let place = workspace;
  for (const name of path.split("/")) {
    place = join(place, name);
    if (!(await lstat(place).catch(unlessMissing))) continue;
    const real = await realpath(place).catch(unlessMissing);
    if (!real || !isInside(workspace, real))
      throw new BrokenConfig(`${name} is a link that leads ${real ? "out of the workspace" : "nowhere"}`);
    place = real;
  }
  return place;
}

/** With its byte-order mark, if it has one. No host reads its configuration in another encoding. */
export async function readConfig(file: string): Promise<string | undefined> {
  const stats = await stat(file).catch(unlessMissing);
  if (!stats) return undefined;
  if (!stats.isFile()) throw new BrokenConfig("this is not a file");
  const bytes = await readFile(file);
  const text = bytes.toString();
  if (isUtf8(bytes) && !isBinary(text)) return text;
  throw new BrokenConfig("this is not UTF-8, which the agent expects", text.split("\n").findIndex((line) => /[\0\ufffd]/.test(line)) + 1);
}

function unlessMissing(error: unknown): undefined {
  if (systemCode(error) !== "ENOENT") throw error;
}
