import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { decodeText, splitLines } from "../../platform/decode-text";
import { OWNER_FILE } from "../../platform/owner-only";
import { ignoreRules } from "../../workspace/ignore-rules";
import { LOCAL_FOLDERS } from "../../workspace/memory-folder";
import { spareCopiesFolder } from "../../workspace/worktree";
import { makeLocalFolder } from "../store/folders";
import type { Layout } from "../store/layout";

const DOCKERFILE = /^((docker|container)file(\..+)?|.+\.dockerfile)$/i;
const MOST_BYTES = 64 * 1024;
const SAID = "docker-noted";

/** Docker reads no `.gitignore`. Gives its warning once for a memory, and nothing after that. */
export function dockerCaution(layout: Layout): string | undefined {
  if (layout.workspace !== layout.localRoot || existsSync(layout.localFile(SAID))) return undefined;
  const paths = [...LOCAL_FOLDERS.map((folder) => `${layout.folder}/${folder}`), layout.pathOf(layout.storageDir)];
  const spare = existsSync(join(layout.workspace, ".git", "HEAD")) && spareCopiesFolder(layout.workspace);
  if (spare) paths.push(layout.pathOf(spare));
  for (const name of readdirSync(layout.workspace).filter((each) => DOCKERFILE.test(each) && !each.endsWith("ignore"))) {
    const isCopied = dockerPatterns(copiedBy(textOf(layout, name) ?? ""));
    const isIgnored = dockerPatterns(splitLines(textOf(layout, `${name}.dockerignore`) ?? textOf(layout, ".dockerignore") ?? ""));
    const exposed = paths.filter((path) => isCopied(`${path}/file.md`) && !isIgnored(`${path}/file.md`));
    if (exposed.length === 0) continue;
    makeLocalFolder(layout);
    writeFileSync(layout.localFile(SAID), "", OWNER_FILE);
    return `${name} would copy your recorded work into the image. Add these to .dockerignore: ${exposed.join(", ")}`;
  }
  return undefined;
}

/** The sources of each COPY or ADD that reads the build's own folder. */
function copiedBy(dockerfile: string): string[] {
  return splitLines(dockerfile.replace(/\\[ \t]*\r?\n/g, " ")).flatMap((line) => {
    const [instruction, ...words] = line
      .trim()
      .split(/[\s,"[\]]+/)
      .filter(Boolean);
    const reads = /^(copy|add)$/i.test(instruction) && !words.some((word) => word.startsWith("--from"));
    return reads ? words.filter((word) => !word.startsWith("--")).slice(0, -1) : [];
  });
}

/** Docker's patterns are git's, except that each starts at the root. */
function dockerPatterns(patterns: string[]): (path: string) => boolean {
  const rooted = patterns
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith("#"))
    .map((line) =>
      line.replace(/^(!?)(.*)/, (_, not: string, path: string) => not + posix.join("/", path).replace(/^\/$/, "/*").replace(/\/$/, "")),
    );
  const rules = ignoreRules(rooted, { ignoredIfTooSlow: false });
  return (path) => rules(path).ignored;
}

function textOf(layout: Layout, name: string): string | undefined {
  const file = join(layout.workspace, name);
  const stats = layout.contains(file) ? statSync(file, { throwIfNoEntry: false }) : undefined;
  return stats?.isFile() && stats.size <= MOST_BYTES ? decodeText(readFileSync(file)) : undefined;
}
