import { MASK_START } from "../../platform/strings";

const KINDS = ["email", "phone", "custom", "secret", "password", "cookie", "authorization", "token", "jwt", "private-key"] as const;

/** Where findings overlap, the kind that comes later in `KINDS` names the mask. */
export type Kind = (typeof KINDS)[number];

export type ReportSecret = (start: number, end: number, kind: Kind) => void;

/** Reports what it finds, in time that is linear in the text. A rule never sees what another has found. */
export type MaskingRule = (text: string, report: ReportSecret) => void;

/** One byte for each character of a text: 0 to keep it, or the rank of the kind that covers it. */
export type MaskMap = Uint8Array;

/** What rules see in place of each character of an earlier mask, so that they cannot match the words in it. */
export const MASKED = "\x7f";

export const MASK = new RegExp(`\\${MASK_START}(?:${KINDS.join("|")})\\]`, "g");

const MASK_BY_RANK = ["", ...KINDS.map(maskOf)];
const LINE_BREAK = /[\r\n\u2028\u2029]/;
const LINE_CONTENT = /[^\s>][^\r\n\u2028\u2029]*/g;

export function maskOf(kind: Kind): string {
  return `${MASK_START}${kind}]`;
}

export function hideMasks(text: string): string {
  return text.includes(MASK_START) ? text.replace(MASK, (mask) => MASKED.repeat(mask.length)) : text;
}

export function mark(marks: MaskMap, start: number, end: number, kind: Kind): void {
  const rank = KINDS.indexOf(kind) + 1;
  for (let at = start; at < end; at++) if (marks[at] < rank) marks[at] = rank;
}

/** One mask for each line, behind the line's indentation or quote marks. */
export function maskLines(text: string, mask = maskOf("secret")): string {
  return text.replace(LINE_CONTENT, mask);
}

export function applyMarks(text: string, marks: MaskMap): string {
  for (const mask of text.matchAll(MASK)) marks.fill(0, mask.index, mask.index + mask[0].length);
  const pieces: string[] = [];
  let kept = 0;
  for (let start = 0; start < marks.length; start++) {
    if (marks[start] === 0) continue;
    let end = start;
    let rank = 0;
    for (; end < marks.length && marks[end] !== 0; end++) rank = Math.max(rank, marks[end]);
    const run = text.slice(start, end);
    pieces.push(text.slice(kept, start), LINE_BREAK.test(run) ? maskLines(run, MASK_BY_RANK[rank]) : MASK_BY_RANK[rank]);
    kept = start = end;
  }
  return pieces.join("") + text.slice(kept);
}
