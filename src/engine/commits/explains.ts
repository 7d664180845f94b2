import { CODE_SPAN, FENCED_BLOCK, LIST_MARK, withoutAddresses } from "../../platform/markdown";
import { BECAUSE } from "../language/cues";
import { languageOf } from "../text/language";
import { INSTEAD_OF, NOT } from "../text/negation";
import type { CommitMessage } from "./message";

/** A diff shows what changed. A message adds to it through three closed classes of words. */
const SIGNS = {
  cause: new RegExp(String.raw`\b(?:${BECAUSE}|otherwise|therefore|hence|due to)\b`, "i"),
  rejection: new RegExp(String.raw`\b(?:${NOT}|no|neither|cannot|instead|${INSTEAD_OF})\b`, "i"),
  limit: /\b(?:must|only|always|unless|except|exactly|at (?:most|least))\b/i,
};
/** The one of them that can mean nothing else, wherever it stands. */
const SURE_SIGN = /\bbecause\b|因为|因為/i;
/** Lists, quotations and output: what was done or seen, and not why. */
const NOT_PROSE = new RegExp(String.raw`^(?: *(?:${LIST_MARK}|[•>|]) | {2}|\t).*$`, "gm");
/** In bytes. Taking this much trouble is a sign too, and the only one in a language whose words we do not know. */
const LONG_PROSE = { english: 300, other: 120 };

/** How many signs a message has that it says why, in sentences of its own. */
export function signsOfReasoning({ subject, body }: CommitMessage): number {
  const words = withoutAddresses(body.replace(FENCED_BLOCK, "").replace(CODE_SPAN, ""));
  const prose = words.replace(NOT_PROSE, "").replace(/\s+/g, " ");
  const bytes = Buffer.byteLength(prose);
  const signs =
    languageOf(prose) === "english"
      ? Object.values(SIGNS).filter((sign) => sign.test(prose)).length + Number(bytes >= LONG_PROSE.english)
      : Math.floor(bytes / LONG_PROSE.other);
  return Math.max(signs, SURE_SIGN.test(`${subject} ${words}`) ? 2 : 0);
}
