import { LIMITS } from "../../api/limits";
import { MASK_START } from "../../platform/strings";
import { findFences } from "../text/fields";
import { MASK } from "./masks";

const ENTRY = /^([ \t]*(?:- +){0,4}(?:[^\s:#[{][^:]{0,80}: +)?)(.*?)(\r?)$/s;
const BLOCK_HEADER = /^[|>][+\d-]{0,2}(?: |$)/;
const FLOW_ITEM = new RegExp(String.raw` ?(?:"[^"]*"|'[^']*'|(?:${MASK.source}|[^,[\]{}:]|:(?! ))+)`, "g");

/** YAML reads the bracket of a mask as the start of a list, so values of front matter that a mask would break are quoted. */
export function quoteMaskedValues(masked: string): string {
  const head = masked.slice(0, LIMITS.frontMatterBytes);
  const written = head.split("\n");
  const { open, close, isToml } = findFences(written.map((line) => line.replace(/^\ufeff|\r$/g, "")));
  if (close < 0 || isToml) return masked;
  let blockIndent = Infinity;
  const lines = written.map((line, at) => {
    const indent = line.search(/\S/);
    if (at <= open || at >= close || indent < 0 || indent > blockIndent) return line;
    const [, lead, value, lineEnd] = ENTRY.exec(line) as RegExpExecArray;
    blockIndent = BLOCK_HEADER.test(value) ? indent : Infinity;
    return lead.length > indent && value.includes(MASK_START) ? lead + quoteValue(value) + lineEnd : line;
  });
  return lines.join("\n") + masked.slice(head.length);
}

function quoteValue(value: string): string {
  if (value.search(MASK) === 0) {
    const comment = value.indexOf(" #");
    return comment < 0 ? quote(value) : quote(value.slice(0, comment)) + value.slice(comment);
  }
  if (!/^[[{]/.test(value)) return value;
  return value.replace(FLOW_ITEM, (item) => (item.includes(MASK_START) && !/^\s*["']/.test(item) ? quote(item) : item));
}

function quote(padded: string): string {
  const plain = padded.trim();
  return padded.replace(plain, () => `'${plain.replaceAll("'", "''")}'`);
}
