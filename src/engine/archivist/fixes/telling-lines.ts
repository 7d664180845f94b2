import { type Line, linesOf } from "../../capture/commands/output-lines";
import { plainOutput } from "../../capture/commands/plain-output";

export interface Telling {
  /** Lines that say what went wrong, the most telling first, each once. */
  errors: string[];
  /** Lines that name failing tests. */
  tests: string[];
  /** What was expected and what came, when that is on lines of its own. */
  values: string[];
  lines: Line[];
}

/** These announce an error that another line explains. */
const HERALD = /^(?:npm (?:error|ERR!) code |thread '.*panicked at \S+$|(?:\w*Error|error): Command failed|error during build|ImportError while|Error: Process completed|\[ERROR\] COMPILATION|E +[-+?^])/;
const VALUE = /^(?:E +)?(?:(?:Expected|Received|expected|actual|left|right)(?: \w+)?:|[-+] (?!Expected|Received|expected|actual))|^\S+ !==? \S+$/;

export function tellingLines(output: string): Telling {
  const lines = linesOf(plainOutput(output)).filter(({ kind }) => kind !== "noise");
  const texts = (wanted: Line["kind"]): string[] => lines.filter(({ kind }) => kind === wanted).map(({ text }) => text.trim());
  const marked = lines.flatMap(({ kind, text }, at) => {
    if (kind !== "error") return [];
    // A panic's message is on the next line.
    return /panicked at \S+$/.test(text) && lines[at + 1] ? [lines[at + 1].text.trim()] : [text.trim()];
  });
  const explained = marked.filter((text) => !HERALD.test(text));
  // Python prints the cause first and what was raised last.
  if (lines.some(({ text }) => /^(?:During handling of|The above exception was)/.test(text))) explained.reverse();
  const errors = [explained, texts("complaint"), marked].find((found) => found.length > 0) ?? [];
  const values = lines.map(({ text }) => text.trim()).filter((text) => VALUE.test(text));
  return { errors: [...new Set(errors)], tests: [...new Set(texts("test"))], values, lines };
}
