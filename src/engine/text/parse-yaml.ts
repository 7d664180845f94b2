import { Lexer, parse, Parser } from "yaml";

const DEEPEST = 100;
/** A line up to its value. Copied from a web page, it has no-break spaces, which YAML would take for part of a key. */
const LAYOUT = /^[- \u00a0]*(?:\w[\w.-]*:[ \u00a0]+)?/gm;

/** The library recurses, and a stack that overflows inside it can abort the process, so the depth is checked first. */
export function parseYaml(written: string, options?: Parameters<typeof parse>[2]): unknown {
  const text = written.includes("\u00a0") ? written.replace(LAYOUT, (start) => start.replaceAll("\u00a0", " ")) : written;
  // Every level takes one of these signs, so ordinary text is not read twice.
  if ((text.match(/[[{?:]|-\s/g)?.length ?? 0) > DEEPEST / 2) {
    const parser = new Parser();
    for (const lexeme of new Lexer().lex(text)) {
      Array.from(parser.next(lexeme));
      if (parser.stack.length > DEEPEST) throw new Error(`It is nested more than ${DEEPEST} levels deep.`);
    }
  }
  return parse(text, { logLevel: "error", ...options });
}
