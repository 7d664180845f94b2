import { statSync } from "node:fs";
import { hashNamedBy, isCommitPath } from "../../api/commits";
import { isInDoubt } from "../../api/labels";
import type { Page } from "../../api/memory";
import { splitPlace } from "../../api/place";
import { MemoryError } from "../../platform/errors";
import { commitLines } from "../commits/read-commits";
import type { Catalog } from "../index/catalog";
import { linesOverlap } from "../records/citations";
import type { EntryStatus } from "../status/entry-status";
import { mayBeId } from "../store/entry-id";
import type { Layout } from "../store/layout";
import type { NoteReader } from "../store/read-note";

export interface PageOptions {
  catalog: Catalog;
  entryStatus: EntryStatus;
  layout: Layout;
  reader: NoteReader;
}

const PAGE_LINES = 200;
const PAGE_CHARACTERS = 16_000;

/** With the marks on its entries. */
export async function readPage(reference: string, options: PageOptions): Promise<Page> {
  const { entryStatus } = options;
  const page = pageAt(reference, options);
  const shown = entryStatus.visibleIn(page.path).filter((entry) => linesOverlap(entry, page));
  const entries = await entryStatus.marked(shown);
  const outdated = entries.filter(isInDoubt);
  return { ...page, entry: entries.find(({ id }) => id === page.entry?.id), ...(outdated.length > 0 && { outdated }) };
}

/** Reads only files that the index knows, so a reference can never reach another file. */
function pageAt(reference: string, options: PageOptions): Page {
  const text = reference.trim();
  if ((mayBeId(text) || hashNamedBy(text)) && text.toLowerCase() !== options.layout.folder) return entryPage(text, options);
  const { catalog, layout } = options;
  const { file: name, startLine: line = 1 } = splitPlace(text);
  if (name === "")
    throw new MemoryError("usage", "Give an id or a path. A context cites a line as :14 after naming its file, so put that path first.");
  if (isCommitPath(name)) return entryPage(name, options);
  const given = layout.normalised(name);
  const path = [given, `${layout.folder}/${given}`].find((each) => catalog.records.has(each));
  if (!path)
    throw new MemoryError("not_found", `"${given.slice(0, 200)}" is neither an entry's id nor a memory file.`, {
      advice: "A search shows both.",
    });

  const lines = visibleLines(path, options);
  const startLine = Math.max(1, line);
  if (startLine > lines.length) throw new MemoryError("not_found", `${path} has only ${lines.length} lines.`);
  let [endLine, length] = [startLine, lines[startLine - 1].length];
  while (endLine < lines.length && endLine - startLine + 1 < PAGE_LINES && (length += lines[endLine].length + 1) <= PAGE_CHARACTERS)
    endLine++;
  const page = lines.slice(startLine - 1, endLine).join("\n");
  const cut = page.length > PAGE_CHARACTERS ? `${page.slice(0, PAGE_CHARACTERS)}… [the line goes on; search finds the rest]` : page;
  return {
    path,
    startLine,
    endLine,
    totalLines: lines.length,
    text: cut,
    next: endLine < lines.length ? `${path}:${endLine + 1}` : undefined,
  };
}

/** `cause` is the id that was forgotten to hide it. */
export function wasForgotten(id: string, cause = id): MemoryError {
  const message = cause === id ? `The entry ${id} was forgotten.` : `The entry ${id} retells ${cause}, which was forgotten.`;
  return new MemoryError("not_found", message, { advice: `\`memory forget ${cause} --undo\` brings it back.` });
}

function entryPage(id: string, options: PageOptions): Page {
  const { catalog, entryStatus } = options;
  const { entry } = catalog.require(id);
  if (entryStatus.isForgotten(entry)) throw wasForgotten(entry.id, entryStatus.forgottenWith(entry));
  if (entry.commit) {
    const lines = commitLines(entry, catalog.history.reverted[entry.id]);
    return { path: entry.path, startLine: 1, endLine: lines.length, totalLines: lines.length, text: lines.join("\n"), entry };
  }
  const around = entryStatus.visibleIn(entry.path).filter(({ position }) => Math.abs(position - entry.position) <= 1);
  const [startLine, endLine] = [around[0].startLine, around[around.length - 1].endLine];
  const lines = visibleLines(entry.path, options);
  const page = lines.slice(startLine - 1, endLine).join("\n");
  return {
    path: entry.path,
    startLine,
    endLine,
    totalLines: lines.length,
    // Entries can be pieces of one enormous line.
    text: page.length > PAGE_CHARACTERS ? around.map((each) => each.text).join("\n") : page,
    entry,
  };
}

function visibleLines(path: string, { catalog, entryStatus, layout, reader }: PageOptions): string[] {
  const { unread, warnings } = catalog.records.get(path) ?? {};
  if (unread) throw new MemoryError("storage", `${path}: ${warnings?.[0]}`);
  const file = layout.fileOf(path);
  layout.assertContains(file);
  const lines = reader.lines(reader.bytes({ file, size: statSync(file).size }));
  if (lines.length > 1 && lines.at(-1) === "") lines.pop();
  for (const { entry } of catalog.entriesOf(path).filter((each) => entryStatus.isForgotten(each.entry))) {
    lines.fill("", entry.startLine, entry.endLine)[entry.startLine - 1] = "[forgotten]";
  }
  return lines;
}
