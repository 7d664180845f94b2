import { createColors } from "picocolors";
import { MODE_NAMES } from "../api/labels";
import type { ModeReport } from "../api/search";
import type { Warning } from "../platform/errors";

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;

export const colors = createColors(!NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : process.stdout.isTTY === true && TERM !== "dumb"));

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function warn(text: string): void {
  process.stderr.write(`${text}\n`);
}

/** A note's control characters must not reach the terminal as commands. Lengths are kept, so offsets still hold. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "\ufffd");
}

export function warnOf(warnings: Warning[]): void {
  for (const { path, message } of warnings) warn(printable(`warning: ${path}: ${message}`));
}

export function describeMode({ mode, reason }: ModeReport): string {
  return printable(`${MODE_NAMES[mode]}.${reason ? ` ${reason}` : ""}`);
}

export function table(rows: string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return printable(
    rows
      .map((row) =>
        row
          .map((cell, column) => cell.padEnd(widths[column]))
          .join("  ")
          .trimEnd(),
      )
      .join("\n"),
  );
}

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}
