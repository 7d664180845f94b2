/** How a mask starts. Its kind and a closing bracket follow. */
export const MASK_START = "[redacted:";
/** Also one that was cut short. */
export const ANY_MASK = new RegExp(`\\${MASK_START}[^\\]]*\\]?`, "g");

/** For a character class: the scripts that put no space between words. */
export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ーｰﾞﾟ\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
/** Korean has spaces, but joins its particles to words. So in all of these, search finds a word inside a longer run. */
export const UNSPACED_OR_KOREAN = String.raw`${UNSPACED}\p{sc=Hangul}`;

/** For counting. Where words have no spaces, two characters say about as much as one. */
export function roughWordsIn(text: string): string[] {
  return text.match(new RegExp(String.raw`[${UNSPACED}]{1,2}|[^\s${UNSPACED}]+`, "gu")) ?? [];
}

/** Its first characters, without half of a surrogate pair. */
export function firstChars(text: string, length: number): string {
  return text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
}

/** Its last characters, likewise. */
export function lastChars(text: string, length: number): string {
  return length < 1 ? "" : text.slice(-length).replace(/^[\udc00-\udfff]/, "");
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${firstChars(text, length - 1).trimEnd()}…`;
}

export function oneLine(text: string, longest = Infinity): string {
  return clip(text.replace(/[\s\p{Cc}]+/gu, " ").trim(), longest);
}

/** Equal for texts that differ only in case, spacing and marks. */
export function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

export function count(amount: number, one: string, many = `${one}s`): string {
  // `toLocaleString` would load the locale's data, which costs a one-off command 16 ms.
  return `${String(amount).replace(/(?<=^\d+)(?=(\d{3})+$)/g, ",")} ${amount === 1 ? one : many}`;
}

/** As in "a, b and c". */
export function listInWords(items: string[], joint = "and"): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${joint} ${items[items.length - 1]}`;
}

/** As in "a, b, c and 2 more". */
export function shortList(items: string[], most = 3, noun = "more"): string {
  return listInWords(items.length > most ? [...items.slice(0, most), `${items.length - most} ${noun}`] : items);
}

/** For sorting times, ids and paths. `localeCompare` would load that data too, and order them differently on each machine. */
export function compareText(one: string, other: string): number {
  return Number(one > other) - Number(one < other);
}

export function capitalised(text: string): string {
  return text.replace(/^./, (first) => first.toUpperCase());
}

/** A pattern that matches just this text, with or without the `u` flag. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** `exitCode`, `exit_code` and `Exit-Code` are one name. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}

const LONGEST_SLUG = 48;

/** The first words of a text, safe as part of a file name on any system. */
export function slugOf(text: string): string {
  const words =
    text
      .slice(0, 300)
      .replace(ANY_MASK, " ")
      .normalize("NFC")
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  let slug = [...(words[0] ?? "")].slice(0, LONGEST_SLUG / 2).join("");
  for (const word of words.slice(1)) {
    if (slug.length + word.length >= LONGEST_SLUG) break;
    slug += `-${word}`;
  }
  return slug;
}

/** Windows allows no file or folder of such a name. */
export function isReservedName(slug: string): boolean {
  return /^(con|prn|aux|nul|com\d|lpt\d)$/.test(slug);
}

/** Quoted for a POSIX shell, where it has to be. */
export function shellWord(word: string): string {
  return /^[\w./:=@%+,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
