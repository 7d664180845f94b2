/** Words that turn a statement into its opposite. */
export const NEGATORS =
  "not no never none nothing neither without cannot unable nobody 不 没 没有 未 无 无法 不能 不会 不要 不再 不是 并非 别 勿 从不 不用 不得 并不";

/** Finds them in running text, with the forms that are no word of their own or that a claim reads as an opposite. */
export const NEGATION = new RegExp(
  [...`${NEGATORS} nor 非 禁止 ない ません`.split(" ").map((word) => word.replace(/^\w+$/, "\\b$&\\b")), "n['’]t\\b"].join("|"),
  "gi",
);

export function negationsIn(text: string): number {
  return text.match(NEGATION)?.length ?? 0;
}

/** Those that negate an English verb. */
export const NOT = String.raw`(?:not|never|\w*n['’]t)`;
/** Turns down what follows it, and negates nothing. */
export const INSTEAD_OF = "(?:instead of|rather than)";
/** What follows it in a rule is ruled out. "No" and "without" only describe, as in "run it without a cache". */
export const FORBIDS = new RegExp(
  String.raw`\b(?:(?:do )?${NOT}|dont|stop|${INSTEAD_OF}|against)\b|不要|不再|不(?=使?用)|[别別]|禁止|而不是`,
  "i",
);
