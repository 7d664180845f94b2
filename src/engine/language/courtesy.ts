import { anyOf } from "../shell/any-of";

export const GREETING = "hey|hi|hello";
export const OKAY = "ok(?:ay)?";
export const THANKS = /\b(?:thanks?(?: you)?|thx|cheers)\b|谢谢|謝謝|辛苦/i;

const COURTESY = anyOf(
  new RegExp(
    String.raw`\b(?:${GREETING}|${OKAY}|yes|yeah|yep|sure|welcome|great|perfect|excellent|good|fine|nice|cool|right|lgtm)\b`,
    "gi",
  ),
  /\b(?:sounds|looks|ahead|continue|proceed|carry|try|done|work|job|lot|help|complete|summary|implementation)\b/,
  THANKS,
  /好的?|继续|可以|没问题|明白|收到|请/,
);
const PLEASANTRY = new RegExp(
  String.raw`^(?:(?:${GREETING}|${OKAY}|${THANKS.source}|there|bye|goodbye|good (?:morning|evening|night)|你好|好的|再见)[\s,.!，。！]*)+$`,
  "i",
);
const LEADS = `${OKAY}|yes|so|also|wait`;
const OPENER = new RegExp(String.raw`^(?:(?:${LEADS}|great|perfect|thanks|(?:${GREETING})(?: \w+)?|好的)[,，!] ?(?:so )?)+`, "i");
const RETORT = new RegExp(String.raw`^(?:(?:${LEADS}|no+|nope|and|but|actually|btw)\b[\s,.!:-]+|(?:不[对對]?|好的?|另外)[，,]\s*)+`, "i");

export function isPleasantry(text: string): boolean {
  return PLEASANTRY.test(text);
}

/** Without any word of thanks, assent or going on. */
export function withoutCourtesy(sentence: string): string {
  return sentence.replace(COURTESY, " ");
}

/** For any sentence, so it goes only by a comma: "No tests ran" keeps its start. */
export function withoutOpener(sentence: string): string {
  return sentence.replace(OPENER, "");
}

/** For a correction, as in "no use pnpm". A saved rule's id follows from what is left. */
export function withoutRetort(sentence: string): string {
  return sentence.replace(RETORT, "");
}
