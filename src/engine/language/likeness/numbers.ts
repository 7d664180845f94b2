import { inDigits, quantitiesClash, takeQuantities } from "../claims/quantities";
import { LONGEST_TEXT } from "../terms";

/** In digits, however they are written. */
export function numbersIn(text: string): string[] {
  return figuresIn(withDigits(text));
}

/** Only those that are written in digits. */
export function figuresIn(text: string): string[] {
  return text.match(/\d+(?:[.,]\d+)*/g) ?? [];
}

export function haveSameNumbers(one: string, other: string): boolean {
  return numbersIn(one).sort().join() === numbersIn(other).sort().join();
}

/** Whether a text has all the source's numbers, in their order. */
export function keepsNumbers(text: string, source: string): boolean {
  const numbers = numbersIn(text);
  let at = 0;
  return numbersIn(source).every((number) => (at = numbers.indexOf(number, at) + 1) > 0);
}

/** The first of these that no source has. "20" may stand for "20.11" and "1000" for "1,000", but "5" not for "1.5". */
export function unknownAmong(numbers: string[], sources: string[]): string | undefined {
  const known = sources.flatMap(numbersIn).flatMap(readingsOf).flat();
  const isKnown = (part: string): boolean => known.some((each) => `${each}.`.startsWith(`${part}.`));
  return numbers.find((number) => !readingsOf(number).some((parts) => parts.every(isKnown)));
}

/** `1,500` and `100,000` are no lists, while `80,443` may be one. */
const NO_LIST = /^(?=\d,|.*,0)\d{1,3}(?:,\d{3})+(?:\.\d+)?$/;

/** Either mark may part a fraction. A comma may also mark thousands or a list, and full stops may part a date. */
function readingsOf(number: string): string[][] {
  const isDate = /^\d\d?\.\d\d?\.\d{4}$|^\d{4}\.\d\d?\.\d\d?$/.test(number);
  const [asFraction, inThousands] = [[number.replaceAll(".", ",")], number.replace(/,(?=\d{3}\b)/g, "").split(",")];
  return NO_LIST.test(number) ? [asFraction, inThousands] : [asFraction, inThousands, number.split(isDate ? "." : ",")];
}

/** Amounts are compared with their units. A number that is no amount, as in a date or an address, counts as it is written. */
export function valuesDiffer(one: string, other: string): boolean {
  const read = [one, other].map((text) => takeQuantities(withDigits(text)));
  if (quantitiesClash(read[0].quantities, read[1].quantities)) return true;
  const [own, facing] = read.map(({ quantities, dates, rest }) => JSON.stringify([quantities, dates, numbersIn(rest)]));
  const [ours, theirs] = [one, other].map(numbersIn);
  return own !== facing && ours.some((number) => !theirs.includes(number)) && theirs.some((number) => !ours.includes(number));
}

function withDigits(text: string): string {
  return inDigits(text.slice(0, LONGEST_TEXT).normalize("NFKC"));
}
