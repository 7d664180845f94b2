import type { ReportSecret } from "../masks";
import { looksLikePassword } from "../password-shapes";
import { isPlaceholder } from "../placeholders";
import { looksRandom } from "../randomness";
import { anyWordOf, matchAt, scanMatches, skip } from "../scan";
import { HEAD_LENGTH, readValue } from "../values";

const SEPARATOR = String.raw`(?:\\{0,3}["'](?:,|\]? {0,4}[:=]>?)| {0,4}[:=])[ \t]{0,8}\[?(?:\\{0,3}["'\x60])?`;
const SCHEME = anyWordOf("bearer basic token digest negotiate ntlm oauth api-?key key bot ssws aws4-hmac-sha256");
const AUTHORIZATION = new RegExp(`authorization${SEPARATOR}(${SCHEME} {1,4})?|bearer {1,4}`, "gi");
const PARAMETERS =
  /\w{1,32}=\\{0,3}"?[^\s"\\,=]{1,512}(?:\\{0,3}"(?=,))?(?:, ?\w{1,32}=(?:\\{0,3}"[^\r\n"\\]{0,512}\\{0,3}"|[^\s"'\\,]{1,512})){1,16}/y;

export function findAuthorization(text: string, report: ReportSecret): void {
  scanMatches(text, AUTHORIZATION, ([header, scheme], start) => {
    const listEnd = scheme ? skip(text, PARAMETERS, start) : start;
    const value = readValue(text, start);
    if (listEnd === start) {
      // In `"Bearer "+key` the quote closes the scheme's string.
      if (isPlaceholder(value) || value.quoted || /^(?:["'`]\+|\[)/.test(text.slice(start, start + 2))) return;
      const alone = /^bearer/i.test(header);
      const secret = alone ? value.head.length >= 12 && looksLikePassword(value.head) : looksLikePassword(value.head);
      if (!secret && !(scheme && !/^[A-Z]?[a-z]{1,11}$|^[A-Z_]+$/.test(value.head))) return;
    }
    const end = listEnd > start ? listEnd : value.end();
    report(value.start, end, "authorization");
    return end;
  });
}

const COOKIE = new RegExp(String.raw`(set-)?cookies?(?:${SEPARATOR}| (?<=--cookie )\\?["']?)|-b (?<= -b )\\?["']`, "gi");
const COOKIE_PAIR = /[\w.%$[\]-]{1,96}=(?:\\?"(?=[\w%+/=.:-]{1,512}\\?"))?([^\s;"'`\\\u2000-\uffff]*)/y;
const NEXT_PAIR = /(?:\\?")?; ?/y;

/** Masks the values and keeps the names, which say what the request was doing. */
export function findCookies(text: string, report: ReportSecret): void {
  scanMatches(text, COOKIE, ([, isResponse], start) => {
    let end = start;
    for (let pair = matchAt(text, COOKIE_PAIR, start); pair;) {
      end = pair.index + pair[0].length;
      if (!isPlaceholder({ head: pair[1].slice(0, HEAD_LENGTH), quoted: true })) report(end - pair[1].length, end, "cookie");
      const next = skip(text, NEXT_PAIR, end);
      // After its first pair, a response header has only attributes.
      pair = next > end && !isResponse ? matchAt(text, COOKIE_PAIR, next) : null;
    }
    if (end > start) return end;
    const value = readValue(text, start);
    if (!looksRandom(value.head)) return;
    report(value.start, (end = value.end()), "cookie");
    return end;
  });
}
