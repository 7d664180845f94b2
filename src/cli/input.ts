import { createInterface } from "node:readline/promises";
import { InvalidArgumentError } from "commander";
import { formatBytes } from "../api/limits";
import { decodeStream } from "../platform/decode-text";
import { MemoryError } from "../platform/errors";
import { textLines, type TextLine } from "../platform/text-lines";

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
  for await (const chunk of decodeStream(process.stdin)) {
    if ((text += chunk).length > mostBytes) throw new MemoryError("limit", `The input is over the limit of ${formatBytes(mostBytes)}.`);
  }
  return text;
}

/** Asks at the terminal. Nothing when the input ends with no answer. */
export async function saysYes(question: string): Promise<boolean | undefined> {
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<undefined>((resolve) => prompt.once("close", () => resolve(undefined)));
  const answer = await Promise.race([prompt.question(`${question} [y/N] `), closed]).catch(() => undefined);
  prompt.close();
  return answer === undefined ? undefined : /^y(es)?$/i.test(answer.trim());
}

export function inputLines(mostBytes: number): AsyncGenerator<TextLine[]> {
  return textLines(decodeStream(process.stdin), mostBytes);
}
