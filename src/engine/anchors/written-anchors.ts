import { readFile } from "node:fs/promises";
import type { CodePlace } from "../../api/anchors";
import { assertRange } from "../../api/place";
import type { Settings } from "../../api/settings";
import { decodeText, splitLines } from "../../platform/decode-text";
import { MemoryError } from "../../platform/errors";
import type { Redactor } from "../redaction/redactor";
import type { Layout } from "../store/layout";
import { findFences } from "../text/fields";
import { holderOf, slotOf } from "./definitions";
import { printFile } from "./file-print";
import type { NamedPath } from "./named-paths";
import { parseAnchors, type WrittenAnchor } from "./parse-anchors";
import { codeOf, SourceFiles } from "./source-files";
import { printSpan } from "./span-print";
import { bareSymbolOf } from "./symbol";

export function anchorToFile(file: string, files: SourceFiles): WrittenAnchor {
  return { file, contents: files.has(file) && files.isWatchable(file) ? printFile(files.code(file)) : undefined };
}

/** With no symbol given, the lines' own is taken, unless it is a name to mask. */
export function anchorToLines(place: CodePlace, files: SourceFiles, redact: Redactor): WrittenAnchor {
  const { file, symbol, likelySymbol, startLine, endLine, text } = place;
  const refuse = (message: string): MemoryError => new MemoryError("usage", message);
  assertRange(file, startLine, endLine);
  if (text === undefined && !files.has(file)) throw refuse(`${file} is not a file in the workspace, so it has no lines to anchor to.`);
  const code = codeOf(text) ?? files.code(file);
  if (code && startLine > code.lines.length) throw refuse(`${file} has no line ${startLine}: it ends at line ${code.lines.length}.`);
  const isHeld = (name: string): boolean => !code || code.tokens.includes(bareSymbolOf(name) ?? "");
  if (symbol !== undefined && !isHeld(symbol)) throw refuse(`${file} does not hold the symbol "${symbol}".`);
  const { contents } = anchorToFile(file, files);
  const holder = code && contents ? holderOf({ startLine, endLine }, code) : undefined;
  const found = likelySymbol !== undefined && isHeld(likelySymbol) ? likelySymbol : holder?.symbol;
  const named = symbol ?? (found && redact(found) === found ? found : undefined);
  return {
    file,
    symbol: named?.replace(/\s+/g, " ").trim().slice(0, 200),
    lines: `${startLine}-${Math.min(endLine, code?.lines.length ?? endLine)}`,
    code: code && contents && printSpan(code, { startLine, endLine }, bareSymbolOf(named)),
    slot: holder && slotOf(holder),
    contents,
  };
}

export async function readAnchors(noteFile: string): Promise<WrittenAnchor[]> {
  const lines = splitLines(decodeText(await readFile(noteFile).catch(() => new Uint8Array())));
  const block = /^anchors\s*:.*(\n([ \t#-].*)?$)*/m.exec(findFences(lines).block.join("\n"))?.[0];
  return block ? parseAnchors(block) : [];
}

const MOST_ANCHORS = 10;

/** For the front matter of a new note: its lines, then the other files that it names and that exist. */
export function anchorsFor(
  named: NamedPath[],
  place: CodePlace | undefined,
  services: { layout: Layout; settings: Settings; redact: Redactor },
): WrittenAnchor[] {
  const files = new SourceFiles(services);
  const others = [...new Set(named.map(({ path }) => path))].filter(
    (path) => path !== place?.file && files.has(path) && files.isWatchable(path),
  );
  const anchors = [
    ...(place ? [anchorToLines(place, files, services.redact)] : []),
    ...others.slice(0, MOST_ANCHORS).map((path) => anchorToFile(path, files)),
  ];
  return anchors.filter(({ file, symbol = "" }) => services.redact(file) === file && services.redact(symbol) === symbol);
}
