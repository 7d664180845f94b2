import { codeTokensOf, type CodeText } from "./code-text";

export interface Lines {
  startLine: number;
  endLine: number;
}

const DECLARING = /^(function|class|interface|type|enum|struct|trait|impl|module|namespace|def|fn|func|fun|sub|const|let|var|val)$/;
const USING = /^(import|from|return|await|new|if|else|for|while|switch|case|throw|with|elif)$/;

/** `acquire` of `Pool.acquire`. */
export function bareSymbolOf(symbol: string | undefined): string | undefined {
  return codeTokensOf(symbol ?? "").findLast((token) => /[\p{L}\p{N}_$]/u.test(token));
}

/** The lines that seem to define the name, the likeliest first. */
export function mentionsDefining(name: string, code: CodeText, nearLine: number): number[] {
  const lines = [...new Set(code.tokens.flatMap((token, at) => (token === name ? code.lineOf[at] : [])))];
  return lines
    .map((line) => ({ line, likelihood: likelihoodOfDefining(name, code.lines[line - 1].normalize("NFC")) }))
    .filter(({ likelihood }) => likelihood > 0)
    .sort((one, other) => other.likelihood - one.likelihood || Math.abs(one.line - nearLine) - Math.abs(other.line - nearLine))
    .map(({ line }) => line);
}

function likelihoodOfDefining(name: string, line: string): number {
  const tokens = codeTokensOf(line);
  const before = tokens.slice(0, tokens.indexOf(name));
  if (/^\s*(\/\/|\/?\*|# )/.test(line) || before.some((token) => USING.test(token))) return 0;
  if (DECLARING.test(before.at(-1) ?? "")) return 3;
  if (before.includes("=")) return 0;
  const isAssigned = /^["']?\s*[:=](?!=)/.test(line.slice(line.indexOf(name) + name.length));
  if (line.includes(`.${name}`)) return isAssigned ? 1 : 0;
  return /[{:(]\s*$|\)[^;]*\{/.test(line) ? 2 : Number(isAssigned);
}

export function endOfBlock(lines: string[], startLine: number): number {
  const indent = lines[startLine - 1].search(/\S/);
  let end = startLine;
  for (let at = startLine; at < lines.length; at++) {
    const depth = lines[at].search(/\S/);
    if (depth < 0) continue;
    if (depth < indent || (depth === indent && !/^\s*([{}\])]|end\b)/.test(lines[at]))) break;
    end = at + 1;
  }
  return end;
}
