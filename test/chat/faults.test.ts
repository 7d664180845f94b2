import { statSync } from "node:fs";
import { afterEach, describe, expect, it, vi } from "vitest";
import type { ChatRequest } from "../../src/api/chat-model";
import { vendorTokens } from "../redaction/made-up";
import { workspace } from "../support/workspace";
import { answers, loggedCalls, says, startMockChat, staysSilent, type Behaviour } from "./mock-chat";
import { ANSWER, LESSON, lessonTexts, poolSession } from "./sample-sessions";

const COMPLAINT = "Quokka overload, come back tomorrow";
const WHOLE = JSON.stringify(ANSWER);
const LONG_TALK = Array.from({ length: 30 }, (_, at) => `Step ${at}. ${"The importer reads one more table of the old shop. ".repeat(20)}`);

afterEach(() => void vi.unstubAllEnvs());

const replies = (message: object, finish_reason = "stop"): Behaviour =>
  answers(200, JSON.stringify({ choices: [{ message, finish_reason }], usage: { prompt_tokens: 900, completion_tokens: 100 } }));

async function setUp(behaviour: Behaviour, events = poolSession("shop")) {
  const [place, mock] = [workspace(), await startMockChat(behaviour)];
  const memory = await place.open({ settings: { "llm.provider": "openai-compatible", "llm.baseUrl": mock.baseUrl, "llm.model": "small" } });
  await memory.setRecording("agree");
  await memory.observe(events);
  const files = (folder: string): string[] => place.list(folder).map((name) => `${folder}/${name}`).filter((path) => statSync(place.file(path)).isFile());
  return { ...place, mock, memory, files, textIn: (folder: string) => files(folder).map(place.read).join("\n"), outcomes: () => loggedCalls(place.root).map(({ outcome }) => outcome) };
}

describe("learning through an endpoint", () => {
  it.each<[string, Behaviour]>([
    ["plain", says(ANSWER)],
    ["after thinking aloud", says(`<think>Perhaps {"add": []}?</think>${WHOLE}`)],
    ["beside its reasoning", replies({ reasoning_content: COMPLAINT, content: WHOLE })],
    ["in parts", replies({ content: [{ type: "thinking", text: "{Quokka" }, { type: "text", text: WHOLE.slice(0, 40) }, { type: "text", text: WHOLE.slice(40) }] })],
  ])("takes an answer that is %s, and asks only once", async (_, behaviour) => {
    const { memory, mock, textIn } = await setUp(behaviour);
    expect(mock.requests, "recording waits for no model").toEqual([]);
    await memory.digest();
    await memory.digest();
    expect(await lessonTexts(memory)).toContain(LESSON);
    expect(textIn("memory")).not.toMatch(/quokka/i);
    expect(mock.requests).toHaveLength(1);
  });

  it.each<[string, string, Behaviour]>([
    ["cut-off", "cut off", replies({ content: WHOLE }, "length")],
    ["thinking", "on thinking", replies({ content: null, reasoning_content: COMPLAINT }, "length")],
    ["thinking", "on thinking", replies({ content: `<think>${COMPLAINT} ${WHOLE}` }, "length")],
    ["thinking", "on thinking", replies({ content: `<think>${COMPLAINT} ${WHOLE}` })],
    ["declined", "declined", replies({ content: null, refusal: COMPLAINT })],
    ["declined", "declined", replies({ content: WHOLE }, "content_filter")],
    ["tool-call", "called a tool", replies({ content: WHOLE, tool_calls: [{}] }, "tool_calls")],
    ["rejected", "not in the form", replies({ content: COMPLAINT })],
  ])("loses one batch to %s, says why and reads it later (%#)", async (outcome, problem, behaviour) => {
    const { memory, mock, root, textIn } = await setUp(behaviour);
    expect(await memory.learn()).toMatchObject({ batches: 0, left: { sessions: 1 }, problem: expect.stringContaining(problem) });
    expect(loggedCalls(root)).toMatchObject([{ outcome, tokens: 1000 }]);
    expect(textIn("memory")).not.toMatch(/quokka|that limit/i);
    mock.behaviour = says(ANSWER);
    expect(await memory.learn()).toMatchObject({ added: 1, left: { sessions: 0 } });
  });

  it.each<[string, Behaviour]>([
    ["429", answers(429, JSON.stringify({ error: { message: COMPLAINT } }), { "retry-after": "600" })],
    ["an error page", answers(200, `<html>${COMPLAINT}</html>`)],
    ["never", staysSilent],
  ])("backs off, and still digests, when it answers %s", async (_, behaviour) => {
    if (behaviour === staysSilent) vi.stubEnv("MEMORY_LLM_TIMEOUT_SECONDS", "0.5");
    const { memory, mock, root, remove, textIn } = await setUp(behaviour);
    await memory.digest();
    expect((await memory.digest()).warnings).toMatchObject([{ message: expect.stringContaining("The next try is after") }]);
    expect(loggedCalls(root)).toHaveLength(1);
    expect(textIn("memory")).not.toMatch(/quokka/i);
    vi.unstubAllEnvs();
    mock.behaviour = says(ANSWER);
    remove("memory/.meta/local/chat-state.json");
    await memory.digest();
    expect(await lessonTexts(memory)).toContain(LESSON);
  });

  it.each<[string, Behaviour]>([
    ["refuses", answers(400, "This model's maximum context length is 4096 tokens")],
    ["silently shortens", says({ add: [] }, { prompt_tokens: 2048, completion_tokens: 5 })],
  ])("reads everything in smaller batches where a small context %s a long one", async (_, tooLong) => {
    const { memory, mock } = await setUp((response, request) => {
      const tokens = JSON.stringify(request.body.messages).length / 4 + Number(request.body.max_tokens);
      (tokens > 4096 ? tooLong : says(ANSWER))(response, request);
    }, poolSession("shop", ...LONG_TALK));
    const run = await memory.learn();
    expect([run.problem, run.left.sessions]).toEqual([undefined, 0]);
    expect(await lessonTexts(memory)).toContain(LESSON);
    expect(mock.requests.length).toBeLessThan(16);
  });

  it("says so when not even the smallest batch fits", async () => {
    const { memory, outcomes } = await setUp(answers(400, "exceeds the context size"));
    expect((await memory.learn()).problem).toContain("even for the smallest batch");
    expect(outcomes()).toEqual(Array(5).fill("too-long"));
  });

  it("sends less after a reply that was cut off", async () => {
    const { memory, mock } = await setUp(replies({ content: "{" }, "length"), poolSession("shop", ...LONG_TALK));
    await memory.learn();
    await memory.learn();
    expect(mock.requests[1].text.length).toBeLessThan(mock.requests[0].text.length * 0.8);
  });

  it("works while recording is paused", async () => {
    const { memory } = await setUp(says(ANSWER));
    await memory.setRecording("pause");
    expect(await memory.learn()).toMatchObject({ added: 1 });
  });

  it("sends and logs no key that has colour codes inside it", async () => {
    const { github } = vendorTokens();
    const { memory, mock, textIn } = await setUp(says(ANSWER), poolSession("shop", `The registry refused ${github.slice(0, 12)}\x1b[1;31m${github.slice(12)}\x1b[0m`));
    await memory.digest();
    expect(mock.requests[0].text).toContain("registry refused [redacted:token]");
    for (const part of [github.slice(0, 12), github.slice(12)]) expect(mock.requests[0].text + textIn("memory")).not.toContain(part);
  });

  it("keeps records, calls and tokens bounded when a 1 MB file is saved 500 times", async () => {
    const { memory, root, mock, files, textIn } = await setUp(says(ANSWER), []);
    const body = "export const row = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];\n".repeat(20_000);
    const version = (at: number): string => `const maxConnections = ${at};\n${body}`;
    for (let at = 0; at < 500; at++) {
      await memory.observe([{ type: "edit_file", session: "long", path: "src/pool.ts", before: version(at), after: version(at + 1) }]);
      if (at % 50 === 0) await memory.digest();
    }
    await memory.observe(poolSession("long"));
    await memory.digest();
    expect(files("memory/raw/user")).toHaveLength(1);
    expect(textIn("memory/raw").length).toBeLessThan(200_000);
    expect(mock.requests).toHaveLength(1);
    expect(loggedCalls(root)[0].tokens).toBeLessThan(12_000);
  });
});

