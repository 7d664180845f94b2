import type { ReportSecret } from "../masks";
import { before, matchAt, scanMatches, skip } from "../scan";

const LABEL = "[A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{4,5}";
const MARKER = new RegExp(`-{4,5} ?(BEGIN|END) ${LABEL}|Private-Lines: \\d{1,3}`, "g");
const END_MARKER = new RegExp(`-{4,5} ?END ${LABEL}`);
const BODY_LINE = /[A-Za-z0-9+/]{32}[A-Za-z0-9+/=]*/g;
const BODY_REST = /[A-Za-z0-9+/=]*/y;
// What is left of a line where the output was cut, or the last line of the body.
const SHORT_LINE = /(?:\s|\\{1,4}[nr]){1,24}([A-Za-z0-9+/=]{4,31})(?=$|[\r\n"'`\\…]|\.\.\.)/y;
/** Room between two lines of the body for line numbers, log prefixes or string concatenation. */
const GAP = 100;
/** Room before the body for the headers of an encrypted key. */
const FIRST_GAP = 200;
// A whole PEM key in Base64 once more, as in a kubeconfig, and the body of an OpenSSH key without its markers.
const ENCODED_KEY = /LS0tLS1CRUdJTiB(?:SU0EgUFJJVkFURS|QUklWQVRFIEtFWS|FQyBQUklWQVRFIE|PUEVOU1NIIFBSSV)|b3BlbnNzaC1rZXktdjE/g;

/** Follows the body from either marker, so that a key cut by `head` or `tail` is found and a mention of a marker is not. */
export function findPrivateKeys(text: string, report: ReportSecret): void {
  let done = 0;
  if (text.includes("PRIVATE KEY") || text.includes("Private-Lines")) {
    scanMatches(text, MARKER, (match, markerEnd) => {
      const closing = match[1] === "END";
      const start = closing ? bodyStart(text, match.index, done) : match.index;
      const end = closing ? markerEnd : bodyEnd(text, markerEnd);
      if (end - start > match[0].length) report(start, end, "private-key");
      return (done = end);
    });
  }
  scanMatches(text, ENCODED_KEY, (match, prefixEnd) => {
    const firstLineEnd = skip(text, BODY_REST, prefixEnd);
    const end = match[0].startsWith("LS") ? firstLineEnd : bodyEnd(text, firstLineEnd);
    report(match.index, end, "private-key");
    return end;
  });
}

function bodyEnd(text: string, start: number): number {
  let end = start;
  for (;;) {
    const window = text.slice(end, end + (end === start ? FIRST_GAP : GAP) + 32);
    const closing = END_MARKER.exec(window);
    const line = bodyLines(window.slice(0, closing?.index)).at(0);
    if (line) {
      end = skip(text, BODY_REST, end + line.index);
      continue;
    }
    const short = matchAt(text, SHORT_LINE, end);
    if (closing && (end > start || (short && isMixed(short[1])))) return end + closing.index + closing[0].length;
    if (!short || !isMixed(short[1])) return end;
    end += short[0].length;
  }
}

function bodyStart(text: string, marker: number, floor: number): number {
  let start = marker;
  for (;;) {
    const window = before(text, start, Math.min(GAP + 80, start - floor));
    const line = bodyLines(window).at(-1);
    if (!line) return start;
    start -= window.length - line.index;
    while (start > floor && /[A-Za-z0-9+/]/.test(text[start - 1])) start--;
    // The `n` of an escaped line break belongs to its backslash.
    if (text[start - 1] === "\\") start++;
  }
}

function bodyLines(window: string): RegExpExecArray[] {
  return [...window.matchAll(BODY_LINE)].filter(([line]) => isMixed(line));
}

/** Base64 has capitals and small letters all through it, which sets it apart from a hash, a word or a path. */
function isMixed(run: string): boolean {
  return /[a-z=]/.test(run) && run.replace(/[^A-Z]/g, "").length >= Math.max(2, run.length / 8);
}
