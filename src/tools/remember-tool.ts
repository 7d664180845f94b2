import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { idOfWords } from "../agents/messages";
import { assertNotRecalled } from "../api/context-text";
import { NOTE_KINDS } from "../api/entry";
import { SKIPPED } from "../api/events";
import { SECRET_MASKED, stateThatRefused } from "../api/labels";
import type { Author, Remembered } from "../api/memory";
import { splitPlace } from "../api/place";
import { MemoryError } from "../platform/errors";
import { PLACES } from "../workspace/memory-folder";
import { askFirst, placesOf } from "./folders";
import { framed } from "./quoting";
import { defineTool, type Folder } from "./tool";

/** Research's kinds are accepted too, but are not worth a coding agent's tokens. */
const KINDS = Object.values(NOTE_KINDS).filter((kind) => !["person", "paper", "tech_history"].includes(kind));

export const rememberTool = defineTool({
  name: "memory_remember",
  title: "Remember",
  description:
    "Save one lasting fact for later sessions and other agents: a decision and its reason, a convention, a cause and its fix. Call it when the user corrects you or asks you to remember, or you learn what the code does not show. Not for secrets, or what memory just told you.",
  parameters: {
    text: {
      type: "text",
      required: true,
      description: "The note, in Markdown, clear without this chat.",
      most: 20_000,
      aliases: ["content"],
    },
    kind: {
      type: "text",
      description: "record adds working findings to your session log, and makes no note.",
      choices: ["note", ...KINDS, "record"],
      most: 100,
    },
    files: { type: "list", description: "Workspace files that it is about.", most: 20, aliases: ["file"] },
    commands: { type: "list", description: "Commands that it matters for, by their first words.", most: 20, aliases: ["command"] },
    supersedes: { type: "text", description: "The id of the entry that it corrects.", most: 300 },
  },
  whenNotFound: 'Nothing was saved. Take the id for "supersedes" from memory_search, or leave it out.',
  writes: "text",
  async run({ text, kind, files: given = [], commands, supersedes }, { folders, caller }) {
    const paths = given.map((file) => splitPlace(file).file);
    const filesIn = (folder: Folder): string[] => paths.map((path) => placesOf(path, [folder])[0].name);
    const likeliest = folderOf(paths, folders);
    if (/^records?$/i.test(kind ?? "")) {
      if (supersedes) throw new MemoryError("usage", 'A record supersedes nothing. Leave out "supersedes", or "kind" to save a note.');
      return record([text, ...(paths.length > 0 ? [`Files: ${filesIn(likeliest).join(", ")}`] : [])].join("\n\n"), likeliest, caller);
    }
    const save = async (folder: Folder, old?: string): Promise<string> => {
      const note = await folder.memory.remember({ text, kind, files: filesIn(folder), commands, supersedes: old, by: caller });
      return framed([], [outcomeOf(note, folder.prefix), old && (await claimOf(note, old, folder)), note.redacted && SECRET_MASKED]);
    };
    if (!supersedes) return save(likeliest);
    return askFirst(placesOf(supersedes, [...new Set([likeliest, ...folders])]), ({ folder, name }) => save(folder, name));
  },
});

function folderOf(paths: string[], folders: Folder[]): Folder {
  const places = paths.flatMap((path) => placesOf(path, folders));
  return (places.find(({ folder, name }) => existsSync(resolve(folder.path, name))) ?? places.at(0))?.folder ?? folders[0];
}

function outcomeOf({ id, path, known }: Remembered, prefix: string): string {
  if (!known) return `Saved as ${prefix}${id} in ${prefix}${path}.`;
  if (known.forgotten) return "Not saved: the user has removed this same note from memory.";
  if (!known.supersededBy) return `Already saved as ${prefix}${id}.`;
  return `Not saved: this same note is superseded by ${prefix}${known.supersededBy}. Read that with memory_get, and supersede it if it is wrong.`;
}

async function claimOf({ id, known, contradicts }: Remembered, old: string, { memory, prefix }: Folder): Promise<string> {
  if (known?.forgotten || known?.supersededBy || id.startsWith(old.toLowerCase())) return "";
  if (!contradicts) return `It supersedes ${prefix}${old}.`;
  const { enableSummaries } = await memory.settings();
  const listed = enableSummaries
    ? `The contradiction is listed in ${PLACES.contradictions} for them to settle.`
    : "Tell them that you disagree.";
  return `${prefix}${contradicts} still stands, since only the user can replace it. ${listed}`;
}

async function record(text: string, { memory }: Folder, caller: Author): Promise<string> {
  assertNotRecalled(text);
  const id = idOfWords("assistant", text);
  const { recorded, reasons, errors } = await memory.observe([{ type: "message", role: "assistant", text, id, ...caller }]);
  if (recorded > 0) return framed([], [`Added to the session log of ${caller.agent}.`]);
  if (reasons[SKIPPED.repeat]) return "Already in your session log.";
  const refused = stateThatRefused({ reasons });
  const why = refused ? `recording is ${refused}` : (errors.at(0)?.message ?? Object.keys(reasons).join(", "));
  throw new MemoryError("usage", `Not recorded: ${why}. A lasting fact can still be saved as a note: leave out "kind".`);
}
