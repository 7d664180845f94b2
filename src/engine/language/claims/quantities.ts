import { MONTH } from "../../../platform/calendar";
import { UNIT_MS, UNIT_NAMES } from "../../../platform/local-time";
import { CHINESE_NUMERAL, NUMBER_WORD, numberOf } from "../../text/numerals";

export interface Quantity {
  /** `time`, `size`, `percent`, or empty for a count, a port or a version. */
  dimension: string;
  /** In the dimension's base unit, so that 30 s equals half a minute. */
  amount: string;
}

const UNITS: [spellings: string, dimension: string, factor: number][] = [
  ["ms|msecs?|milliseconds?|毫秒", "time", 1],
  [`s|${UNIT_NAMES.s}|秒钟?`, "time", UNIT_MS.s],
  [`${UNIT_NAMES.m}|分钟`, "time", UNIT_MS.m],
  [`h|${UNIT_NAMES.h}|个?小时`, "time", UNIT_MS.h],
  [`d|${UNIT_NAMES.d}|天`, "time", UNIT_MS.d],
  [`w|${UNIT_NAMES.w}|周`, "time", UNIT_MS.w],
  [`mo|${UNIT_NAMES.mo}|个月`, "time", UNIT_MS.mo],
  // So that it equals twelve months.
  [`${UNIT_NAMES.y}|年`, "time", 12 * UNIT_MS.mo],
  ["bytes?|字节", "size", 1],
  ["ki?b|kilobytes?", "size", 2 ** 10],
  ["mi?b|megabytes?", "size", 2 ** 20],
  ["gi?b|gigabytes?", "size", 2 ** 30],
  ["ti?b|terabytes?", "size", 2 ** 40],
  ["%|percent", "percent", 1],
  ["k|thousand", "", 1000],
  ["万", "", 10_000],
  ["million", "", 1e6],
  ["times|x|次|个|条|台|倍", "", 1],
];
const UNIT_PATTERNS = UNITS.map(([spellings]) => new RegExp(`^(?:${spellings})$`, "i"));
const QUANTITY = new RegExp(
  String.raw`(?<![\w.#/:@]|\w-)v?(\d+(?:,\d{3})*(?:\.\d+)*|\d\d?:\d\d)(?:[ -]?(${UNITS.map(([spellings]) => spellings).join("|")}))?(?![\w/]|[.:\-]\d)`,
  "gi",
);

const SPELLED_NUMBER = new RegExp(String.raw`\b(?:${NUMBER_WORD})\b`, "gi");
const CHINESE_NUMBER = new RegExp(`(?<![第周期])(?!一[个次条台])${CHINESE_NUMERAL}(?=秒|分钟|小时|天|周|个|次|条|台|倍)`, "g");
/** Where a date stands, be it only a month or a year. `findDate` says which day a full one is, and loads a parser for that. */
const DATE = new RegExp(
  String.raw`\b(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?(?:[T ]\d\d:\d\d(?::\d\d)?Z?)?|\b\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d\b|(?:\d{4} ?年 ?)?\d\d? ?月(?: ?\d\d? ?[日号])?|\d{4} ?年` +
    String.raw`|\b(?:\d\d?(?:st|nd|rd|th)? ${MONTH}|${MONTH} \d\d?(?:st|nd|rd|th)?)\b(?:,? \d{4})?|\b(?:${MONTH}|in|since|q[1-4]) (?:19|20)\d\d\b`,
  "gi",
);
/** A number after one of these says which thing is meant, not how much. */
const LABELLED =
  /(?:\b(?:step|phase|stage|issue|pr|ticket|bug|line|task|item|part|chapter|section|option|sprint|week|day|round|run|attempt|case|test|worker|shard|table|figure|adr|rfc|milestone|tier|experiment|migration|http|error) |(?:第|步骤|阶段|方案|任务|实验) ?)$/i;

/** Takes the amounts and dates out of a statement. Each amount leaves a `0` behind, to mark its place. */
export function takeQuantities(text: string): { rest: string; quantities: Quantity[]; dates: string[] } {
  const quantities: Quantity[] = [];
  const dates: string[] = [];
  const rest = text
    .replace(DATE, (date) => (dates.push(date.toLowerCase()), " "))
    .replace(QUANTITY, (_all, digits: string, unit: string | undefined, at: number, whole: string) => {
      if (!unit && LABELLED.test(whole.slice(Math.max(0, at - 12), at))) return ` #${digits} `;
      const [, dimension, factor] = UNITS[unit ? UNIT_PATTERNS.findIndex((pattern) => pattern.test(unit)) : -1] ?? ["", "", 1];
      const plain = digits.replaceAll(",", "");
      // Without a unit, 3.10 may be a version, and so differ from 3.1.
      quantities.push({
        dimension,
        amount: unit && Number.isFinite(Number(plain)) ? String(Number((Number(plain) * factor).toPrecision(12))) : plain,
      });
      return " 0 ";
    });
  return { rest, quantities, dates };
}

/** Whether each has an amount, in one dimension, that the other lacks. Version 20 agrees with 20.11. */
export function quantitiesClash(one: Quantity[], other: Quantity[]): boolean {
  const agree = (a: Quantity, b: Quantity): boolean =>
    a.dimension === b.dimension &&
    (a.amount === b.amount ||
      (a.dimension === "" &&
        a.amount !== "0" &&
        b.amount !== "0" &&
        (a.amount.startsWith(`${b.amount}.`) || b.amount.startsWith(`${a.amount}.`))));
  const unmatched = (these: Quantity[], those: Quantity[]): Quantity[] => these.filter((a) => !those.some((b) => agree(a, b)));
  return unmatched(one, other).some((a) => unmatched(other, one).some((b) => a.dimension === b.dimension));
}

/** Writes spelled-out amounts as digits. */
export function inDigits(text: string): string {
  return text
    .replace(/\bhalf an? (?=minute|hour|day|second)|半个?(?=分钟|小时|天)/gi, "0.5 ")
    .replace(/\b(?:one|an?)[ -](?=(?:minute|hour|day|week|month|year)\b)|\bone (?=second)/gi, "1 ")
    .replace(/(?<=\b(?:needs?|requires?|allows?|only|to|is|least|most|has|have|with) +)one\b(?! of|-)/gi, "1")
    .replace(/\btwice\b/gi, "2 times")
    .replace(SPELLED_NUMBER, numberOf)
    .replace(CHINESE_NUMBER, numberOf);
}
