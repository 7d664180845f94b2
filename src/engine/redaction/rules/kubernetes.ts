import type { ReportSecret } from "../masks";
import { isPlaceholder } from "../placeholders";
import { matchAt, scanMatches } from "../scan";
import { readValue } from "../values";

const DATA = /(?:^|\\n|[{,])( {0,16})\\{0,3}"?(stringData|data)\\{0,3}"?: ?(\{)?/gm;
const KIND = /\bkind\\{0,3}"?: ?\\{0,3}["']?(\w{1,40})/g;
const DOCUMENT_BREAK = /\n---|\n```|apiVersion/;
const YAML_LINE = /(?:\r?\n|\\n)( {1,40})([\w.-]{1,253}: {0,8})?([^\r\n\\]{0,8192})/y;
const JSON_FIELD = /,?\s{0,40}\\{0,3}"[\w.-]{1,253}\\{0,3}": ?(?=\\{0,3}")/y;
const REACH = 4000;

/** Every value of a Secret, whatever its name. */
export function findKubernetesSecrets(text: string, report: ReportSecret): void {
  if (!text.includes("Secret") && !text.includes("stringData")) return;
  const kinds = Array.from(text.matchAll(KIND), ({ 1: kind, index }) => ({ kind, index }));
  let next = 0;
  scanMatches(text, DATA, ({ 1: indent, 2: field, 3: brace, index }, end) => {
    while (next < kinds.length && kinds[next].index < index) next++;
    // kubectl prints the kind after the data, and people write it before.
    const own = [kinds[next - 1], kinds[next]].find((each) => each && isSameDocument(text, each.index, index));
    if (field === "stringData" || own?.kind === "Secret")
      return brace ? reportJson(text, end, report) : reportYaml(text, end, indent.length, report);
    return undefined;
  });
}

function isSameDocument(text: string, one: number, other: number): boolean {
  return (
    Math.abs(one - other) <= REACH &&
    !DOCUMENT_BREAK.test(text.slice(Math.min(one, other), Math.max(one, other)).replace(/^kind.{0,20}\s{1,20}"?apiVersion/, ""))
  );
}

function reportYaml(text: string, at: number, parentIndent: number, report: ReportSecret): number {
  for (let line = matchAt(text, YAML_LINE, at); line && line[1].length > parentIndent; line = matchAt(text, YAML_LINE, at)) {
    at += line[0].length;
    const value = readValue(line[3], 0);
    const start = at - line[3].length;
    if (!line[3].startsWith("#") && !isPlaceholder(value))
      report(start + value.start, start + (value.quoted ? value.end() : line[3].trimEnd().length), "secret");
  }
  return at;
}

function reportJson(text: string, at: number, report: ReportSecret): number {
  for (let field = matchAt(text, JSON_FIELD, at); field; field = matchAt(text, JSON_FIELD, at)) {
    const value = readValue(text, at + field[0].length);
    if (!isPlaceholder(value)) report(value.start, value.end(), "secret");
    at = value.end() + value.start - at - field[0].length;
  }
  return at;
}
