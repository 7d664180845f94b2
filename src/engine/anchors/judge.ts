import type { CodeText } from "./code-text";
import { definitionOf, definitionsIn, holderOf, slotOf } from "./definitions";
import { readFilePrint, survivingShare } from "./file-print";
import type { WrittenAnchor } from "./parse-anchors";
import { findSpan, readSpanPrint } from "./span-print";
import { bareSymbolOf, type Lines } from "./symbol";

/** With less than this share of its text left, a file counts as rewritten. */
const KEPT_SHARE = 0.15;
/** A shorter file loses all its samples to one changed word. */
const FEWEST_SAMPLES = 4;

export interface AnchorCheck {
  /** What the code is called now, or was when it was lost. */
  symbol?: string;
  lines?: Lines;
  /** For code that cannot be found: the line of what stands in its place, or else where it was. It is only a guess. */
  lostNear?: number;
  /** Why the note is stale. */
  reason?: string;
}

/** With the name that its code had when it was last found, if that was another. */
export type SeenAnchor = WrittenAnchor & { laterSymbol?: string };

/** Whether a file that exists still holds what a note was written about, and where. */
export function judge(anchor: SeenAnchor, path: string, code: CodeText | undefined): AnchorCheck {
  if (!code) return {};
  const [contents, span, name] = [readFilePrint(anchor.contents), readSpanPrint(anchor.code), bareSymbolOf(anchor.symbol)];
  const written = linesOf(anchor, code);
  const symbol = name !== undefined && code.tokens.includes(name) ? anchor.symbol : undefined;
  const ofWholeFile = (): AnchorCheck | undefined =>
    contents && contents.samples.length >= FEWEST_SAMPLES && survivingShare(contents, code) < KEPT_SHARE
      ? { reason: `${path} was rewritten.` }
      : undefined;
  if (!span) return ofWholeFile() ?? { symbol, lines: written };
  const nearLine = Math.min(Number.parseInt(anchor.lines ?? "") || Infinity, code.lines.length);
  const found = findSpan(span, code, { name, nearLine });
  if (found) {
    const lines = { startLine: found.startLine, endLine: found.endLine };
    return { symbol: symbol && definitionOf(symbol, code, nearLine) ? symbol : (holderOf(lines, code)?.symbol ?? symbol), lines };
  }
  // The note was made on text that has still not been saved, or confirmed with no place.
  if (contents?.hash === code.hash) return { symbol };
  if (anchor.lines === undefined) return ofWholeFile() ?? { symbol };
  for (const each of [anchor.laterSymbol, anchor.symbol]) {
    const lines = each && definitionOf(each, code, nearLine);
    if (lines) return { symbol: each, lines, reason: `${each} in ${path} was rewritten.` };
  }
  const heir = anchor.slot === undefined ? undefined : definitionsIn(code).find((each) => slotOf(each) === anchor.slot);
  const lost = anchor.laterSymbol ?? anchor.symbol;
  const reason = lost
    ? `${lost} is gone from ${path}${heir ? `, and ${heir.symbol} stands in its place` : ""}.`
    : `The code that it is about in ${path} was rewritten or removed.`;
  return { symbol: lost, lostNear: heir?.startLine ?? Math.max(nearLine, 1), reason };
}

/** How sure it is that this is the anchor's file under another name, from 0 to 1. `latest` is a later print of the file. */
export function survivalOf(anchor: WrittenAnchor, latest: string | undefined, code: CodeText): number {
  const shares = [anchor.contents, latest].map((text) => {
    const print = readFilePrint(text);
    if (!print || print.samples.length === 0) return 0;
    if (print.hash === code.hash) return 1;
    // A bundle holds all of a file, and is not that file.
    const isComparable = print.samples.length >= 2 * FEWEST_SAMPLES && code.tokens.length <= print.tokens * 3;
    return isComparable ? survivingShare(print, code) * 0.99 : 0;
  });
  const [span, name] = [readSpanPrint(anchor.code), bareSymbolOf(anchor.symbol)];
  const isTelling = span && span.samples.length >= 2 * FEWEST_SAMPLES && name !== undefined && code.tokens.includes(name);
  return Math.max(...shares, isTelling ? (findSpan(span, code, { name, nearLine: 1 })?.share ?? 0) * 0.9 : 0);
}

function linesOf({ lines = "" }: WrittenAnchor, code: CodeText): Lines | undefined {
  const [startLine, last] = lines.split("-").map(Number);
  const endLine = Math.min(last, code.lines.length);
  return startLine > 0 && startLine <= endLine ? { startLine, endLine } : undefined;
}
