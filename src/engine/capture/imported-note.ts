import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { decodeText, splitLines } from "../../platform/decode-text";
import { contentHash, shortHash } from "../../platform/hashes";
import { readJson, writeJson } from "../../platform/json-file";
import { localTimestamp } from "../../platform/local-time";
import { withoutFences } from "../../platform/markdown";
import { OWNER_FOLDER } from "../../platform/owner-only";
import { slugOf } from "../../platform/strings";
import { writeWhole } from "../../platform/whole-file";
import { IMPORTED_NOTE, unlikeAnEvent } from "../records/record-format";
import { makeLocalFolder } from "../store/folders";
import { readFrontMatter } from "../store/front-matter";
import type { Layout } from "../store/layout";
import { firstField, frontMatter } from "../text/fields";
import { agentFolder } from "./session-log";

/** Already masked. */
export interface AgentNote {
  agent: string;
  name: string;
  text: string;
  time: Date;
}

/** Hashes of the lines that we last wrote, and of those that were ever erased from the copy. */
interface NoteState {
  written: string[];
  erased: string[];
}

/**
 * Keeps one copy of an agent's own memory file, and says whether that changed. A line that was erased from the copy stays out,
 * and one that a person added stays in. Only under the capture lock.
 */
export function keepNote(layout: Layout, { agent, name, text, time }: AgentNote): boolean {
  const key = contentHash(JSON.stringify([agent, name]));
  const title = name.split("/").at(-1) as string;
  const file = join(
    makeLocalFolder(layout, "raw"),
    agentFolder(agent),
    `${IMPORTED_NOTE}${slugOf(title).slice(0, 40)}-${shortHash(key, 4)}.md`,
  );
  layout.assertOwn(file);
  const stateFile = layout.localFile("notes", `${key}.json`);
  const { written = [], erased = [] } = readJson<NoteState>(stateFile) ?? {};

  const copy = existsSync(file) ? bodyOf(decodeText(readFileSync(file))).body : [];
  const [present, ours] = [new Set(copy.map(contentHash)), new Set(written)];
  const gone = new Set([...erased, ...written.filter((line) => !present.has(line))]);
  const { body, description } = bodyOf(text);
  const lines = [...(description ? [description, ""] : []), ...body].map(unlikeAnEvent);
  const kept = lines.map((line) => (gone.has(contentHash(line)) ? "" : line));
  const fresh = new Set(kept.filter(hasWords).map(contentHash));
  const theirs = copy.filter((line) => hasWords(line) && !ours.has(contentHash(line)) && !fresh.has(contentHash(line)));
  const next = [...kept, "", ...theirs];

  const isChanged = next.filter(hasWords).join("\n") !== copy.filter(hasWords).join("\n");
  if (isChanged) {
    const fields = { agent, session: "memory-files", title, timestamp: localTimestamp(time) };
    mkdirSync(dirname(file), OWNER_FOLDER);
    writeWhole(file, `${frontMatter(fields)}\n${next.join("\n").replace(/^\n+/, "").trimEnd()}\n`);
  }
  writeJson(stateFile, { written: [...fresh], erased: [...gone] });
  return isChanged;
}

function bodyOf(text: string): { body: string[]; description?: string } {
  const lines = splitLines(text).map((line) => line.trimEnd());
  const { fields, close } = readFrontMatter(lines);
  return { body: lines.slice(close + 1), description: firstField(fields, "description")?.replace(/\s+/g, " ").trim() };
}

function hasWords(line: string): boolean {
  return /[\p{L}\p{N}]/u.test(withoutFences(line));
}
