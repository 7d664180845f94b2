import { NO_HANDOVER, type Handover } from "../../api/delivery";
import type { FixResult } from "../../api/archive";
import type { MarkedEntry } from "../../api/entry";
import { wordingOfFix } from "../../api/fix-wording";
import { minuteOfItem } from "../../api/labels";
import type { Page } from "../../api/memory";
import { splitPlace } from "../../api/place";
import { pageOf } from "../../api/timeline-pages";
import { localDay } from "../../platform/local-time";
import { fenced } from "../../platform/markdown";
import { clip, count } from "../../platform/strings";
import type { PlacedItem } from "../../tools/folders";
import type { MemoryRoot } from "../roots/memory-root";
import { canStart, pathIn } from "../roots/root-state";
import { parseQuery, withFilter } from "../search/query-filters";
import { resultsOf, type MergedResults, type RootHit } from "../search/search-roots";
import { flatten, nameOf, openingOf } from "../text/entry-text";
import { escapeMarkdown } from "../text/plain-text";
import { caveats, excerptOf, marksSuffix, nothingFound } from "./chat-text";
import { askButton, asText, pageButton, placeAt, remedyButton, type CitedPlace, type ReplyPart } from "./reply-parts";

const NEAREST_SHOWN = 3;
const DIFFS_SHOWN = 3;
export const TIMELINE_ITEMS = 30;
const INSIGHTS_A_FILE = 10;

function heading({ root, hit }: RootHit, index: number): ReplyPart[] {
  const name = escapeMarkdown(`${index + 1}. ${nameOf(hit)}`);
  return [`\n\n**${name}**${marksSuffix(hit)} `, placeAt(root, hit.path, hit.startLine, hit.endLine)];
}

export function nothingParts({ answers, found }: MergedResults): ReplyPart[] {
  return [
    nothingFound(answers) + (found.length > 0 ? " These come nearest:" : ""),
    ...found.slice(0, NEAREST_SHOWN).flatMap(heading),
    remedyButton(answers.every(({ root }) => canStart(root)) ? "start" : "remember"),
  ];
}

export function recallParts(findings: MergedResults): ReplyPart[] {
  const { answers, found } = findings;
  if (resultsOf(answers).every(({ miss }) => miss)) return [...nothingParts(findings), ...caveats(answers)];
  const notes = found.flatMap(({ root, hit }, index) => [
    ...heading({ root, hit }, index),
    excerptOf(hit),
    ...(hit.detail === "full" ? [] : [pageButton(`Expand ${index + 1}`, `${pathIn(root, hit.path, answers.length > 1)}:${hit.startLine}`)]),
  ]);
  return [...notes, ...caveats(answers)];
}

/** `entries` are those of the page's file. The text is shown as it is written, so their marks go above it. */
export function pageParts(root: MemoryRoot, page: Page, several: boolean, entries: MarkedEntry[] = []): ReplyPart[] {
  const marked = entries.filter((entry) => entry.endLine >= page.startLine && entry.startLine <= page.endLine && marksSuffix(entry));
  return [
    `Lines ${page.startLine} to ${page.endLine} of ${page.totalLines} in `,
    placeAt(root, page.path, page.startLine, page.endLine),
    ...marked.map((entry) => `\n\nLine ${entry.startLine}, “${escapeMarkdown(openingOf(entry))}”${marksSuffix(entry)}`),
    `\n\n${fenced(page.text, "markdown")}\n`,
    ...(page.next ? [pageButton("Next Page", pathIn(root, page.next, several))] : []),
  ];
}

