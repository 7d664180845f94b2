import type { PreparedNote } from "../../api/delivery";
import { pathFrom } from "../../platform/folder-moves";
import { codeSpansIn, FENCED_BLOCK, openingBlockOf } from "../../platform/markdown";
import { VIEWERS } from "../../platform/programs";
import { matchErrors } from "../fixes/error-signature";
import { everyPart, spelling } from "../shell/command-key";
import { errorLines } from "../shell/error-lines";
import { portsIn } from "../shell/error-terms";
import { TELLS_OF_ERROR } from "../shell/error-wordings";
import { filesViewed, purposeOf } from "../shell/purpose";
import type { Layout } from "../store/layout";
import { coversAny } from "../store/listed-files";
import { cutAtStops, QUOTATION } from "../text/sentences";
import { scopeOfPart } from "./packages";

/** The notes on these workspace paths: those on the very file first, then those on its folder or its kind. */
export async function notesAtFiles(notes: PreparedNote[], paths: string[]): Promise<PreparedNote[]> {
  const exact = notes.filter(({ files }) => files?.some((file) => paths.includes(file)));
  const wider: PreparedNote[] = [];
  for (const note of notes) if (note.files && !exact.includes(note) && (await coversAny(note.files, paths))) wider.push(note);
  return [...exact, ...wider];
}

/** Each part of a command line, spelled one way. */
export function commandWordsOf(line: string): string[][] {
  return everyPart(line, ".").map(({ invocation }) => spelling(invocation));
}

/** The notes on this command, the closest first. */
export function notesAtCommand(notes: PreparedNote[], line: string, cwd: string, layout: Layout): PreparedNote[] {
  const parts = everyPart(line, cwd).map((part) => ({ ...part, words: spelling(part.invocation), isInScope: scopeOfPart(part, layout) }));
  const closeness = ({ commands = [], packages }: PreparedNote): number => {
    const lengths = commands.flatMap((trigger) =>
      parts.flatMap(({ words, isInScope, invocation }) => {
        // A note on `git` is not about `git status`.
        const isIdle = trigger.length === 1 && words.length > 1 && purposeOf(invocation) === "read" && !VIEWERS.has(words[0]);
        return !isIdle && startsAs(words, trigger) && isInScope({ packages }) ? trigger.length : [];
      }),
    );
    return Math.max(0, ...lengths);
  };
  return notes
    .map((note) => ({ note, closeness: closeness(note) }))
    .filter((each) => each.closeness > 0)
    .sort((one, other) => other.closeness - one.closeness)
    .map(({ note }) => note);
}

/** Options may stand anywhere. */
function startsAs(words: string[], trigger: string[]): boolean {
  const isOption = (word: string): boolean => word.startsWith("-");
  const plain = words.filter((word) => !isOption(word));
  return (
    trigger.filter((word) => !isOption(word)).every((word, at) => plain[at] === word) &&
    trigger.filter(isOption).every((option) => words.some((word) => word === option || word.startsWith(`${option}=`)))
  );
}

/** Some agents read every file through the shell. */
export function filesReadBy(line: string, cwd: string): string[] {
  return everyPart(line, cwd).flatMap(({ invocation, folder }) => filesViewed(invocation).map((file) => pathFrom(folder, file)));
}

/** Such as `EADDRINUSE`, `TS2339` or `ERR_REQUIRE_ESM`. */
const ERROR_CODE = /^[A-Z][A-Z\d_]{5,}$/;
const MOST_QUOTES = 12;

/** What a note may have copied from an error: whatever it quotes, and the lines and sentences that read like one. */
export function quotedErrorsIn(text: string): string[] {
  const blocks = (text.match(FENCED_BLOCK) ?? []).flatMap((block) => openingBlockOf(block)?.code.split("\n") ?? []);
  const prose = text.replace(FENCED_BLOCK, "");
  const quoted = [...new Set([...codeSpansIn(prose), ...(prose.match(QUOTATION) ?? []).map((quote) => quote.slice(1, -1))])];
  const lines = [
    ...quoted.filter((quote) => ERROR_CODE.test(quote) || quote.split(" ").length >= 3),
    ...[...blocks, ...cutAtStops(prose)].filter((line) => TELLS_OF_ERROR.test(line)),
  ];
  return lines
    .map((line) => line.trim())
    .filter((line) => line.length <= 400)
    .slice(0, MOST_QUOTES);
}

/** The share of an error line's words that a quote must hold. A command or a file's name is a piece of many errors. */
const LEAST_QUOTED = 0.4;

/** The notes that quote what went wrong in this output. */
export function notesAtError(notes: PreparedNote[], output: string): PreparedNote[] {
  if (!notes.some(({ errors }) => errors)) return [];
  const { errors, isExplained } = errorLines(output);
  const wordsIn = (text: string): string[] => text.toLowerCase().match(/[^\s!-/:-@[-^`{-~]+/g) ?? [];
  const lines = isExplained ? errors.slice(0, 3).map(wordsIn) : [];
  const isQuote = (quote: string): boolean => {
    const words = new Set(wordsIn(quote));
    const isCode = ERROR_CODE.test(quote);
    const shared = lines.map((line) => ({ line, count: line.filter((word) => words.has(word)).length }));
    const isNear = shared.some(({ line, count }) =>
      isCode ? count > 0 : count >= 4 || (count >= 2 && count >= LEAST_QUOTED * line.length),
    );
    // A note on a port in use is about whatever holds that port.
    const [port] = portsIn(quote);
    return isNear && (!port || output.includes(String(port))) && matchErrors(quote, [{ output }]).length > 0;
  };
  return notes.filter((note) => note.errors?.some(isQuote));
}
