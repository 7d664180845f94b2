import type { ReportSecret } from "../masks";
import { anyWordOf, before, scanMatches } from "../scan";

const DOMAIN = /@(?:[A-Za-z\d][A-Za-z\d-]{0,62}\.){1,6}([A-Za-z]{2,24})(?![\w-]|\.\w)/g;
const LOCAL_CHARACTER = /[\w.%+-]/;
// `icon@2x.png`, `getty@tty1.service` and `user@laptop.local` only look like addresses.
const NOT_A_DOMAIN = new RegExp(
  `^${anyWordOf("png jpe?g gif svg webp js mjs ts tsx css json ya?ml md txt html patch tgz service socket timer local localdomain internal")}$`,
);
// These are also countries' domains, so it takes a name from code as well: `run_all@main.rs`.
const PLACE_IN_CODE = /(?:_[^@]*@\w+|@lib\w*)\.(?:rs|py|so|sh)$/;
const LOGIN_COMMAND = /\b(?:ssh|scp|sftp|mosh|ssh-copy-id) (?:-\w(?: [^\s-]\S*)? ){0,8}$/;

export function findEmails(text: string, report: ReportSecret): void {
  if (!text.includes("@")) return;
  scanMatches(text, DOMAIN, (match, end) => {
    let start = match.index;
    while (start > 0 && LOCAL_CHARACTER.test(text[start - 1])) start--;
    if (text[start - 1] === "\\" && /[nrt]/.test(text[start])) start++;
    else if (text[start - 1] === "\\" && text[start] === "u") start += 5;
    while (start < match.index && !/[A-Za-z\d]/.test(text[start])) start++;
    if (start >= match.index || NOT_A_DOMAIN.test(match[1]) || text.slice(start, match.index) === "git") return;
    const lead = before(text, start, 80);
    const isRemote = /^:(?:[~/]|[\w.-]+\/)/.test(text.slice(end, end + 40)) || /:\/\/(?:[^\s/]*:)?$/.test(lead) || LOGIN_COMMAND.test(lead);
    if (!isRemote && !PLACE_IN_CODE.test(before(text, end, Math.min(80, end - start)))) report(start, end, "email");
  });
}

const INTERNATIONAL = /\+[1-9]\d{0,2}(?:[ .-]?\(\d{1,4}\)(?:[ .-]?\d){6,9}|(?:[ .-]?\d){8,11})(?!\d)/g;
const NORTH_AMERICAN = /(?:\([2-9]\d\d\) ?[2-9]\d\d[ .-]|[2-9]\d\d([.-])[2-9]\d\d\1)\d{4}/g;
const CHINESE_MOBILE = /1[3-9]\d([ -]?)\d{4}\1\d{4}/g;
const LABELLED =
  /(?:(?:phone|\btel|\bmobile|\bfax|whatsapp)(?:[ _-]?(?:number|no))?(?: is)?|\bcall (?:me|us) (?:at|on)|电话|手机|联系方式)[号码是为 "'\\*.:：=]{1,8}([+(]?\d(?:[ ().-]{0,2}\d){6,14})/gi;
const DECIMAL_DATE_OR_ADDRESS = /^\+?\d+\.\d+$|^\d{4}[.-]\d\d[.-]\d\d|^\+?\d{1,3}(?:\.\d{1,3}){3}$/;
const CONTINUES_BEFORE = /(?:[\w/#-](?<!\\[nrt]|(?<!\w)1-)|\d\.)$/;
const CONTINUES_AFTER = /^(?:\w|[.:-]\w)/;
const AFTER_CHINESE = /[\u4e00-\u9fff][：，]?$/;

/** Digits alone are more often an id, a size or a time, so a number needs a phone's punctuation or a word that says so. */
export function findPhones(text: string, report: ReportSecret): void {
  const reportIfWhole = (number: string, end: number): void => {
    const start = end - number.length;
    if (CONTINUES_BEFORE.test(before(text, start, 3)) || CONTINUES_AFTER.test(text.slice(end, end + 2))) return;
    if (!DECIMAL_DATE_OR_ADDRESS.test(number)) report(start, end, "phone");
  };

  scanMatches(text, INTERNATIONAL, ([number], end) => {
    // A short unbroken number after a plus is more likely an added line of a diff.
    if (!/^\+\d{1,10}$/.test(number)) reportIfWhole(number, end);
  });
  scanMatches(text, NORTH_AMERICAN, ([number], end) => reportIfWhole(number, end));
  scanMatches(text, CHINESE_MOBILE, (match, end) => {
    if (match[1] || AFTER_CHINESE.test(before(text, match.index, 2))) reportIfWhole(match[0], end);
  });
  scanMatches(text, LABELLED, ([, number], end) => reportIfWhole(number, end));
}
