import { existsSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import type { TimelineItem, TimelineRequest } from "../api/archive";
import { isInside } from "../platform/paths";
import { compareText } from "../platform/strings";
import type { Folder } from "./tool";
import { isCallersFault, isNotFound, problemOf } from "./trouble";

type Located = Pick<Folder, "prefix" | "path">;

export interface FolderPlace<Each = Folder> {
  folder: Each;
  /** The id or path as that folder's memory knows it. */
  name: string;
}

/** What one folder answered, or else why it did not. */
export type FolderOutcome<Each, Result> = Each & { result?: Result; error?: unknown };

/** Asks all at once. One that fails leaves the others' answers standing. */
export function settleEach<Each extends object, Result>(
  places: Each[],
  ask: (place: Each) => Promise<Result>,
): Promise<FolderOutcome<Each, Result>[]> {
  return Promise.all(
    places.map((place) =>
      ask(place).then(
        (result) => ({ ...place, result }),
        (error: unknown) => ({ ...place, error }),
      ),
    ),
  );
}

/** The answers, with a remark for each folder that failed. It fails only if all do. */
export async function askEach<Each extends { folder: Located }, Result>(
  places: Each[],
  ask: (place: Each) => Promise<Result>,
): Promise<{ answers: { folder: Each["folder"]; result: Result }[]; failures: string[] }> {
  const outcomes = await settleEach(places, ask);
  const answers = outcomes.flatMap(({ folder, result }) => (result === undefined ? [] : { folder, result }));
  const failed = outcomes.filter(({ result }) => result === undefined);
  if (answers.length === 0 && failed.length > 0) throw failed[0].error;
  return { answers, failures: failed.map(({ folder, error }) => `${folder.prefix} is left out: ${problemOf(error)}`) };
}

export function everywhere<Each>(folders: Each[]): { folder: Each }[] {
  return folders.map((folder) => ({ folder }));
}

/** A personal note is in no folder, and its path is absolute. */
export function prefixFor(path: string, prefix: string): string {
  return isAbsolute(path) ? "" : prefix;
}

/** Where an id or path may be: in the folder that it names, else in any. */
export function placesOf<Each extends Located>(reference: string, folders: Each[]): FolderPlace<Each>[] {
  const named = folders.flatMap((folder) => {
    if (isAbsolute(reference)) return isInside(folder.path, reference) ? { folder, name: relative(folder.path, reference) || "." } : [];
    // `api/api/x.ts` and `api/x.ts` can both mean a file of the folder `api`.
    const isPrefixed = folder.prefix !== "" && reference.startsWith(folder.prefix) && !existsSync(join(folder.path, reference));
    return isPrefixed ? { folder, name: reference.slice(folder.prefix.length) } : [];
  });
  return named.length > 0 ? named : folders.map((folder) => ({ folder, name: reference }));
}

/** The answer of the first folder that has one, or its refusal, which no other may overrule. Otherwise any other trouble says more than that a folder lacks it. */
export async function askFirst<Each, Result>(places: Each[], ask: (place: Each) => Promise<Result>): Promise<Result> {
  const errors: unknown[] = [];
  for (const place of places) {
    try {
      return await ask(place);
    } catch (error) {
      if (isCallersFault(error)) throw error;
      errors.push(error);
    }
  }
  throw errors.find((error) => !isNotFound(error)) ?? errors[0];
}

export interface PlacedItem<Each = Folder> {
  folder: Each;
  item: TimelineItem;
}

/** Several folders' timelines as one, oldest first. */
export async function timelineAcross<Each extends Folder>(
  folders: Each[],
  request: TimelineRequest,
): Promise<{ placed: PlacedItem<Each>[]; failures: string[] }> {
  const places: { folder: Each; name?: string }[] = request.file ? placesOf(request.file, folders) : everywhere(folders);
  const { answers, failures } = await askEach(places, async ({ folder, name }) => {
    const { items } = await folder.memory.timeline({ ...request, file: name });
    return items.map((item) => ({ folder, item }));
  });
  return { placed: answers.flatMap(({ result }) => result).sort((one, other) => compareText(one.item.time, other.item.time)), failures };
}
