import { crc32 } from "node:zlib";
import { splitLines } from "../../platform/decode-text";
import { contentHash } from "../../platform/hashes";
import { once } from "../../platform/once";

/** Words and operators. Quotes, brackets, commas and spaces are left out, since formatters change them. */
// Saved fingerprints are made of these tokens, so it lists its scripts itself.
const TOKEN = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]|(?:(?![\p{Script=Han}])[\p{L}\p{M}\p{N}_$])+|[-+*/%<>=!&|^?]+/gu;

export function codeTokensOf(text: string): string[] {
  return text.normalize("NFC").match(TOKEN) ?? [];
}

/** A source file as a run of tokens, in any language. The work is done when first needed. */
export class CodeText {
  readonly lines: string[];
  /** The same for any line ending and encoding. */
  readonly hash: string;
  private readonly cut = once(() => {
    const byLine = this.lines.map(codeTokensOf);
    return { tokens: byLine.flat(), lineOf: byLine.flatMap((tokens, at) => tokens.map(() => at + 1)) };
  });
  private readonly runs = new Map<number, number[]>();

  constructor(text: string) {
    this.lines = splitLines(text);
    if (this.lines.length > 1 && this.lines.at(-1) === "") this.lines.pop();
    this.hash = contentHash(this.lines.join("\n")).slice(0, 6);
  }

  get tokens(): string[] {
    return this.cut().tokens;
  }

  /** For each token, its line counted from 1. */
  get lineOf(): number[] {
    return this.cut().lineOf;
  }

  /** A 24-bit hash of the run of this many tokens that starts at each token. */
  shingles(length: number): number[] {
    let hashes = this.runs.get(length);
    if (!hashes) {
      const { tokens } = this;
      hashes = Array.from({ length: Math.max(0, tokens.length - length + 1) }, (_, at) => hashOf(tokens.slice(at, at + length).join(" ")));
      this.runs.set(length, hashes);
    }
    return hashes;
  }
}

/** CRC-32 is linear, so it is mixed before being cut short. */
function hashOf(text: string): number {
  const sum = crc32(text);
  return Math.imul(sum ^ (sum >>> 15), 0x2c1b3c6d) >>> 8;
}
