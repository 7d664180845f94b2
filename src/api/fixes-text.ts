import { withoutEmptyHeader } from "../platform/diff-format";
import type { Fix, FixResult } from "./archive";
import { contained, CONTEXT_CLOSING, CONTEXT_OPENING } from "./context-text";
import { leftOutOf } from "./fix-wording";
import { localDay } from "../platform/local-time";
import { clip } from "../platform/strings";

const MOST_DIFFS = 3;
const MOST_OTHERS = 10;
const LONGEST_QUOTE = 1500;

/** Proven fixes for an agent to read, from a tool or a hook. */
export function fixesText({ fixes, flaky }: FixResult): string {
  const flakes = flaky.map(({ command, time, proof }) =>
    quote(
      `On ${localDay(new Date(time))} \`${command}\` failed like this, then passed with no recorded change, so it may be flaky (${proof}).`,
    ),
  );
  return [CONTEXT_OPENING, ...fixes.map(fixText), ...flakes, CONTEXT_CLOSING].join("\n\n");
}

export function fixText({ command, error, diffs, steps, time, agent, source, proof, leftOut }: Fix): string {
  const others = diffs.slice(MOST_DIFFS, MOST_DIFFS + MOST_OTHERS).map(({ path }) => path);
  return [
    `This error was fixed on ${localDay(new Date(time))} by ${agent} (${source}).`,
    `\`${command.slice(0, 200)}\` failed with:\n${error.slice(0, 400)}`,
    ...diffs.slice(0, MOST_DIFFS).map(({ path, diff }) => `Changed ${path}\n${withoutEmptyHeader(diff)}`.trimEnd()),
    ...(others.length > 0 ? [`Also changed: ${others.join(", ").slice(0, 400)}`] : []),
    ...(steps.length > 0 ? [`Ran:\n${steps.slice(0, MOST_OTHERS).join("\n")}`] : []),
    ...(leftOut ? [leftOutOf({ leftOut })] : []),
    `Then it passed (${proof}).`,
  ]
    .map(quote)
    .join("\n");
}

function quote(text: string): string {
  return contained(clip(text, LONGEST_QUOTE));
}
