import type { Command } from "commander";
import { NOTE_KINDS } from "../../engine/core/entry";
import { LIMITS } from "../../engine/core/limits";
import { collect, textFrom } from "../input";
import { colors, examples, warnOf } from "../output";
import type { Session } from "../session";

interface Flags {
  kind?: string;
  tag?: string[];
  file?: string[];
  supersedes?: string;
}

export function addRemember(program: Command, session: Session): void {
  program
    .command("remember")
    .description("save a note in the knowledge base")
    .argument("<text...>", "the note, in Markdown, or - to read it from stdin")
    .option("--kind <kind>", NOTE_KINDS.join(", "))
    .option("--tag <tag>", "a tag; may be repeated", collect)
    .option("--file <path>", "a file that the note is about; may be repeated", collect)
    .option("--supersedes <id>", "the entry that this note replaces")
    .addHelpText(
      "after",
      examples('memory remember "We moved from npm to pnpm" --kind decision --tag tooling', "git log -1 --format=%B | memory remember -"),
    )
    .action(async (words: string[], { kind, tag, file, supersedes }: Flags) => {
      const request = {
        text: await textFrom(words, LIMITS.noteBytes),
        kind,
        tags: tag,
        files: file?.map((path) => session.locate(path)),
        supersedes,
      };
      const note = await (await session.open()).remember(request);
      session.print(
        note,
        ({ id, path, redacted }) =>
          `Remembered as ${id} in ${colors.cyan(path)}${supersedes ? `\nIt supersedes ${supersedes}.` : ""}${redacted ? "\nA secret in it was masked." : ""}`,
      );
      warnOf(note.warnings ?? []);
    });
}
