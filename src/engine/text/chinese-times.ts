import { WEEKDAY_NAMES } from "../../platform/local-time";
import { CHINESE_DIGITS, CHINESE_NUMERAL, numberOf } from "./numerals";

const UNITS: Record<string, string> = {
  分钟: "minute",
  小时: "hour",
  天: "day",
  周末: "weekend",
  周: "week",
  星期: "week",
  礼拜: "week",
  月: "month",
  季度: "quarter",
  年: "year",
};
const WORDS: Record<string, string> = {
  ...{ 大前天: "3 days ago", 前天: "2 days ago", 昨天: "yesterday", 昨日: "yesterday", 今天: "today", 今日: "today" },
  ...{ 昨晚: "last night", 今晚: "tonight", 今早: "this morning", 早上: "morning", 上午: "morning", 下午: "afternoon", 晚上: "night" },
  ...{ 前年: "2 years ago", 去年: "last year", 今年: "this year" },
};
const COUNT = String.raw`(?<![\d零十百千万])(\d{1,4}|几|${CHINESE_NUMERAL})`;
const UNIT = `个?(${Object.keys(UNITS).join("|")})`;

const RULES: [RegExp, (all: string, ...groups: string[]) => string][] = [
  [new RegExp(`(?:最近|过去|近|这)的? ?${COUNT} ?${UNIT}`, "g"), (_, count, unit) => `the last ${countIn(count)} ${UNITS[unit]}s`],
  [new RegExp(`${COUNT} ?${UNIT}[以之]?前`, "g"), (_, count, unit) => `${countIn(count)} ${UNITS[unit]}s ago`],
  [
    /(上上|上|本|这)?个?(?:周|星期|礼拜)([一二三四五六日天])(?![共直些起次般])/g,
    (_, which, day) => `on ${WEEKDAY_NAMES.at(CHINESE_DIGITS.indexOf(day))}${which ? ` ${stepOf(which, "week")}` : ""}`,
  ],
  [/(上上|上|本|这)个?(周末|周|星期|礼拜|月|季度)/g, (_, which, unit) => stepOf(which, UNITS[unit])],
  [new RegExp(Object.keys(WORDS).join("|"), "g"), (word) => WORDS[word]],
];

/** Puts a text's Chinese words for times into English, for the one grammar to read. */
export function withEnglishTimes(text: string): string {
  if (!/\p{sc=Han}/u.test(text)) return text;
  return RULES.reduce(
    (words, [pattern, english]) => words.replace(pattern, (all, ...groups: string[]) => ` ${english(all, ...groups)} `),
    text,
  )
    .replace(/ +/g, " ")
    .replace(
      /(?:on )?\b((?:this|last|the|today|yesterday|\w+day|\d+ \w+ ago)[a-z ]{0,30}) (以来|[以之]后|[以之]前)/gi,
      (_, time: string, side: string) => `${side === "以来" ? "since" : side.endsWith("后") ? "after" : "before"} ${time} `,
    );
}

function countIn(count: string): string {
  return count === "几" ? "few" : numberOf(count);
}

function stepOf(which: string, unit: string): string {
  return which === "上上" ? `the ${unit} before last` : `${which === "上" ? "last" : "this"} ${unit}`;
}
