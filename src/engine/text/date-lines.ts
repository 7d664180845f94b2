const DATE = "date|日期";
const DAY = String.raw`\d{4}-\d\d-\d\d`;
const DATE_LINE = new RegExp(String.raw`^[\s*_-]{0,6}(?:${DATE})[*_]{0,2} ?[:：][*_]{0,2}(.+)$`, "i");
const DATE_ROW = new RegExp(String.raw`^\|[ *_]*(?:${DATE})[ *_:]*\| *(${DAY}) *\|\s*$`, "i");
/** Under any label of one word, such as "Updated:", or none. */
const ONLY_A_DATE = new RegExp(String.raw`^[\s*_-]*(?:(?:[a-z\d]\w*|${DATE})(?:\*[*_]*)?[:：][\s*_]*)?${DAY}[^\p{L}\p{N}]*$`, "iu");

/** As decision records open: `Date: 2022-10-10`, or `* Status: accepted`. */
const FIELD = /^[\s*_-]*\p{L}[\p{L} ]{0,24}[*_]*[:：].{0,100}$/u;
/** The same as a table of two columns. */
const FIELD_ROW = /^\s*\|[^|]{0,30}\|[^|]{0,100}\|\s*$/;
const DATE_OR_STATUS = new RegExp(String.raw`^[\s*_|-]*(?:${DATE}|status|状态)[*_]* *[:：|]`, "im");
/** A table with a column of dates or statuses is a log or a list. */
const HEADED_BY_A_FIELD = new RegExp(String.raw`^\s*\|[\s*_]*(?:${DATE}|status|状态)[\s*_]*\|`, "i");

/** What a line gives as the note's own date, as it is written. */
export function statedDateIn(line: string): string | undefined {
  return (DATE_LINE.exec(line) ?? DATE_ROW.exec(line))?.[1].trim();
}

export function isOnlyADate(text: string): boolean {
  return ONLY_A_DATE.test(text) || DATE_ROW.test(text);
}

/** That, or a block of fields that has a date or a status among them. */
export function isOnlyFields(text: string): boolean {
  if (isOnlyADate(text)) return true;
  if (HEADED_BY_A_FIELD.test(text)) return false;
  return DATE_OR_STATUS.test(text) && text.split("\n").every((line) => line.trim() === "" || FIELD.test(line) || FIELD_ROW.test(line));
}
