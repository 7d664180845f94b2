// White space other than one plain space, an escape that Markdown or JSON put before a mark, and all that is not ASCII.
const MAY_DIFFER = /\s\s+|[^\S ]|\\(?=[!-/:-@[\]-`{-~])|[^\0-\x7f]/gu;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/u;
const LOOKALIKES: [RegExp, string][] = [
  [/[\u2010-\u2015\u2212]/, "-"],
  [/[\u2018\u2019]/, "'"],
  [/[\u201c\u201d]/, '"'],
];

/** Is given each piece of a new text in turn, with the span of the original that it stands for. */
type Visit = (piece: string, start: number, end: number) => void;

/** A text that was made from another, for a rule to read, and the way back to positions in the original. */
export class MappedText {
  private origins?: { starts: Uint32Array; ends: Uint32Array };

  constructor(
    readonly text: string,
    private readonly walk: (visit: Visit) => void,
  ) {}

  /** Where a span that is not empty lies in the original. */
  spanOf(start: number, end: number): [number, number] {
    this.origins ??= this.findOrigins();
    return [this.origins.starts[start], this.origins.ends[end - 1]];
  }

  private findOrigins(): { starts: Uint32Array; ends: Uint32Array } {
    const [starts, ends] = [new Uint32Array(this.text.length), new Uint32Array(this.text.length)];
    let to = 0;
    this.walk((piece, start, end) => {
      const isVerbatim = piece.length === end - start;
      for (let at = 0; at < piece.length; at++, to++) {
        starts[to] = isVerbatim ? start + at : start;
        ends[to] = isVerbatim ? start + at + 1 : end;
      }
    });
    return { starts, ends };
  }
}

export function withoutMatches(whole: string, leftOut: RegExp): MappedText {
  return new MappedText(whole.replace(leftOut, ""), (visit) => {
    let kept = 0;
    for (const { 0: found, index } of whole.matchAll(leftOut)) {
      visit(whole.slice(kept, index), kept, index);
      kept = index + found.length;
    }
    visit(whole.slice(kept), kept, whole.length);
  });
}

const MAY_BE_DIFF = /^(?:@@|\+)/m;
/** What to leave out of a diff to read the file before it, and after it. */
const OTHER_SIDES = [/^(?:\+[^\n]*\n?|[- ])/gm, /^(?:-[^\n]*\n?|[+ ])/gm];

/** None for a text that holds no diff. */
export function sidesOfDiff(text: string): MappedText[] {
  return MAY_BE_DIFF.test(text) ? OTHER_SIDES.map((otherSide) => withoutMatches(text, otherSide)) : [];
}

/** Whatever looks the same is the same in it. */
export function foldedText(whole: string): MappedText {
  const pieces: string[] = [];
  walkFolded(whole, (piece) => pieces.push(piece));
  return new MappedText(pieces.join(""), (visit) => walkFolded(whole, visit));
}

function walkFolded(whole: string, visit: Visit): void {
  const folds = new Map<string, string>();
  let [kept, isAfterSpace] = [0, false];
  const add = (piece: string, start: number, end: number): void => {
    // Two spaces with an invisible character between them are one.
    if (isAfterSpace && piece.startsWith(" ")) [piece, start] = [piece.slice(1), start + 1];
    if (piece === "") return;
    isAfterSpace = piece.endsWith(" ");
    visit(piece, start, end);
  };
  for (const { 0: found, index } of whole.matchAll(MAY_DIFFER)) {
    if (!folds.has(found)) folds.set(found, fold(found));
    if (folds.get(found) === found) continue;
    add(whole.slice(kept, index), kept, index);
    add(folds.get(found) as string, index, (kept = index + found.length));
  }
  add(whole.slice(kept), kept, whole.length);
}

function fold(found: string): string {
  if (found === "\\" || (found.length <= 2 && INVISIBLE.test(found) && !/[^\S\ufeff]/.test(found))) return "";
  if (/^\s/.test(found)) return " ";
  return LOOKALIKES.find(([pattern]) => pattern.test(found))?.[1] ?? found.normalize("NFKD");
}
