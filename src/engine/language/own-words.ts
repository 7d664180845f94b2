import { FENCED_BLOCK } from "../../platform/markdown";
import { anyOf } from "../shell/any-of";
import { HENCEFORTH, REMEMBER } from "./cues";

/** Few people type more than this in one message. */
const LONGEST_TYPED = 2000;
/** A paragraph that hands something over. What follows it is that thing. */
const INTRODUCES =
  /[:：]\s*$|\b(?:here(?:['’]s| is| are)|below|following|pasted?|forward(?:ed|ing))\b[^.!?\n]{0,60}\b(?:issue|ticket|e-?mail|message|comment|review|report|log|output|error|plan|spec|text|page|doc|post|thread|file|transcript|feedback)s?\b|以下|如下/i;
export const LISTS_RULES = anyOf(
  new RegExp(String.raw`\b(?:rules?|conventions?|${REMEMBER.english}|${HENCEFORTH.english})\b[^.!?\n]{0,40}:\s*$`, "i"),
  new RegExp(String.raw`(?:规则|規則|${REMEMBER.chinese}|${HENCEFORTH.chinese}).{0,20}[:：]\s*$`),
);
/** Such as `<system_instruction>`, which some programs put before every request. A long one may have lost its end. */
const HOST_TAG = String.raw`[a-z]+[_-][\w-]+`;
const HOSTS_OWN = new RegExp(String.raw`<(${HOST_TAG})>([^]*?)</\1>|^<${HOST_TAG}>[^]*|\[Image #\d+\]`, "g");
const MARKED_AS_FOREIGN = new RegExp(
  String.raw`^ {0,3}>.*$|<([a-z][\w-]*)(?:\s[^<>]*)?>[^]*?</\1>|^<${HOST_TAG}>[^]*|^ {0,3}\x60{3}[^]*|^"""$[^]*?^"""$`,
  "gim",
);
/** Such as `[Request interrupted by user]`, which a host records in the person's name. */
export const HOST_NOTICE = /^\[.*\]$/;
const SLASH_COMMAND = /^\/[\w-]+$/;
/** How a document, a mail or a log starts. */
const DOCUMENT_START = /^(?:#{1,6} |-{3,}$|(?:title|subject|from|to|date|author):\s|\[?\d{4}-\d\d-\d\d[T ]\d)/im;

/** A message without what a host wrapped around it or put in it. */
export function withoutHostText(message: string): string {
  return message.replace(HOSTS_OWN, "").trim();
}

/** The same, or else the last thing in that wrapping. */
export function typedWordsOf({ text }: { text: string }): string {
  return withoutHostText(text) || (Array.from(text.matchAll(HOSTS_OWN)).at(-1)?.[2] ?? "").trim();
}

/** It holds words of the person's, and not only a slash command or what a host put there. */
export function hasTypedWords(message: string): boolean {
  const text = withoutHostText(message);
  return text !== "" && !SLASH_COMMAND.test(text) && !HOST_NOTICE.test(text);
}

/** A message without the quotations and tagged blocks in it, such as those that a host adds. */
export function withoutForeignText(message: string): string {
  return message.replace(FENCED_BLOCK, "\n\n").replace(MARKED_AS_FOREIGN, "");
}

/** Without its foreign text. A line that ends in a colon ends a paragraph, since what it hands over may follow at once. */
export function paragraphsOf(message: string): string[] {
  return withoutForeignText(message).split(/\n\s*\n|(?<=[:：]) *\n/);
}

/** The part of a person's message that they typed themselves, as far as its form shows. Pasted or quoted text is never their rule. */
export function ownWords(message: string): string {
  const own: string[] = [];
  for (const paragraph of paragraphsOf(message).filter((each) => each.trim() !== "")) {
    if (DOCUMENT_START.test(paragraph) || [...own, paragraph].join("").length > LONGEST_TYPED) break;
    const handsOver = LISTS_RULES.test(paragraph) ? -1 : paragraph.search(INTRODUCES);
    if (handsOver < 0) own.push(paragraph);
    else return [...own, paragraph.slice(0, handsOver) + paragraph.slice(handsOver).replace(/(?<=: |：|\n)[^]*/, "")].join("\n\n");
  }
  return own.join("\n\n");
}

/** What `ownWords` leaves of a message, less what a host added. */
export function pastedText(message: string): string {
  const own = ownWords(message).split("\n\n");
  return withoutHostText(own.reduce((rest, paragraph) => rest.replace(paragraph, ""), message));
}
