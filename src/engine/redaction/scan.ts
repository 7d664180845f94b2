/*
 * Patterns stay linear by one discipline: a repeat is either bounded, or a plain character class at the very end of the
 * pattern, where nothing can fail after it. `x{20,}` is written `x{20}x*`, as V8 keeps a stack entry for each turn of the first.
 */

/** Visits the matches of a global pattern. A visitor that has dealt with more than the match returns where to go on. */
export function scanMatches(text: string, pattern: RegExp, visit: (match: RegExpExecArray, end: number) => number | void): void {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const end = match.index + match[0].length;
    pattern.lastIndex = Math.max(end, visit(match, end) ?? 0);
  }
}

/** The match of a sticky pattern at a position. */
export function matchAt(text: string, pattern: RegExp, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The position after the match of a sticky pattern, or the same position if it does not match. */
export function skip(text: string, pattern: RegExp, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

export function before(text: string, at: number, length: number): string {
  return text.slice(Math.max(0, at - length), at);
}

export function anyWordOf(words: string): string {
  return `(?:${words.trim().split(/\s+/).join("|")})`;
}
