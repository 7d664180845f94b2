import type { ReportSecret } from "../masks";
import { isPlaceholder } from "../placeholders";
import { anyWordOf, matchAt, scanMatches } from "../scan";

const NAME =
  /(pass(?:word|wd|phrase)|\bpwd?)\b|(\bpin(?: code)?|passcode)\b|((?:recovery|backup) codes?)|mnemonic|(?:seed|recovery) (?:phrase|words)/gi;
const IS = String.raw`(?: (?:for|of|on|to)(?: [\w-]{1,24}){1,4}?)?(?: (?:is|are|was)(?: now)?:? |:[ *]{0,4})`;
const TYPED = String.raw`[^\n()]{0,32}\)\.${anyWordOf("fill type send_?keys set_?value press_?sequentially")}\(`;
const QUOTED = String.raw`\\{0,3}["'“]([^\n"'”\\]{4,100})\\{0,3}["'”]`;
const NO_ADJECTIVE = `(?<!${anyWordOf("ed ing ble ive ly [ae]nt al ous ic [ao]ry ion ss ful ure ate ect")})`;
const CODE = String.raw`(?=[a-z-]{0,16}\d)[a-z\d]{4,12}(?:-[a-z\d]{4,8}){0,4}\b(?<=[\w-]{8})`;

/** What may follow each group of `NAME`. The first group that matches is the secret. */
const [PASSWORD, PIN, CODES, MNEMONIC] = [
  String.raw`(?:${IS}|${TYPED})${QUOTED}|${IS}(?<!: ?)([a-z]{12,64})${NO_ADJECTIVE}(?=$|[\r\n]|[.,;](?!\w))`,
  String.raw`(?:${IS}| ?= ?|${TYPED})["'\x60]?(\d{4,12})(?![\w-]|\.\d)`,
  String.raw`(?:${IS}|\b)((?:[\s,*\x60-]{0,8}(?:\d\d?[.)] )?${CODE}){1,20})`,
  String.raw`(?:${IS}|["']? ?[=:])[\s"'\x60]{0,8}((?:(?!(?:the|and|for|that|with) )[a-z]{3,8} ){11,23}[a-z]{3,8})\b`,
].map((source) => new RegExp(source, "diy"));
const MESSAGE = new RegExp(
  `\\b${anyWordOf("too not must invalid incorrect wrong required characters")}\\b(?<= \\w+)|^(?:too|not|invalid|wrong) `,
  "i",
);

/** Secrets with no shape of their own, such as words and short numbers, right after their name. */
export function findStatedSecrets(text: string, report: ReportSecret): void {
  scanMatches(text, NAME, ([, password, pin, codes], at) => {
    const match = matchAt(text, password ? PASSWORD : pin ? PIN : codes ? CODES : MNEMONIC, at);
    const span = match?.indices?.[1] ?? match?.indices?.[2];
    if (!span) return;
    const head = text.slice(...span);
    if (password && (isPlaceholder({ head, quoted: true }) || MESSAGE.test(head))) return;
    report(span[1] - head.trimStart().length, span[1], password || pin ? "password" : "secret");
  });
}
