import { InvalidArgumentError } from "commander";
import { MemoryError } from "../engine/core/errors";
import { formatBytes } from "../engine/core/limits";

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text.trim()) || Number(text) < 1) throw new InvalidArgumentError("It must be a whole number of 1 or more.");
  return Number(text);
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** The words of the command line, or standard input when they are `-`. */
export async function textFrom(words: string[], mostBytes: number): Promise<string> {
  if (words.join(" ") !== "-") return words.join(" ");
  let text = "";
  for await (const chunk of standardInput()) {
    if ((text += chunk).length > mostBytes) throw new MemoryError("limit", `The input is over the limit of ${formatBytes(mostBytes)}.`);
  }
  return text;
}

export interface InputLine {
  /** Missing when the line is over the limit. */
  text?: string;
  number: number;
}

/** Lines that are not blank, in the groups in which they arrive. */
export async function* inputLines(mostBytes: number): AsyncGenerator<InputLine[]> {
  let [unfinished, number] = ["", 0];
  const toLines = (texts: string[]): InputLine[] =>
    texts.map((text) => ({ text: text.length > mostBytes ? undefined : text.trim(), number: ++number })).filter(({ text }) => text !== "");
  for await (const chunk of standardInput()) {
    const texts = chunk.split(/\r\n?|\n/);
    // The rest of an overlong line is dropped as it comes.
    texts[0] = unfinished.length > mostBytes ? unfinished : unfinished + texts[0];
    unfinished = texts.pop() as string;
    yield toLines(texts);
  }
  yield toLines([unfinished]);
}

async function* standardInput(): AsyncGenerator<string> {
  const { decodeStream } = await import("../engine/core/decode-text");
  yield* decodeStream(process.stdin);
}
