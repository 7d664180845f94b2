import { withoutCitations } from "../../api/citations";
import { PIN_MARK, type Entry } from "../../api/entry";
import { CHECKBOX, FENCED_BLOCK } from "../../platform/markdown";

const CODE_SPAN = /(?<![\\`])(`+)[^`\n].{0,1000}?(?<!`)\1(?!`)/g;
const LOCAL_LINK = /(?<![\\\w\]])!?\[((?:\\.|[^[\]\\\n]){1,200})\]\((?!\w+:)[^()\n]{1,500}\)/g;
/** A line with a cross in brackets, and all that is nested under it. */
const CROSSED = /^( *)(\S+ +\[[xX]\].*)(?:\n+\1[ \t]+\S.*)*\n?/gm;

/** An entry's text without what a model has no use for: settled items, local link targets, escapes, blank lines and a record's fences. Code stays as written. */
export function plainText({ text, layer }: Entry): string {
  const code: string[] = [];
  // Code is set aside under a character that no note holds, since reading drops it.
  const setAside = (each: string): string => `\0${code.push(each) - 1}\0`;
  const prose = text
    .replace(FENCED_BLOCK, (block) => setAside(layer === "raw" ? unfenced(block) : block))
    .replace(CODE_SPAN, setAside)
    .replace(CROSSED, (all, _, line: string) => (CHECKBOX.test(line) ? "" : all));
  return withoutCitations(prose.replace(PIN_MARK, ""))
    .replace(LOCAL_LINK, "$1")
    .replace(/\\([\\`*_[\]<>#|~&!])/g, "$1")
    .replace(/^[-*+] /, (bullet, _, all: string) => (/\n[-*+] /.test(all) ? bullet : ""))
    .replace(/\0(\d+)\0/g, (_, at: string) => code[Number(at)])
    .split("\n")
    .flatMap((line) => line.trimEnd() || [])
    .join("\n");
}

function unfenced(block: string): string {
  return block.replace(/^.*\n/, "").replace(/(^|\n) *(`{3,}|~{3,}) *$/, "");
}
