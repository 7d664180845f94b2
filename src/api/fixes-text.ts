import { withoutEmptyHeader } from "../platform/diff-format";
import type { Fix, FixResult } from "./archive";
import { contained, inFrame } from "./context-text";
import { clip } from "../platform/strings";
import { flakeText, wordingOfFix } from "./fix-wording";

const MOST_DIFFS = 3;
const MOST_OTHERS = 10;
const LONGEST_QUOTE = 1500;

/** Proven fixes for an agent to read, from a tool or a hook. */
export function fixesText({ fixes, flaky }: FixResult): string {
  const flakes = flaky.map((flake) => quote(flakeText(flake)));
  return inFrame(["", [...fixes.map(fixText), ...flakes].join("\n\n"), ""]);
}

export function fixText(fix: Fix): string {
  const { command, error, diffs, steps, agent, source, proof } = fix;
  const { day, ending, caveats } = wordingOfFix(fix);
  const others = diffs.slice(MOST_DIFFS, MOST_DIFFS + MOST_OTHERS).map(({ path }) => path);
  return [
    `This error was fixed on ${day} by ${agent} (${source}).`,
    `\`${command.slice(0, 200)}\` failed with:\n${error.slice(0, 400)}`,
    ...diffs.slice(0, MOST_DIFFS).map(({ path, diff }) => `Changed ${path}\n${withoutEmptyHeader(diff)}`.trimEnd()),
    ...(others.length > 0 ? [`Also changed: ${others.join(", ").slice(0, 400)}`] : []),
    ...(steps.length > 0 ? [`Ran:\n${steps.slice(0, MOST_OTHERS).join("\n")}`] : []),
    ...caveats,
    `${ending} (${proof}).`,
  ]
    .map(quote)
    .join("\n");
}

function quote(text: string): string {
  return contained(clip(text, LONGEST_QUOTE));
}
