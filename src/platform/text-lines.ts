import { splitLines } from "./decode-text";

export interface TextLine {
  /** Missing when the line is over the limit. */
  text?: string;
  number: number;
}

/** Lines that are not blank, in the groups in which they arrive. */
export async function* textLines(chunks: AsyncIterable<string>, longest: number): AsyncGenerator<TextLine[]> {
  let [unfinished, number, afterReturn] = ["", 0, false];
  const toLines = (texts: string[]): TextLine[] =>
    texts.map((text) => ({ text: text.length > longest ? undefined : text.trim(), number: ++number })).filter(({ text }) => text !== "");
  for await (const chunk of chunks) {
    const texts = splitLines(chunk.slice(afterReturn && chunk.startsWith("\n") ? 1 : 0));
    if (chunk) afterReturn = chunk.endsWith("\r");
    // The rest of an overlong line is dropped as it comes.
    texts[0] = unfinished.length > longest ? unfinished : unfinished + texts[0];
    unfinished = texts.pop() as string;
    yield toLines(texts);
  }
  yield toLines([unfinished]);
}
