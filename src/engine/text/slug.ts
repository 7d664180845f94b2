const LONGEST = 48;

/** The first words of a text, safe as part of a file name on any system. */
export function slugOf(text: string): string {
  const words =
    text
      .slice(0, 300)
      .replace(/\[redacted:[^\]]*\]?/g, " ")
      .normalize("NFC")
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  let slug = [...(words[0] ?? "")].slice(0, LONGEST / 2).join("");
  for (const word of words.slice(1)) {
    if (slug.length + word.length >= LONGEST) break;
    slug += `-${word}`;
  }
  return slug;
}