describe("learning through the editor's model", () => {
  async function withEditor(ask: (request: ChatRequest, seconds: number) => Promise<object>, talk = LONG_TALK, settings = {}) {
    const place = workspace();
    const memory = await place.open({ settings: { "llm.provider": "vscode", ...settings }, chat: { ask } });
    await memory.setRecording("agree");
    await memory.observe(poolSession("shop", ...talk));
    return { ...place, memory };
  }

  it("gives a batch minutes, and fits it to the model", async () => {
    const ask = vi.fn(async ({ input }: ChatRequest, _seconds: number) => (input.length > 22_000 ? { text: "", fault: "too-long" } : { text: WHOLE }));
    const { memory, root } = await withEditor(ask);
    expect(await memory.learn()).toMatchObject({ added: 1, batches: 3, left: { sessions: 0 } });
    expect(ask.mock.calls[0][1]).toBe(600);
    expect(loggedCalls(root)[0]).toMatchObject({ outcome: "too-long", tokens: 0 });
  });

  it("sends a small batch where the day's tokens do not cover a whole one", async () => {
    const talk = Array.from({ length: 100 }, (_, at) => `Round ${at}. ${LONG_TALK[0]}`);
    const { memory } = await withEditor(async () => ({ text: WHOLE }), talk, { "llm.dailyTokenLimit": 25_000 });
    expect(await memory.learn()).toMatchObject({ added: 1, batches: 1, problem: expect.stringContaining("dailyTokenLimit") });
  });

  it("can be cancelled, and the next run reads what was left", async () => {
    const ask = vi.fn(async (): Promise<object> => ({ text: WHOLE })).mockImplementationOnce(() => new Promise(() => {}));
    const { memory } = await withEditor(ask);
    const ended = memory.learn().catch((error: unknown) => error);
    await expect.poll(() => ask.mock.calls.length, { timeout: 20_000 }).toBe(1);
    await memory.cancelLearning();
    expect(await ended).toMatchObject({ code: "cancelled" });
    expect(await memory.learn()).toMatchObject({ added: 1, left: { sessions: 0 } });
  });

  it("does not keep the memory from closing", async () => {
    const ask = vi.fn(() => new Promise<object>(() => {}));
    const { memory, root } = await withEditor(ask);
    const ended = memory.digest().catch((error: unknown) => error);
    await expect.poll(() => ask.mock.calls.length, { timeout: 20_000 }).toBe(1);
    await memory.close();
    expect(loggedCalls(root)).toMatchObject([{ outcome: "cancelled" }]);
    expect(await ended).toMatchObject({ code: "cancelled" });
  });
});
