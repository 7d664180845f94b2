import { existsSync, readFileSync, statSync } from "node:fs";
import { strToU8, unzipSync, zipSync } from "fflate";
import { BACKUP_CONTENTS } from "../../api/backups";
import { formatBytes, LIMITS } from "../../api/limits";
import { causeOf, MemoryError } from "../../platform/errors";
import { contentHash } from "../../platform/hashes";
import { objectIn } from "../../platform/json";
import { count } from "../../platform/strings";
import { writeWhole } from "../../platform/whole-file";
import { localFolderOf } from "../../workspace/memory-folder";
import { assertKnownFormat, assertReadable, FORMAT_VERSION } from "../store/folders";
import type { Layout } from "../store/layout";
import { fileNamed, isRemade, isWorthKeeping, namesInMemory } from "../store/memory-files";
import { isPersonalName, PERSONAL_FILE_BYTES } from "../store/personal-notes";

type Holding = keyof typeof BACKUP_CONTENTS;

interface Contents {
  version: number;
  files: Record<string, { hash: string; modified: number }>;
}

export function writeArchive(file: string, layout: Layout): { files: number; bytes: number } {
  assertKnownFormat(layout);
  const names = namesInMemory(layout)
    .filter(isWorthKeeping)
    .map((name) => ({ name, stats: statSync(fileNamed(layout, name)) }));
  if (names.length === 0) throw new MemoryError("usage", `There is nothing in ${layout.folder}/ to back up.`);
  assertWithinLimit(names.reduce((sum, { stats }) => sum + stats.size, 0));
  return writeFiles(
    file,
    "memory",
    names.map(({ name, stats }) => ({ name, read: () => readFileSync(fileNamed(layout, name)), modified: stats.mtime })),
  );
}

export function writeFiles(file: string, holding: Holding, files: BackupFile[]): { files: number; bytes: number } {
  if (existsSync(file)) assertReplaceable(file, holding, new Set(files.map(({ name }) => name)));
  const [contents, members]: [Contents, Record<string, Uint8Array>] = [{ version: FORMAT_VERSION, files: {} }, {}];
  for (const { name, read, modified } of files) {
    members[`${holding}/${name}`] = read();
    contents.files[name] = { hash: contentHash(members[`${holding}/${name}`]), modified: modified.getTime() };
  }
  const zip = zipSync({ [BACKUP_CONTENTS[holding]]: strToU8(JSON.stringify(contents)), ...members });
  try {
    writeWhole(file, Buffer.from(zip), { mode: 0o600 });
  } catch (error) {
    throw new MemoryError("storage", `${file} cannot be written: ${causeOf(error)}.`);
  }
  return { files: files.length, bytes: zip.length };
}

/** Checks every file before it gives any. */
export function readArchive(file: string, holding: Holding = "memory"): BackupFile[] {
  const members = unzip(file);
  if (holding === "memory" && BACKUP_CONTENTS.personal in members)
    throw new MemoryError(
      "usage",
      `${file} holds personal notes, which would reach all your projects. If it is yours, restore it with --personal.`,
    );
  if (holding === "personal" && BACKUP_CONTENTS.memory in members)
    throw new MemoryError("usage", `${file} is a project's backup, and holds no personal notes.`);
  const { version, files } = objectIn(Buffer.from(members[BACKUP_CONTENTS[holding]] ?? []).toString()) as Partial<Contents>;
  if (!version || !files) throw new MemoryError("usage", `${file} is not a backup that \`memory backup\` made.`);
  assertReadable(file, version);
  const wanted = Object.entries(files).filter(([name]) => !isRemade(name));
  return wanted.map(([name, listed]) => {
    const bytes = members[`${holding}/${name}`] as Uint8Array | undefined;
    if (!bytes || !mayHold(holding, name, bytes.length) || contentHash(bytes) !== listed?.hash)
      throw new MemoryError("storage", `${file} is damaged at ${JSON.stringify(name.slice(0, 100))}. Nothing was restored.`);
    return { name, read: () => Buffer.from(bytes), modified: new Date(Number(listed.modified) || Date.now()) };
  });
}

function unzip(file: string, wanted: (name: string) => boolean = () => true): Record<string, Uint8Array> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new MemoryError("not_found", `There is no file ${file}.`);
  assertWithinLimit(stats.size);
  let total = 0;
  try {
    return unzipSync(readFileSync(file), {
      filter: ({ name, originalSize }) => (assertWithinLimit((total += originalSize)), wanted(name)),
    });
  } catch (error) {
    throw error instanceof MemoryError ? error : new MemoryError("usage", `${file} is not a backup, or is cut short (${causeOf(error)}).`);
  }
}

function mayHold(holding: Holding, name: string, bytes: number): boolean {
  return isWorthKeeping(name) && (holding === "memory" || (isPersonalName(name) && bytes <= PERSONAL_FILE_BYTES));
}

/** Records and personal notes are erased one by one. When none is left, the backup is another memory's, or this is a new clone. */
function assertReplaceable(file: string, holding: Holding, names: Set<string>): void {
  const held = namesIn(file, holding);
  const isStillHere = (name: string): boolean => names.has(name);
  if (holding === "personal" && !held?.some(isStillHere))
    throw new MemoryError("usage", `${file} is there already, and is not a backup of these personal notes. Choose another name.`);
  if (!held) throw new MemoryError("usage", `${file} is there already, and is not a backup. Choose another name.`);
  const records = held.filter((name) => localFolderOf(name) === "raw");
  if (records.length > 0 && !records.some(isStillHere))
    throw new MemoryError(
      "usage",
      `${file} holds ${count(records.length, "record")} that this memory lacks. Add it with \`memory restore\` first, choose another name, or delete it.`,
    );
}

function namesIn(file: string, holding: Holding): string[] | undefined {
  try {
    const contents = unzip(file, (name) => name === BACKUP_CONTENTS[holding])[BACKUP_CONTENTS[holding]] as Uint8Array | undefined;
    return contents && Object.keys((objectIn(Buffer.from(contents).toString()) as Partial<Contents>).files ?? {});
  } catch {
    return undefined;
  }
}

function assertWithinLimit(bytes: number): void {
  if (bytes > LIMITS.backupBytes) throw new MemoryError("limit", `A backup is limited to ${formatBytes(LIMITS.backupBytes)} of files.`);
}

/** A file from a backup or from the spare copy. */
export interface BackupFile {
  name: string;
  read: () => Buffer;
  /** An undated note goes by it. */
  modified: Date;
}
