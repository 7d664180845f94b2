import { ALL_READ, describeLearnt, describeRefused, describeUnread } from "../api/learning-text";
import { MemoryError } from "../platform/errors";
import { contentHash } from "../platform/hashes";
import { oneLine } from "../platform/strings";
import { fitting, FRAME_BYTES, framed } from "./quoting";
import { defineTool, type Folder } from "./tool";
import { isCallersFault } from "./trouble";

const LAST_STEP = "Tell the user what was learnt.";
/** What our remark after a part may take. */
const REMARK_BYTES = 240;
const LEAST_PART_BYTES = 200;

export const learnTool = defineTool({
  name: "memory_learn",
  title: "Learn from past sessions",
  description:
    "Write this workspace's lessons from its unread sessions. Call it only when the user asks. With no argument it gives the next batch and its instructions. Then call it with your answer. To save one fact, use memory_remember.",
  parameters: {
    answer: { type: "json", description: "The JSON object that the batch asks for.", most: 100_000 },
    from: { type: "text", description: "Where a batch goes on, as its last part said.", most: 100 },
  },
  writes: "answer",
  run: ({ answer, from }, { folders, room }) => (answer === undefined ? nextPart(from, folders, room) : apply(answer, folders, room)),
});

/** A batch is longer than a tool may answer, so it comes in parts. `from` names the prompt too, since a session that goes on changes it. */
async function nextPart(from: string | undefined, folders: Folder[], room: number): Promise<string> {
  const prompt = await nextPrompt(folders);
  if (!prompt) return `${ALL_READ} ${LAST_STEP}`;
  if (room < REMARK_BYTES + LEAST_PART_BYTES) return "No room for a batch.";
  const name = contentHash(prompt).slice(0, 6);
  const [, given, offset] = /^(\w+):(\d+)$/.exec(from ?? "") ?? [];
  const goesOn = given === name && Number(offset) < prompt.length;
  const start = goesOn ? Number(offset) : 0;
  const part = opening(prompt.slice(start), room - REMARK_BYTES);
  const end = start + part.length;
  return [
    from && !goesOn ? "The batch has changed, so it starts again. Disregard the earlier parts.\n\n" : "",
    part,
    end < prompt.length
      ? `\nThe batch goes on. Before you answer, call memory_learn with from: "${name}:${end}".`
      : '\nThat is the whole batch. Send the JSON object as the "answer" of memory_learn, which is the one tool to call.',
  ].join("");
}

async function nextPrompt(folders: Folder[]): Promise<string | undefined> {
  for (const { memory } of folders) {
    const { prompt } = await memory.nextBatch();
    if (prompt) return prompt;
  }
  return undefined;
}

/** Whole lines, unless the first alone is too long. */
function opening(text: string, bytes: number): string {
  const fits = text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(Math.floor(bytes))).read);
  return fits.length === text.length ? text : fits.slice(0, fits.lastIndexOf("\n") + 1) || fits;
}

/** Only the folder that handed the batch out takes its answer. So, unlike in `askFirst`, a refusal passes it on to the next. */
async function apply(answer: string, folders: Folder[], room: number): Promise<string> {
  const backlogs = await Promise.all(folders.map(({ memory }) => memory.backlog()));
  let refusal: unknown;
  for (const [at, { memory }] of folders.entries()) {
    if (backlogs[at].batches === 0) continue;
    try {
      const { left, ...learnt } = await memory.applyBatch(answer);
      const rest = backlogs.with(at, left).reduce((sum, each) => ({
        sessions: sum.sessions + each.sessions,
        batches: sum.batches + each.batches,
        tokens: sum.tokens + each.tokens,
      }));
      const refused = learnt.refused.map(({ text, reason }) => describeRefused({ text: oneLine(text, 120), reason }));
      const next = `${describeUnread(rest)} ${rest.batches > 0 ? "Call memory_learn with no argument to go on." : LAST_STEP}`;
      return framed(fitting(refused, room - FRAME_BYTES), [describeLearnt(learnt), next]);
    } catch (error) {
      if (!isCallersFault(error)) throw error;
      refusal ??= error;
    }
  }
  throw refusal instanceof Error ? refusal : new MemoryError("usage", `No batch waits for an answer. ${ALL_READ}`);
}
