import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { decodeText, splitLines } from "../../platform/decode-text";
import { systemCode } from "../../platform/errors";
import { isGitFolder } from "../../platform/windows-paths";
import { BOOKKEEPING_FOLDER, IGNORE_FILE, isBookkeeping, isNoteOrAttachment, localFolderOf } from "../../workspace/memory-folder";
import { ARCHIVIST_FILES, TRANSIENT_FILES, type Layout } from "./layout";

const TRANSIENT_NAMES = new Set(Object.values(TRANSIENT_FILES));
/** Hidden JSON configures a program, as our format stamp does. Another's may hold its keys, or name commands for it to run. */
const CONFIGURATION = /(^|\/)\..*\.json$/is;
const LEADS_ELSEWHERE = process.platform === "win32" ? /[\\:\0]/ : /^[a-z]:\/|\.\.\\|\0/i;

/** Also refuses a name that would lead elsewhere. */
export function isWorthKeeping(name: string): boolean {
  return (
    isPlain(name) && !isTransient(name) && (localFolderOf(name) !== undefined || (isNoteOrAttachment(name) && !CONFIGURATION.test(name)))
  );
}

/** Bookkeeping that an earlier release's backup may hold, and that is now made again. */
export function isRemade(name: string): boolean {
  return isPlain(name) && isBookkeeping(name) && isTransient(name);
}

/** Locks, drafts, and what is made again. */
function isTransient(name: string): boolean {
  const [base, fixes] = [posix.basename(name), `${BOOKKEEPING_FOLDER}/${ARCHIVIST_FILES.fixes}`];
  if (base === IGNORE_FILE || /\.(lock|new)$/.test(base)) return true;
  return name === `${fixes}.json` || name.startsWith(`${fixes}/`) || (isBookkeeping(name) && TRANSIENT_NAMES.has(withoutMonth(base)));
}

/** One of the files of bookkeeping that is kept by month, given as `YYYYMM`. */
export function inMonth(name: string, month: string): string {
  return month ? name.replace(".", `-${month}.`) : name;
}

export function withoutMonth(name: string): string {
  return name.replace(/-\d{6}\./, ".");
}

function isPlain(name: string): boolean {
  return !LEADS_ELSEWHERE.test(name) && !name.split("/").some((part) => /^[. ]*$/.test(part) || isGitFolder(part));
}

export function fileNamed(layout: Layout, name: string): string {
  return join(localFolderOf(name) ? layout.localMemoryDir : layout.memoryDir, name);
}

export function namesInMemory(layout: Layout, { notesOnly = false } = {}): string[] {
  const namesUnder = (folder: string): string[] => (layout.contains(folder) ? filesUnder(folder) : []);
  const own = namesUnder(layout.memoryDir);
  if (!notesOnly && layout.localMemoryDir === layout.memoryDir) return own;
  const local = notesOnly ? [] : namesUnder(layout.localMemoryDir);
  return [...own.filter((name) => !localFolderOf(name)), ...local.filter(localFolderOf)];
}

/** Follows no link. */
export function filesUnder(folder: string, prefix = "", names: string[] = []): string[] {
  try {
    for (const child of readdirSync(join(folder, prefix), { withFileTypes: true })) {
      if (child.isDirectory()) filesUnder(folder, `${prefix}${child.name}/`, names);
      else if (child.isFile()) names.push(prefix + child.name);
    }
  } catch (error) {
    if (!["ENOENT", "ENOTDIR"].includes(systemCode(error) ?? "")) throw error;
  }
  return names;
}

/** In the name of a restored file, where another has its own. */
export const RESTORED = ".restored-";

export function restoredName(name: string, mark: string): string {
  return name.replace(/(\.\w+)?$/, `${RESTORED}${mark}$1`);
}

export function fileLinesOf(layout: Layout, path: string): string[] {
  const file = layout.fileOf(path);
  layout.assertContains(file);
  return existsSync(file) ? splitLines(decodeText(readFileSync(file))) : [];
}
