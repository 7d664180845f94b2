import { KIND_FOLDERS } from "../../api/entry";
import { SECRET_MASKED } from "../../api/labels";
import { LIMITS } from "../../api/limits";
import type { Remembered, RememberRequest } from "../../api/memory";
import { parsePlace } from "../../api/why";
import { MemoryError } from "../../platform/errors";
import { isPersonalPath } from "../../platform/user-paths";
import type { CommandRun, Program } from "../command-run";
import { collect, textFrom } from "../input";
import { colors, examples, printable, warn, warnOf } from "../output";

interface Flags {
  kind?: string;
  tag?: string[];
  file?: string[];
  command?: string[];
  symbol?: string;
  supersedes?: string;
  personal?: boolean;
}

export function describePersonal({ id, path, unconfirmed }: Pick<Remembered, "id" | "path" | "unconfirmed">): string {
  const standing = unconfirmed
    ? `No terminal was attached, so it is searchable but not given to agents until the user runs \`memory confirm ${id}\` in one, or keeps it in the editor.`
    : "It is given to your agents in every project.";
  return `Saved as the personal note ${id} in ${colors.cyan(printable(path))}\n${standing}`;
}

export function addRemember(program: Program, session: CommandRun): void {
  program
    .command("remember")
    .description("save a note in the knowledge base")
    .argument("<text...>", "the note, in Markdown, or - to read it from stdin")
    .option("--kind <kind>", KIND_FOLDERS.join(", "))
    .option("--tag <tag>", "a tag; may be repeated", collect)
    .option("--file <path>", "a file that the note is about, or PATH:LINE-LINE to anchor it to lines; may be repeated", collect)
    .option("--command <words>", "the first words of a command for which it matters; may be repeated", collect)
    .option("--symbol <name>", "the function or class that those lines belong to")
    .option("--supersedes <id>", "the entry that this note replaces")
    .option("--personal", "keep it for all your projects, in your own configuration folder")
    .addHelpText(
      "after",
      examples(
        'memory remember "We moved from npm to pnpm" --kind decision --tag tooling',
        'memory remember "Must stay below the proxy timeout" --file src/pool.ts:12-20 --symbol Pool.acquire',
        'memory remember "Never put Co-Authored-By in my commits" --personal',
        "git log -1 --format=%B | memory remember -",
      ),
    )
    .action(async (words: string[], { kind, tag, file = [], command, symbol, supersedes, personal }: Flags) => {
      const place = placeOf(file, symbol, session);
      const request = {
        text: await textFrom(words, LIMITS.noteBytes),
        kind,
        tags: tag,
        ...place,
        commands: command,
        supersedes,
        personal,
      };
      if (request.text.includes("\ufffd"))
        warn("warning: Some characters were not UTF-8, and are saved as \ufffd. Send the text as UTF-8 to keep them.");
      const note = await (await session.open()).remember(request);
      session.print(
        note,
        ({ id, path, redacted }) =>
          (personal
            ? describePersonal(note)
            : `Remembered as ${id} in ${colors.cyan(path)}${supersedes ? `\nIt supersedes ${supersedes}.` : ""}`) +
          (redacted ? `\n${SECRET_MASKED}` : ""),
      );
      warnOf(note.warnings ?? []);
    });
}

function placeOf(given: string[], symbol: string | undefined, session: CommandRun): Pick<RememberRequest, "files" | "anchor"> {
  const places = given.map(parsePlace);
  const ranges = places.flatMap(({ file, lines }) => (lines ? { file, ...lines } : []));
  if (ranges.length > 1) throw new MemoryError("usage", "A note is anchored to one range of lines. Give the other files without lines.");
  if (symbol !== undefined && ranges.length === 0) throw new MemoryError("usage", "--symbol needs its lines: add --file PATH:LINE-LINE.");
  const files = places.filter(({ lines }) => !lines).map(({ file }) => session.locate(file));
  if (ranges.length === 0) return { files };
  const { file, ...lines } = ranges[0];
  return { files, anchor: { file: session.locate(file), symbol, ...lines } };
}

export function addConfirm(program: Program, session: CommandRun): void {
  program
    .command("confirm")
    .description("say that a stale note still holds for the code as it is now, or that a personal note is yours")
    .argument("[id]", "the entry's id, from a search; without one, lists the stale notes")
    .option("--file <path>", "where its code is now, as PATH:LINE-LINE, or PATH for the whole file")
    .addHelpText("after", examples("memory confirm", "memory confirm 7k2m9x4qab", "memory confirm 7k2m9x4qab --file src/pool.ts:12-20"))
    .action(async (asked: string | undefined, { file }: { file?: string }) => {
      if (file !== undefined && asked === undefined) throw new MemoryError("usage", "--file needs the id of the note to move.");
      const { anchor, files = [] } = placeOf(file === undefined ? [] : [file], undefined, session);
      const memory = await session.open();
      if (asked !== undefined)
        return session.print(
          await memory.confirm(asked, anchor ?? files.map((each) => ({ file: each })).at(0)),
          ({ id, path, unplaced }) =>
            isPersonalPath(path)
              ? describePersonal({ id, path })
              : printable(`Confirmed ${id} of ${path} for the code as it is now.`) +
                (unplaced ? `\nIts lines were not found. To put it on others, run \`memory confirm ${id} --file PATH:LINE-LINE\`.` : ""),
        );
      session.print({ stale: await memory.staleNotes() }, ({ stale }) =>
        stale.length === 0
          ? "No note is stale."
          : stale.map(({ id, path, startLine, staleReason }) => printable(`${id}  ${path}:${startLine}  ${staleReason}`)).join("\n"),
      );
    });
}

export function addForget(program: Program, session: CommandRun): void {
  program
    .command("forget")
    .description("hide an entry from search; its text stays in its file")
    .argument("<id>", "the entry's id, from a search")
    .option("--undo", "bring it back")
    .action(async (asked: string, { undo }: { undo?: boolean }) => {
      session.print(await (await session.open()).forget({ id: asked, undo }), ({ id, path, forgotten }) =>
        printable(forgotten ? `Forgot ${id} of ${path}. \`memory forget ${id} --undo\` brings it back.` : `${id} of ${path} is back.`),
      );
    });
}
