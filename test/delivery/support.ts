import { vi } from "vitest";
import { openRecording } from "../../src/engine/recording";
import * as waiting from "../../src/platform/waiting";
import { LATER, recording } from "../support/events";

/** Without a prompt's deadline of a second, which loading our sources can take on a busy machine. */
async function unhurried(give) {
  const deadline = vi.spyOn(waiting, "within").mockImplementation((_, work) => work);
  return give().finally(() => deadline.mockRestore());
}

/** A memory, and what its hook would say. The engine runs in this process, and its calls are counted. */
export async function hooked(events = [], options = {}) {
  const place = await recording(events, options);
  const calls = [];
  const engine = {
    prepareNotes: (request) => (calls.push("prepareNotes"), place.memory.prepareNotes(request)),
    fix: (...request) => (calls.push("fix"), place.memory.fix(...request)),
  };
  const give = (moment, more = {}) =>
    unhurried(async () => (await openRecording({ workspace: place.root, now: LATER })).give({ moment, agent: "claude-code", session: "new", ...more }, async () => engine));
  return { ...place, calls, give, note: (text, more = {}) => place.memory.remember({ text, ...more }) };
}
