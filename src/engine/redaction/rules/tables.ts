import type { ReportSecret } from "../masks";
import { isStrongPassword, passwordStrength } from "../password-shapes";
import { isPlaceholder } from "../placeholders";
import { randomnessOf } from "../randomness";
import { scanMatches } from "../scan";
import { endsHarmless, mentionsIn, type Keyword } from "../secret-keywords";

const LINE = /(?:[^\r\n\\]|\\(?![rn])){1,2000}/g;
const DIVIDERS = [/([|│])/, /(\t)/, /(,)/, /(;)/, /(?<=\S)( {2,})/];
const RULE = /^[\s|:+=─┼├┤-]+$/;
const HEADING = /^[\s"'*`]*(?:[\p{L}#][\p{L}\d_ ()/-]{0,30})?[\s"'*`]*$/u;
const CELL = /^([\s"'`]*)(\S+?)[\s"'`]*$/;

interface Table {
  /** Captures, so that a split keeps it. */
  divider: RegExp;
  /** What each column's heading says that it holds. */
  columns: (Keyword | undefined)[];
  /** A line under the headings leaves no doubt that they are headings. */
  isRuled: boolean;
  rows: number;
}

/** The cells under a heading with a keyword, in Markdown, CSV and the tables that programs print. */
export function findTableCells(text: string, report: ReportSecret): void {
  let table: Table | undefined;
  let lastEnd = 0;
  scanMatches(text, LINE, ({ 0: found, index }, end) => {
    // The letter of an escaped line break is no part of the line.
    const start = index + Number(text[index - 1] === "\\");
    const line = found.slice(start - index);
    if (line === "") return;
    if (/\n\r?\n/.test(text.slice(lastEnd, start))) table = undefined;
    lastEnd = end;
    if (table && RULE.test(line)) return void (table.isRuled ||= table.rows === 0);
    const cells = table ? line.split(table.divider) : [];
    if (table && cells.length === table.columns.length * 2 - 1) {
      reportRow(cells, start, table, report);
      if (table.rows++ > 0 || table.isRuled) return;
    } else table = undefined;
    table = tableHeadedBy(line) ?? table;
  });
}

function tableHeadedBy(line: string): Table | undefined {
  const divider = line.length <= 400 && DIVIDERS.find((each) => each.test(line));
  const headings = divider ? line.split(divider).filter((_, at) => at % 2 === 0) : [];
  if (!divider || !headings.every((heading) => heading.length <= 80 && HEADING.test(heading))) return undefined;
  const columns = headings.map((heading) => {
    const mention = mentionsIn(heading).at(-1);
    return mention && /^[^a-z]*(?:value)?[^a-z]*$/.test(mention.after) && !endsHarmless(heading.trimEnd()) ? mention.keyword : undefined;
  });
  return columns.some(Boolean) ? { divider, columns, isRuled: false, rows: 0 } : undefined;
}

/** `pieces` are cells and dividers in turn. */
function reportRow(pieces: string[], at: number, { columns, isRuled }: Table, report: ReportSecret): void {
  pieces.forEach((piece, index) => {
    const keyword = index % 2 === 0 ? columns[index / 2] : undefined;
    const [, lead, value] = (keyword && piece.length <= 300 && CELL.exec(piece)) || [];
    if (value && keyword && holdsSecret(value, keyword, isRuled))
      report(at + lead.length, at + lead.length + value.length, keyword === "password" ? "password" : "secret");
    at += piece.length;
  });
}

function holdsSecret(value: string, keyword: Keyword, isRuled: boolean): boolean {
  if (isPlaceholder({ head: value, quoted: true })) return false;
  if (keyword !== "password")
    return (value.length >= 16 && randomnessOf(value) !== undefined) || (/[!@#$%^&*]/.test(value) && isStrongPassword(value));
  return isRuled ? value.length >= 4 : (passwordStrength(value) ?? randomnessOf(value)) !== undefined;
}
