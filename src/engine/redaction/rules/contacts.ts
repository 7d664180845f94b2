import type { Report } from "../masks.js";
import { anyOf, before, scan } from "../scan.js";

const DOMAIN = /@(?:[A-Za-z\d][A-Za-z\d-]{0,62}\.){1,6}([A-Za-z]{2,24})(?![\w-]|\.\w)/g;
const LOCAL_CHARACTER = /[\w.%+-]/;
// `icon@2x.png`, `getty@tty1.service` and `user@laptop.local` only look like addresses.
const NOT_A_DOMAIN = new RegExp(`^${anyOf("png jpe?g gif svg webp js mjs ts tsx css json ya?ml md txt html patch tgz service socket timer local localdomain internal")}$`);
const LOGIN_COMMAND = /\b(?:ssh|scp|sftp|mosh|ssh-copy-id) (?:-\w(?: \S+)? )*$/;

export function findEmails(text: string, report: Report): void {
  if (!text.includes("@")) return;
  scan(text, DOMAIN, (match, end) => {
    let start = match.index;
    while (start > 0 && LOCAL_CHARACTER.test(text[start - 1])) start--;
    if (text[start - 1] === "\\" && /[nrt]/.test(text[start])) start++;
    else if (text[start - 1] === "\\" && text[start] === "u") start += 5;
    while (start < match.index && !/[A-Za-z\d]/.test(text[start])) start++;
    if (start >= match.index || NOT_A_DOMAIN.test(match[1]) || text.slice(start, match.index) === "git") return;
    const lead = before(text, start, 80);
    const isRemote = /^:(?:[~/]|[\w.-]+\/)/.test(text.slice(end, end + 40)) || /:\/\/(?:[^\s/]*:)?$/.test(lead) || LOGIN_COMMAND.test(lead);
    if (!isRemote) report(start, end, "email");
  });
}

const NUMBER = /[+(]?\d(?:[ .-]?\(\d{1,4}\)[ .-]?\d|\)[ .-]?\d|[ .-]?\d){6,18}/g;
const INTERNATIONAL = /^\+[1-9]\d{0,2}(?:[ .(-][\d ().-]+|\d{9,12})$/;
const NORTH_AMERICAN = /^(?:1[ .-])?(?:\([2-9]\d\d\) ?[2-9]\d\d[ .-]|[2-9]\d\d([.-])[2-9]\d\d\1)\d{4}$/;
const CHINESE_MOBILE = /^1[3-9]\d([ -]?)\d{4}\1\d{4}$/;
const NOT_A_PHONE = /^\+?\d+\.\d+$|^\d{4}[.-]\d\d[.-]\d\d|^\d{1,3}(?:\.\d{1,3}){3}$/;
const LABEL = /(?:(?:phone|\btel|\bmobile|\bfax|whatsapp)(?:[ _-]?(?:number|no))?(?: is)?|\bcall (?:me|us|her|him) (?:at|on)|电话|手机|联系方式)[号码是为\s"'\\*.:：=]{0,8}$/i;

/** Digits alone are more often an id, a size or a time, so a number needs a phone's punctuation or a word that says so. */
export function findPhones(text: string, report: Report): void {
  scan(text, NUMBER, (match, end) => {
    const number = match[0].includes(")") ? match[0] : match[0].replace("(", "");
    const start = end - number.length;
    const lead = before(text, start, 24);
    if (/[\w/#-](?<!\\[nrt])$|\d\.$/.test(lead) || /^(?:\w|[.:-]\w)/.test(text.slice(end, end + 2)) || NOT_A_PHONE.test(number)) return;
    const digits = number.replace(/\D/g, "").length;
    const isPhone =
      (INTERNATIONAL.test(number) && digits >= 10) ||
      NORTH_AMERICAN.test(number) ||
      (CHINESE_MOBILE.test(number) && (number.length > digits || /[\u4e00-\u9fff][：，]?$/.test(lead))) ||
      LABEL.test(lead);
    if (isPhone && digits <= 15) report(start, end, "phone");
  });
}
