import { expect, test } from "vitest";
import { ReplyStream } from "../../src/engine/models/chat/reply-stream";
import { workspace } from "../support/workspace";
import { answers, loggedCalls, neverStops, says, startMockChat, streams, type Behaviour } from "./mock-chat";

const USED = { prompt_tokens: 70, completion_tokens: 3 };
const START = 'data: {"choices":[{"delta":{"content":"A 皮划艇"}}]}\n\n';

async function answerWith(behaviour: Behaviour) {
  const [place, mock] = [workspace(), await startMockChat(behaviour)];
  const memory = await place.open({ settings: { "llm.provider": "openai-compatible", "llm.baseUrl": mock.baseUrl, "llm.model": "small" } });
  const ask = () => memory.answer({ question: "What was bought?", context: "I bought a kayak." });
  return { answer: await ask(), ask, mock, calls: loggedCalls(place.root) };
}

test("streams the answer, and books the server's count", async () => {
  const { answer, mock, calls } = await answerWith(streams("<think>Hm, a boat.</think> A kayak", USED));
  expect(answer).toEqual({ text: "A kayak", promptTokens: 70, completionTokens: 3, estimated: false, firstTokenMs: expect.any(Number) });
  expect(mock.requests[0].body).toMatchObject({ stream: true, stream_options: { include_usage: true } });
  expect(mock.requests[0].body).not.toHaveProperty("response_format");
  expect(calls).toMatchObject([{ purpose: "answer", tokens: 73, outcome: "ok" }]);
});

test("reads events however they are cut", () => {
  const stream = new ReplyStream();
  for (const character of `: ping\r\n\r\n${START}data:{"choices":[{"delta":{},"finish_reason":"stop"}]}`) stream.add(character);
  expect(stream.finish()?.text).toBe("A 皮划艇");
});

test("finds out once that a server cannot stream, and claims no time to the first token", async () => {
  const { answer, ask, mock } = await answerWith((response, seen) => (seen.body.stream ? answers(400) : says("A kayak"))(response, seen));
  expect(answer).toMatchObject({ text: "A kayak", estimated: true, firstTokenMs: undefined });
  await ask();
  expect(mock.requests.map(({ body }) => body.stream)).toEqual([true, true, false, false]);
});

test.each<[string, Behaviour, string]>([
  ["a stream that breaks off", answers(200, START), "broke off"],
  ["an error in the stream", answers(200, `${START}data: {"error":{"message":"No credit"}}\n\ndata: [DONE]\n\n`), "broke off"],
  ["an endless stream", neverStops, "larger than"],
  ["silence", streams(" "), "empty"],
  ["unfinished thinking", streams("<think>Let me see"), "empty"],
])("takes %s for no answer", async (_, behaviour, problem) => {
  expect((await answerWith(behaviour)).answer).toEqual({ problem: expect.stringContaining(problem) });
});
