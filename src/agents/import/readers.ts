import { fieldsOf } from "../fields";
import type { Host } from "../hosts";
import { readClaudeLine } from "./claude-lines";
import { codexReader } from "./codex-lines";
import { readCopilotLine } from "./copilot-lines";
import type { LineReader, Setting } from "./step";
import type { TranscriptFile } from "./transcript-file";

export type ReadableHost = Exclude<Host, "cursor">;

export const READERS: Record<ReadableHost, () => LineReader> = {
  "claude-code": () => readClaudeLine,
  codex: codexReader,
  copilot: () => readCopilotLine,
};

/** Claude Code may put a summary of each earlier session first. */
const HEAD_LINES = 500;

/** Where a session began, or nothing if the file is no transcript of this host's. */
export async function beginningOf(host: ReadableHost, file: TranscriptFile): Promise<Pick<Setting, "cwd"> | undefined> {
  const read = READERS[host]();
  let [count, isKnown] = [0, false];
  for await (const text of file.lines()) {
    const told = read(fieldsOf(text));
    if (told?.cwd) return { cwd: told.cwd };
    isKnown ||= told !== undefined;
    if (++count >= HEAD_LINES) break;
  }
  return isKnown || count === 0 ? {} : undefined;
}
