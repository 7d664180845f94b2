import { existsSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import { isInside } from "../platform/paths";
import type { Folder } from "./tool";
import { isCallersFault, isNotFound, problemOf } from "./trouble";

type Located = Pick<Folder, "prefix" | "path">;

export interface Place<Each = Folder> {
  folder: Each;
  /** The id or path as that folder's memory knows it. */
  name: string;
}

/** Asks every folder. One that fails leaves the others' answers standing, and gets a remark. */
export async function askEach<Each extends { folder: Located }, Result>(
  places: Each[],
  ask: (place: Each) => Promise<Result>,
): Promise<{ answers: { folder: Each["folder"]; result: Result }[]; failures: string[] }> {
  const outcomes = await Promise.allSettled(places.map(async (place) => ({ folder: place.folder, result: await ask(place) })));
  const answers = outcomes.flatMap((outcome) => (outcome.status === "fulfilled" ? outcome.value : []));
  if (answers.length === 0) throw (outcomes[0] as PromiseRejectedResult).reason;
  const failures = outcomes.flatMap((outcome, at) =>
    outcome.status === "rejected" ? `${places[at].folder.prefix} is left out: ${problemOf(outcome.reason)}` : [],
  );
  return { answers, failures };
}

export function everywhere<Each>(folders: Each[]): { folder: Each }[] {
  return folders.map((folder) => ({ folder }));
}

/** Where an id or path may be: in the folder that it names, else in any. */
export function placesOf<Each extends Located>(reference: string, folders: Each[]): Place<Each>[] {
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
