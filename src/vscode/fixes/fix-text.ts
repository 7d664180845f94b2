import type { Fix } from "../../api/archive";
import { wordingOfFix } from "../../api/fix-wording";
import { count, oneLine } from "../../platform/strings";
import { inert } from "../text/plain-text";

/** `folder` is for a window that has several. */
export function offerText(fix: Fix, folder?: string): string {
  const { command, files, steps } = fix;
  const { day, outcome } = wordingOfFix(fix);
  const others = files.length > 1 ? ` and ${count(files.length - 1, "other file")}` : "";
  const cure = files.length > 0 ? `a change to ${files[0]}${others}` : `“${oneLine(steps.join("; "), 60)}”`;
  return inert(
    `This error was fixed before${folder ? ` in ${folder}` : ""}. On ${day}, “${oneLine(command, 60)}” ${outcome} after ${cure}.`,
  );
}

/** The fix as a patch to read, under comments that say what it cured. */
export function fixDocument(fix: Fix): string {
  const { command, error, files, diffs, steps, source, proof } = fix;
  const { day, outcome, caveats } = wordingOfFix(fix);
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [title, ...lines.flatMap((line) => line.split("\n")).map((line) => `    ${line}`)] : [];
  const comments = [
    ...section("This command:", [command]),
    ...section("failed with:", [error]),
    `and ${outcome} on ${day}.`,
    ...section("Run in between:", steps),
    ...section(
      "Changed, with no diff kept:",
      files.filter((file) => !diffs.some(({ path }) => path === file)),
    ),
    ...caveats,
    ...section("The failure and the passing run:", [source, proof]),
  ];
  const patches = diffs.map(({ path, diff }) => `--- a/${path}\n+++ b/${path}\n${diff.trimEnd()}`);
  return `${[comments.map((line) => `# ${line}`).join("\n"), ...patches].join("\n\n")}\n`;
}
