import { once } from "node:events";
import { mkdtemp, open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import spawn from "cross-spawn";
import { MemoryError } from "../../platform/errors";
import { fieldsOf, numberAt, textAt } from "../fields";
import { findProgram } from "../find-program";
import { TranscriptFile } from "../transcript-file";
import type { Chat, Transcript, TranscriptSearch } from "./transcript";

/** `opencode session list` leaves out subagents, and knows only the project in which it runs. */
const SESSIONS =
  "select id, parent_id, directory, time_updated, (select sum(length(data)) from part where session_id = session.id) as size from session";
const BY_HAND = "Or save a session with `opencode export ID > session.json`, and import that file.";
const TIME_LIMIT_MS = 120_000;

/** This workspace's sessions, each of which OpenCode's own program exports when it is read. */
export async function storedSessions(
  { workspace, rootOf, signal }: TranscriptSearch,
  chatIn: (exported: string, mainSession: string) => Promise<Chat>,
): Promise<Transcript[]> {
  const program = findProgram("opencode", workspace);
  if (!program)
    throw new MemoryError("not_found", `OpenCode's sessions are in a database, and reading it needs \`opencode\` on PATH. ${BY_HAND}`);
  const rows = await printedBy(program, ["db", SESSIONS, "--format", "json"], signal)
    .then((printed) => (JSON.parse(printed) as unknown[]).map(fieldsOf))
    .catch((cause: unknown) => {
      signal?.throwIfAborted();
      throw new MemoryError("not_found", `\`opencode db\` could not list the sessions. Update OpenCode. ${BY_HAND}`, { cause });
    });
  const parents = new Map(rows.map((row) => [textAt(row, "id"), textAt(row, "parent_id")]));
  // As in the plugin, a subagent's work belongs to the person's session, however deep it is.
  const mainOf = (id: string, parent = parents.get(id)): string => (parent ? mainOf(parent) : id);
  return rows.flatMap((row): Transcript | [] => {
    const [id = "", root] = [textAt(row, "id"), rootOf(textAt(row, "directory") ?? "")];
    if (!root || !/^\w+$/.test(id)) return [];
    const read = async (): Promise<Chat> => chatIn(await printedBy(program, ["export", id], signal), mainOf(id));
    return {
      path: id,
      kind: "chat",
      root,
      isOurs: true,
      size: numberAt(row, "size") ?? 0,
      modified: numberAt(row, "time_updated") ?? 0,
      read,
    };
  });
}

/** It runs in an empty folder, where it loads nothing of the workspace's, and prints to a file, since it may exit before a pipe has drained. */
async function printedBy(program: string, args: string[], signal?: AbortSignal): Promise<string> {
  const cwd = await mkdtemp(join(tmpdir(), "workspace-memory-export-"));
  const output = await open(join(cwd, "output"), "w");
  try {
    const env = { ...process.env, PWD: cwd, OPENCODE_DISABLE_PROJECT_CONFIG: "1", OPENCODE_DISABLE_MODELS_FETCH: "1" };
    const child = spawn(program, [...args, "--pure"], {
      cwd,
      env,
      signal,
      timeout: TIME_LIMIT_MS,
      windowsHide: true,
      stdio: ["ignore", output.fd, "ignore"],
    });
    const [code] = (await once(child, "close")) as [number | null];
    if (code !== 0) throw new Error(`\`opencode ${args[0]}\` failed`);
    return await new TranscriptFile(join(cwd, "output"), signal).whole();
  } finally {
    await output.close();
    await rm(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}