/** `all` are oldest first, and `asked` is what followed the command. */
export function timelineParts(all: PlacedItem<{ root: MemoryRoot }>[], asked: string): ReplyPart[] {
  if (all.length === 0) return ["Nothing was recorded or noted that matches."];
  const several = new Set(all.map(({ folder }) => folder.root)).size > 1;
  const timed = all.map((each) => ({ ...each, time: each.item.time }));
  const { items: shown, earlier } = pageOf(timed, parseQuery(asked).until, TIMELINE_ITEMS);
  const days = shown.map(({ item }) => localDay(new Date(item.time)));
  const rows = shown.flatMap(({ folder: { root }, item }, at) => {
    const minute = minuteOfItem(item);
    const text = escapeMarkdown(`${several ? `${root.name}: ` : ""}${clip(flatten(item.text), 120)}`);
    const day = days[at] === days[at - 1] ? "" : `\n\n**${days[at]}**`;
    return [`${day}\n\n${minute && `*${minute}* `}${text}${marksSuffix(item)} `, placeAt(root, item.path, item.startLine)];
  });
  if (!earlier) return rows;
  return [...rows, "\n\nThere is more before this.", askButton("Earlier", `/timeline ${withFilter(asked, `until:${earlier}`).trim()}`)];
}

export function insightParts(files: { root: MemoryRoot; entries: MarkedEntry[] }[], several: boolean): ReplyPart[] {
  const parts = files.flatMap(({ root, entries }): ReplyPart[] => {
    const rows = entries.slice(0, INSIGHTS_A_FILE).flatMap((entry, at) => {
      const title = escapeMarkdown(`${several ? `${root.name}: ` : ""}${nameOf(entry)}`);
      const text = escapeMarkdown(clip(flatten(entry.text), 400));
      return [
        `${entry.title === entries[at - 1]?.title ? "" : `\n\n**${title}**\n`}\n- ${text}${marksSuffix(entry)} `,
        placeAt(root, entry.path, entry.startLine),
      ];
    });
    const next = entries.at(INSIGHTS_A_FILE);
    if (!next) return rows;
    return [...rows, pageButton(`${entries.length - INSIGHTS_A_FILE} More`, `${pathIn(root, next.path, several)}:${next.startLine}`)];
  });
  return parts.length > 0 ? parts : ["There are no insights yet. They are drawn from recorded sessions."];
}

export function fixParts(results: (FixResult & { root: MemoryRoot })[]): ReplyPart[] {
  const placeOf = (root: MemoryRoot, reference: string): CitedPlace => {
    const { file, startLine = 1 } = splitPlace(reference);
    return placeAt(root, file, startLine);
  };
  const parts = results.flatMap(({ root, fixes, flaky }): ReplyPart[] => [
    ...fixes.flatMap((fix) => {
      const { day, outcome, caveats } = wordingOfFix(fix);
      return [
        `\n\n**${escapeMarkdown(flatten(fix.command))}** failed like this${results.length > 1 ? ` in ${escapeMarkdown(root.name)}` : ""}, and ${outcome} on ${day}:`,
        asText(fix.error),
        ...fix.diffs.slice(0, DIFFS_SHOWN).map(({ path, diff }) => `\n\nChanged ${escapeMarkdown(path)}:\n\n${fenced(diff, "diff")}`),
        fix.files.length > Math.min(fix.diffs.length, DIFFS_SHOWN) ? `\n\nAll changed files: ${escapeMarkdown(fix.files.join(", "))}` : "",
        fix.steps.length > 0 ? `\n\nRun in between:\n\n${fenced(fix.steps.join("\n"))}` : "",
        ...caveats.map((caveat) => `\n\n${caveat}`),
        "\n\nThe failure: ",
        placeOf(root, fix.source),
        "\n\nThe passing run: ",
        placeOf(root, fix.proof),
      ];
    }),
    ...(flaky.length > 0
      ? [
          `\n\nThis error went away ${count(flaky.length, "time")} with nothing changed, so it may be flaky: `,
          placeOf(root, flaky[0].source),
        ]
      : []),
  ]);
  return parts.length > 0 ? parts : ["Memory holds no proven fix for this error. `/recall` searches the notes too."];
}

export function handoverParts(all: (Handover & { root: MemoryRoot })[]): ReplyPart[] {
  const parts = all.flatMap(({ root, text, source }): ReplyPart[] => {
    const title = `**Where work stopped${all.length > 1 ? ` in ${escapeMarkdown(root.name)}` : ""}** `;
    return source ? [title, { root, ...source }, `${asText(text)}\n\n`] : [];
  });
  return parts.length > 0 ? parts : [NO_HANDOVER];
}
