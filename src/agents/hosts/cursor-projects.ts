import { basename, isAbsolute, join, parse } from "node:path";
import { readJson } from "../../platform/json-file";
import { fieldsOf, listAt, textAt } from "../fields";
import { TranscriptFile } from "../transcript-file";
import { transcriptFilesIn, foldersIn, JSON_LINES, type Transcript, type TranscriptSearch } from "./transcript";

/** This workspace's chats. Cursor files them under the letters and digits of its path, which other folders may share. */
export async function chatsOf(projects: string, search: TranscriptSearch): Promise<Transcript[]> {
  const { checkouts, isOurs, examine } = search;
  const found: Transcript[] = [];
  for (const project of foldersIn(projects)) {
    const named = textAt(fieldsOf(readJson(join(project, ".workspace-trusted"))), "workspacePath");
    const folder = [named ?? [], checkouts.filter((each) => slugOf(each) === slugOf(basename(project)))].flat().find(isOurs);
    if (!folder) continue;
    // The project names only one of the folders that were opened under its name.
    const isShared = named ? !isOurs(named) : /[^ -~]/.test(folder);
    const isAmbiguous = isShared || !foldersNamed(slugOf(folder), parse(folder).root).every(isOurs);
    for (const chat of await examine(transcriptFilesIn(join(project, "agent-transcripts"), JSON_LINES), folder))
      if (!isAmbiguous || (await worksHere(chat.path, search))) found.push(chat);
  }
  return found;
}

/** A drive's letter comes in either case. */
function slugOf(folder: string): string {
  return (folder.match(/[a-z\d]+/gi) ?? []).join("-").replace(/^[A-Z](?=-|$)/, (drive) => drive.toLowerCase());
}

/** The folders on this disk that have this slug. Only those on the way to one are listed. */
function foldersNamed(slug: string, folder: string): string[] {
  const own = slugOf(folder);
  if (own === slug) return [folder];
  try {
    return own === "" || slug.startsWith(`${own}-`) ? foldersIn(folder).flatMap((each) => foldersNamed(slug, each)) : [];
  } catch {
    // The person has no project in a folder that they cannot list.
    return [];
  }
}

/** Whether one of its calls names a path in this workspace. */
async function worksHere(path: string, { isOurs, signal }: TranscriptSearch): Promise<boolean> {
  for await (const line of new TranscriptFile(path, signal).lines()) {
    const inputs = listAt(fieldsOf(fieldsOf(line).message), "content").flatMap((block) => Object.values(fieldsOf(fieldsOf(block).input)));
    if (inputs.flat().some((value) => typeof value === "string" && isAbsolute(value) && isOurs(value))) return true;
  }
  return false;
}
