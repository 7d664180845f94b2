import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { MemoryError } from "../core/errors";
import { createWhole } from "../core/whole-file";
import type { Layout, LocalFolder } from "./layout";

export const FORMAT_VERSION = 1;
export const FORMAT_FILE = ".meta/format.json";
/** For a release that changes the local files to write. Format 1 needs none. */
const LOCAL_FORMAT_FILE = ".meta/local/format.json";

const LONG_TERM_NOTES = "<!-- Write what you and your agents should always know about this project, one fact to a bullet. -->\n";

/** A later release may store things that this one would misread, so its memory is left untouched. Asked at each write, as a pull may bring one. */
export function assertKnownFormat(layout: Layout): void {
  const version = formatOf(layout);
  if (version > FORMAT_VERSION) {
    throw new MemoryError(
      "storage",
      `${layout.folder}/ has format ${version}, and this release reads up to ${FORMAT_VERSION}. Update Workspace Memory.`,
    );
  }
}

/** Worktrees share the local files, and a switch of branch leaves them as they are. So the main checkout's mark counts too, and one among them. */
export function formatOf(layout: Layout): number {
  const files = [layout.memoryDir, layout.localMemoryDir].map((folder) => join(folder, FORMAT_FILE));
  const versions = [...new Set(files), join(layout.localMemoryDir, LOCAL_FORMAT_FILE)]
    .filter((file) => existsSync(file) && layout.contains(file) && statSync(file).isFile())
    // Without its zero bytes, UTF-16 reads as ASCII.
    .map((file) => Number(/"version"\s*:\s*(\d+)/.exec(readFileSync(file, "latin1").replaceAll("\0", ""))?.[1] ?? 1));
  return Math.max(1, ...versions);
}

/** Creates what is missing of the memory folder, and returns the paths that it made. */
export function createMemoryFolder(layout: Layout, { withNotesFile }: { withNotesFile: boolean }): string[] {
  const files = [
    [FORMAT_FILE, `${JSON.stringify({ version: FORMAT_VERSION })}\n`],
    ...(withNotesFile ? [["MEMORY.md", LONG_TERM_NOTES]] : []),
  ];
  for (const folder of [".meta", "knowledge_base"]) {
    layout.assertContains(join(layout.memoryDir, folder));
    mkdirSync(join(layout.memoryDir, folder), { recursive: true });
  }
  return files.filter(([name, text]) => createWhole(join(layout.memoryDir, name), text)).map(([name]) => `${layout.folder}/${name}`);
}

export function makeLocalFolder(layout: Layout, name: LocalFolder): string {
  assertKnownFormat(layout);
  makeIgnoredFolder(layout, layout.localDir(name));
  return layout.localDir(name);
}

/** The folder ignores itself, so the user's own `.gitignore` is never touched. */
export function makeIgnoredFolder(layout: Layout, folder: string): void {
  const file = join(folder, ".gitignore");
  layout.assertOwn(file);
  mkdirSync(folder, { recursive: true });
  // One that came with the repository must not let recorded text into git. The last rule decides.
  if (!createWhole(file, "*\n") && !/(^|\n)\*\r?\n*$/.test(readFileSync(file, "utf8"))) appendFileSync(file, "\n*\n");
}
