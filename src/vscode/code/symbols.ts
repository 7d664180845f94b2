import type { LineRange } from "../../api/why";

export interface CodeSymbol extends LineRange {
  name: string;
  isCallable: boolean;
  isVariable: boolean;
  children: CodeSymbol[];
}

/**
 * The innermost named symbol that these lines are in, or are wholly about. A function's local variables do not count.
 * It places a lens, and suggests a name. What a note is anchored to is for the engine to say, which has no language server.
 */
export function symbolAt(symbols: CodeSymbol[], lines: LineRange): { name: string; line: number } | undefined {
  const path: CodeSymbol[] = [];
  for (let level = symbols, inCallable = false; ;) {
    const touched = level.filter(({ startLine, endLine }) => startLine <= lines.endLine && endLine >= lines.startLine);
    const symbol =
      touched.find((each) => holds(each, lines)) ?? (touched.length === 1 && holds(lines, touched[0]) ? touched[0] : undefined);
    if (!symbol || (inCallable && !(symbol.isCallable && holds(symbol, lines)))) break;
    if (identifierIn(symbol.name)) path.push(symbol);
    if (holds(lines, symbol)) break;
    // A constant that holds a function is reported as a variable.
    inCallable ||= symbol.isCallable || symbol.isVariable;
    level = symbol.children;
  }
  const last = path.at(-1);
  return last && { name: path.map(({ name }) => identifierIn(name)).join("."), line: last.startLine };
}

function holds(outer: LineRange, inner: LineRange): boolean {
  return outer.startLine <= inner.startLine && outer.endLine >= inner.endLine;
}

/** Without Go's `(*Pool).` marks or Java's parameters. Nothing for `<function>`, `test("…") callback` or a heading. */
function identifierIn(name: string): string | undefined {
  return /^([\p{L}_$#][\p{L}\p{N}_$.:]*)(\(.*\))?$/u.exec(name.replace(/^\(\*?(\w+)\)\./, "$1."))?.[1];
}
