import { existsSync } from "node:fs";
import { parse } from "node:path";
import { fileStamp } from "../../../platform/file-stamp";
import { listFolder } from "../../../platform/list-folder";
import { BIT_SIZE } from "../../redaction/password-shapes";
import type { Layout } from "../../store/layout";
import { RESTORED } from "../../store/memory-files";
import { folded, occurrencesIn } from "../../text/escaped-match";
import { SaltedSet } from "./salted-set";

export const STAND_IN = "[not recorded]";
const FILE = "withheld.bin";
const LONG_WORD = /[\p{L}\p{N}_-]{8,}/gu;
const SIZED_NAME = new RegExp(String.raw`^[\p{L}_-]+${BIT_SIZE}[\p{L}_-]*$`, "u");
/** What `diff`, `grep -n` and `cat -n` put before a line of a file. */
const LINE_PREFIX = /^(?:[+<>-]|(?:[^\s:]+:)?\d+[:-]|[^\s:]+:|\s*\d+\s*[\t|→])/;

/** A line as it is compared. Nothing for one that says too little to be private, such as `}` or `end`. */
export function lineKey(line: string): string | undefined {
  const key = line.trim().replace(/\s+/g, " ");
  return key !== STAND_IN && /\P{ASCII}|(?:\w\W*){4}/u.test(key) ? key : undefined;
}

type Facts = { phrases: PhraseMark[]; hasWords: true; periods: [from: number, until: number][] };

/** What was erased or written during a pause, and so must not be recorded. It is known only by salted hashes. */
export class WithheldText {
  private readonly set: SaltedSet<Facts>;
  private readonly sets: SaltedSet<Facts>[];

  constructor(private readonly layout: Layout) {
    this.set = new SaltedSet(layout.localFile(FILE));
    this.sets = [this.set, ...restoredFiles(layout).map((file) => new SaltedSet<Facts>(file))];
  }

  get isEmpty(): boolean {
    return this.set.isEmpty;
  }

  /** A line of a file. It stays out of diffs and of whatever prints it. */
  addLine(line: string): void {
    const key = lineKey(line);
    if (key) this.set.add(`line ${key}`);
  }

  /** A line that may also be in a file. It stays out of diffs alone, so that a command or an error can be recorded when it comes again. */
  addPossibleLine(line: string): void {
    const key = lineKey(line);
    if (key) this.set.add(`possible ${key}`);
  }

  /** It stays out wherever it is, in any letter case. */
  addPhrase(text: string): void {
    const phrase = folded(text);
    if (this.has(`phrase ${phrase}`)) return;
    this.set.add(`phrase ${phrase}`);
    (this.set.facts.phrases ??= []).push(markOf(phrase));
  }

  /** For a text of which any part may be the secret: its long words that mix letters and digits stay out wherever they are. */
  addWordsOf(text: string): void {
    for (const word of (text.match(LONG_WORD) ?? []).filter(mayBeSecret)) {
      this.set.add(`word ${word}`);
      this.set.facts.hasWords = true;
    }
  }

  /** No import may bring in more of what happened then. */
  addPeriod(from: number, until: number): void {
    this.set.add(`period ${from} ${until}`);
    (this.set.facts.periods ??= []).push([from, until]);
  }

  /** Whether an erased period holds any moment from `start` to `end`. */
  hasTime(start: number, end: number): boolean {
    return this.sets.some(({ facts }) => facts.periods?.some(([from, until]) => end >= from && start <= until));
  }

  addFile(path: string): void {
    this.set.add(`file ${this.layout.normalised(path)}`);
  }

  /** Whether some of its lines are withheld. */
  hasFile(path: string): boolean {
    return this.has(`file ${this.layout.normalised(path)}`);
  }

  hasLine(line: string): boolean {
    const key = lineKey(line);
    return key !== undefined && (this.has(`line ${key}`) || this.has(`possible ${key}`));
  }

  /** Takes masked text. Hiding first could take away the word by which a rule knows a secret. */
  hideWords(text: string): string {
    const [phrases, hasWords] = [this.sets.flatMap(({ facts }) => facts.phrases ?? []), this.sets.some(({ facts }) => facts.hasWords)];
    const find = (reading: string): [number, number][] =>
      phrases
        .flatMap((mark) => possibleStarts(mark, reading).map((start): [number, number] => [start, start + mark[0]]))
        .filter(([start, end]) => this.has(`phrase ${reading.slice(start, end)}`));
    const spans = phrases.length > 0 ? occurrencesIn(text, find) : [];
    let [shown, done] = ["", 0];
    for (const [start, end] of spans) {
      if (start >= done) shown += text.slice(done, start) + STAND_IN;
      done = Math.max(done, end);
    }
    shown += text.slice(done);
    return hasWords ? shown.replace(LONG_WORD, (word) => (mayBeSecret(word) && this.has(`word ${word}`) ? STAND_IN : word)) : shown;
  }

  hideLines(text: string): string {
    const isWithheld = (line: string): boolean => this.has(`line ${lineKey(line) ?? ""}`);
    return this.isEmpty
      ? text
      : text.replace(/.+/g, (line) => (isWithheld(line) || isWithheld(line.replace(LINE_PREFIX, "")) ? STAND_IN : line));
  }

  /** Takes masked text. */
  hide(text: string): string {
    return this.hideLines(this.hideWords(text));
  }

  /** Only under the capture lock, which it must have been read under. */
  save(): void {
    this.set.save();
  }

  private has(key: string): boolean {
    return this.sets.some((set) => set.has(key));
  }
}

/** For text from outside memory, such as a commit's message, which may still hold what was erased. */
export function maskerOf(layout: Layout, redact: (text: string) => string): (text: string) => string {
  const withheld = new WithheldText(layout);
  return (text) => withheld.hide(redact(text));
}

/** Changes whenever more is withheld. Empty while nothing is. */
export function withheldStamp(layout: Layout): string {
  const stamp = fileStamp(layout.localFile(FILE));
  return stamp && [stamp, ...restoredFiles(layout)].join();
}

/** The sets that a restore put beside ours, which never change. Each has its own salt, so they cannot be joined. */
function restoredFiles(layout: Layout): string[] {
  const files = existsSync(layout.localFile(FILE)) ? listFolder(layout.localFile()) : [];
  return files.flatMap(({ name }) => (name.startsWith(parse(FILE).name + RESTORED) ? layout.localFile(name) : []));
}

function mayBeSecret(word: string): boolean {
  return /\d/.test(word) && /\p{L}/u.test(word) && !SIZED_NAME.test(word);
}

/** Enough to find where a phrase may be without hashing every position, and too little to tell what it is. */
type PhraseMark = [length: number, mark: number];

const BASE = 0x01000193;
/** A mark is the top 12 bits of a rolling hash. */
const DROPPED_BITS = 20;

function markOf(phrase: string): PhraseMark {
  let hash = 0;
  for (let at = 0; at < phrase.length; at++) hash = Math.imul(hash + phrase.charCodeAt(at), BASE);
  return [phrase.length, hash >>> DROPPED_BITS];
}

/** Where a phrase with this mark may start. */
function possibleStarts([length, mark]: PhraseMark, text: string): number[] {
  const places: number[] = [];
  let [hash, oldest] = [0, 1];
  for (let at = 0; at < text.length; at++) {
    if (at < length) oldest = Math.imul(oldest, BASE);
    else hash -= Math.imul(text.charCodeAt(at - length), oldest);
    hash = Math.imul(hash + text.charCodeAt(at), BASE);
    if (at + 1 >= length && hash >>> DROPPED_BITS === mark) places.push(at + 1 - length);
  }
  return places;
}
