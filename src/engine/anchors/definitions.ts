import { contentHash } from "../../platform/hashes";
import { codeTokensOf, type CodeText } from "./code-text";
import { endOfBlock, mentionsDefining, bareSymbolOf, type Lines } from "./symbol";

/** A function, method or class, told by keywords and indentation, since most front ends have no language server. */
export interface Definition extends Lines {
  name: string;
  /** Such as `Pool.acquire`. */
  symbol: string;
  /** It holds members, as a class does, and not statements. */
  isContainer: boolean;
  parent?: Definition;
  /** The names of its neighbours under that parent. */
  before?: string;
  after?: string;
}

const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const LEAD = String.raw`^\s*(?:(?:[a-z]+|pub\(\w+\)) ){0,4}`;
const pattern = (source: string): RegExp => new RegExp(source, "u");
const CONTAINER = pattern(
  String.raw`${LEAD}(?:class|interface|struct|enum|trait|module|namespace|object|impl(?:<[^>]*>)?(?: \S+ for)?) (?<name>${NAME})\s*(?:[({:<]|$|extends |implements )`,
);
const FUNCTION = pattern(
  String.raw`${LEAD}(?:function\*?|def|fn|func|fun|sub) (?:\(\w+ \*?(?<owner>\w+)[^)]*\) |self\.)?(?<name>${NAME})[?!]?\s*(?:[({<[]|$)`,
);
const ASSIGNED = pattern(String.raw`${LEAD}(?<name>${NAME})(?::[^=]+)? = (?:async )?(?:function\b|(?:\([^()]*\)(?::[^=]+)?|${NAME}) =>)`);
/** Methods and C's functions have no keyword. */
const SIGNATURE = pattern(String.raw`^\s*(?:[\w<>[\],*&:?.@]+ ){0,8}[*&#]?(?:(?<owner>\w+)::)?(?<name>${NAME})(?:<[^()]*>)?\(`);
const CONTROL = /^(if|for|while|switch|catch|with|return|await|new|function)$/;
const LONGEST_HEADER = { characters: 300, lines: 20 };
const COMMENT_OR_DECORATOR = /^\s*($|[@#/*[-])/;

const known = new WeakMap<CodeText, Definition[]>();

/** In the order of the file, so each comes after those that it is in. */
export function definitionsIn(code: CodeText): Definition[] {
  let all = known.get(code);
  if (all) return all;
  known.set(code, (all = []));
  const lastUnder = new Map<Definition | undefined, Definition>();
  let parent: Definition | undefined;
  for (const [at, line] of code.lines.entries()) {
    while (parent && parent.endLine <= at) parent = parent.parent;
    if (line.length > LONGEST_HEADER.characters) continue;
    const text = line.normalize("NFC");
    const container = CONTAINER.exec(text);
    // Among statements, what looks like a signature is a call with a block.
    const mayBeMethod = parent?.isContainer ?? true;
    const header = container ?? FUNCTION.exec(text) ?? ASSIGNED.exec(text) ?? (mayBeMethod ? signatureAt(code.lines, at) : null);
    if (!header?.groups) continue;
    const { name, owner = parent?.symbol } = header.groups as { name: string; owner?: string };
    const lines = { startLine: at + 1, endLine: endOfBlock(code.lines, at + 1) };
    const [symbol, previous] = [owner ? `${owner}.${name}` : name, lastUnder.get(parent)];
    const definition: Definition = { name, symbol, isContainer: container !== null, parent, before: previous?.name, ...lines };
    if (previous) previous.after = name;
    lastUnder.set(parent, definition);
    all.push((parent = definition));
  }
  return all;
}

/** A block must follow its closing bracket. */
function signatureAt(lines: string[], at: number): RegExpExecArray | null {
  const match = SIGNATURE.exec(lines[at].normalize("NFC"));
  if (!match || codeTokensOf(match[0]).some((token) => CONTROL.test(token))) return null;
  const rest = lines
    .slice(at, at + LONGEST_HEADER.lines)
    .join("\n")
    .slice(match[0].length);
  let [depth, end] = [1, 0];
  for (; depth > 0 && end < rest.length; end++) depth += Number(rest[end] === "(") - Number(rest[end] === ")");
  return depth === 0 && /^[^;=()\n]*(?:\n\s*)?\{/.test(rest.slice(end)) ? match : null;
}

/** The definition that these lines start with, or else the innermost function that they are in. */
export function holderOf(lines: Lines, code: CodeText): Definition | undefined {
  const isWorded = (line: string, at: number): boolean => at >= lines.startLine - 1 && !COMMENT_OR_DECORATOR.test(line);
  const first = Math.min(code.lines.findIndex(isWorded) + 1 || lines.startLine, lines.endLine);
  const last = code.lineOf.findLast((line) => line <= lines.endLine) ?? first;
  return definitionsIn(code).findLast(
    ({ startLine, endLine, isContainer }) => (isContainer ? startLine === first : startLine <= first) && endLine >= Math.max(first, last),
  );
}

/** Where a symbol is defined. A method of another class, or a local variable, is not it for having its name. */
export function definitionOf(symbol: string, code: CodeText, nearLine: number): Lines | undefined {
  const [all, name] = [definitionsIn(code), bareSymbolOf(symbol)];
  const owners = codeTokensOf(symbol).slice(0, -1);
  const startLine = mentionsDefining(name ?? "", code, nearLine).find((line) => {
    const around = all.findLast((each) => each.startLine <= line && each.endLine >= line);
    const isOwn = around?.startLine === line && around.name === name;
    const owner = isOwn ? around.symbol.split(".").at(-2) : around?.name;
    if (owners.length === 0) return (isOwn ? around.parent : around)?.isContainer ?? true;
    return owner === undefined ? !all.some((each) => owners.includes(each.name)) : owners.includes(owner);
  });
  return startLine === undefined ? undefined : { startLine, endLine: endOfBlock(code.lines, startLine) };
}

/** A hash of the names around a definition, which outlasts a change of both its name and its body. */
export function slotOf({ parent, before, after }: Definition): string {
  return contentHash([parent?.name, before, after].join(" ")).slice(0, 6);
}
