import { textLineOf } from "../api/entry";
import { dayOf } from "../api/labels";
import type { Page } from "../api/memory";
import { splitPlace } from "../api/place";
import { MemoryError } from "../platform/errors";
import { clip, oneLine } from "../platform/strings";
import { askFirst, placesOf, prefixFor } from "./folders";
import { cautionTags, FRAME_BYTES, framed, quoteBytes } from "./quoting";
import { defineTool, type Folder } from "./tool";
import { isNotFound, problemOf } from "./trouble";

/** A citation asks for one place, not for the rest of its file. */
const CITED_BYTES = 3000;
/** Longer neighbours cost more than they are likely to tell. */
const NEIGHBOUR_BYTES = 1200;
const MOST_CAUTIONS = 10;

type ReadPage = { reference: string; prefix: string; page: Page };
type Missed = { reference: string; error: unknown };

export const getTool = defineTool({
  name: "memory_get",
  title: "Read memory entries",
  description:
    "Read entries in full, by the ids or PATH:LINE citations that the other memory tools gave. Ask for all that you need in one call.",
  parameters: {
    ids: { type: "list", required: true, description: "Ids, PATH, PATH:LINE or PATH:LINE-LINE.", most: 20, aliases: ["id", "path"] },
  },
  whenNotFound: "Use an id or PATH:LINE from memory_search. This tool reads only memory, not source files.",
  async run({ ids }, { folders, room }) {
    const outcomes = await Promise.all(ids.map((reference) => look(reference, folders)));
    const [found, missed] = [outcomes.filter((each) => "page" in each), outcomes.filter((each) => "error" in each)];
    const problems = missed.map(({ reference, error }) => `Not read, ${oneLine(reference, 80)}: ${problemOf(error)}`);
    if (found.length === 0)
      throw missed.length > 1 && isNotFound(missed[0].error) ? new MemoryError("not_found", problems.join(" ")) : missed[0].error;

    let left = room - FRAME_BYTES - problems.reduce((sum, problem) => sum + quoteBytes(problem), 0);
    // The short ones go first, so that what they leave over goes to the long ones.
    const quotes = new Map<ReadPage, string>();
    for (const each of found.toSorted((one, other) => one.page.text.length - other.page.text.length)) {
      const quote = pageText(each, left / (found.length - quotes.size), found.length === 1);
      quotes.set(each, quote);
      left -= quoteBytes(quote);
    }
    return framed(
      [...new Set(found.map((each) => quotes.get(each) as string))],
      [...problems, missed.length > 0 && "memory_search gives current ids."],
    );
  },
});

function look(reference: string, folders: Folder[]): Promise<ReadPage | Missed> {
  return askFirst(placesOf(reference, folders), async ({ folder: { memory, prefix }, name }) => ({
    reference,
    prefix,
    page: await memory.get(name),
  })).catch((error: unknown) => ({ reference, error }));
}

function pageText({ reference, prefix: folders, page }: ReadPage, share: number, isAlone: boolean): string {
  const { entry } = page;
  const prefix = prefixFor(page.path, folders);
  const { startLine: cited, endLine: lastLine } = splitPlace(reference);
  const room = cited !== undefined && !lastLine ? Math.min(share, CITED_BYTES) : share;
  const hasNeighbours = !entry || (isAlone && quoteBytes(page.text) <= Math.min(room / 2, quoteBytes(entry.text) + NEIGHBOUR_BYTES));
  const all = (hasNeighbours ? page.text : entry.text).split("\n");
  const start = hasNeighbours ? page.startLine : textLineOf(entry);
  const wanted = lastLine ? all.slice(0, Math.max(1, lastLine - start + 1)) : all;

  const quote = (lines: string[]): string => {
    const end = start + lines.length - 1;
    const facts = entry && [
      (start < entry.startLine || end > entry.endLine) && `(itself ${entry.startLine}-${entry.endLine})`,
      dayOf(entry),
      entry.agent && `by ${entry.agent}`,
      ...cautionTags(entry, prefix),
      !hasNeighbours && oneLine(entry.title, 160),
    ];
    const cautions = (page.outdated ?? [])
      .filter(({ id, startLine, endLine }) => id !== entry?.id && startLine <= end && endLine >= start)
      .map((each) => `lines ${each.startLine}-${each.endLine} ${cautionTags(each, prefix).join(" ")}`);
    const goesOn = lines.length < wanted.length || (page.next !== undefined && end < (lastLine ?? Infinity));
    const head = [
      entry && prefix + entry.id,
      `${prefix}${page.path}:${start}-${end} of ${page.totalLines}`,
      ...(facts ?? []),
      ...cautions.slice(0, MOST_CAUTIONS),
      cautions.length > MOST_CAUTIONS && "[more of these lines are outdated]",
      goesOn && `[goes on at ${prefix}${page.path}:${end + 1}-${page.totalLines}]`,
    ];
    return [oneLine(head.filter(Boolean).join(" ")), ...lines].join("\n");
  };

  if (quoteBytes(quote(wanted)) <= room) return quote(wanted);
  let lines = wanted;
  while (lines.length > 1 && quoteBytes(quote(lines)) > room) lines = lines.slice(0, Math.floor(lines.length * 0.9));
  let [first] = lines;
  while (lines.length === 1 && first.length > 20 && quoteBytes(quote([first])) > room) first = clip(first, Math.floor(first.length * 0.9));
  return quote([first, ...lines.slice(1)]);
}
