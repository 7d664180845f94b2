import type { ChatReply, ChatRequest } from "../../../api/chat-model";
import { parseJson } from "../../../platform/json";
import { maskOf } from "../../redaction/masks";
import { ChatFailure } from "./chat-failure";
import { replyFaultIn, textIn, tokenUsageOf, type Completion } from "./completion";
import { mostChatTokensIn } from "./estimate-tokens";
import { postJson, type HttpAnswer } from "./post-json";
import { ReplyStream } from "./reply-stream";

type Parameter = "response_format" | "temperature" | "max_tokens" | "stream_options" | "stream";

const BAD_REQUEST = [400, 422, 501];
const TOO_LONG = /context[ _](length|size|window)|too (long|many tokens)|max_\w*tokens\W+is too large/i;
/** Local servers are given keys like `ollama`, which are also ordinary words. */
const SHORTEST_REAL_KEY = 12;

const SMALLEST_CONTEXT = 2000;

/** Ollama drops what does not fit and answers anyway. Its count is then far below ours, or fills a context, whose size is a power of two. */
function wasShortened({ instructions, input }: ChatRequest, counted: number = 0): boolean {
  const estimate = mostChatTokensIn(instructions + input);
  const fillsContext = Math.abs(counted - 2 ** Math.round(Math.log2(counted))) <= 4;
  return counted >= SMALLEST_CONTEXT && counted < (fillsContext ? estimate : estimate / 3);
}

/** The Chat Completions protocol, and what this server has been seen to lack of it. */
export class OpenAiEndpoint {
  private readonly lacks = new Set<Parameter>();

  constructor(
    private readonly url: URL,
    private readonly model: string,
  ) {}

  async send(request: ChatRequest, key: string | undefined, signal: AbortSignal): Promise<ChatReply> {
    // This is the one secret that we know by value, whatever its shape.
    const input = key && key.length >= SHORTEST_REAL_KEY ? request.input.replaceAll(key, maskOf("token")) : request.input;
    const stream = request.schema ? undefined : new ReplyStream();
    const answer = await postJson(this.url, this.payload({ ...request, input }), key, signal, (text) => stream?.add(text));
    if (answer.status >= 300) throw this.failureOf(answer, request);
    // A server may send a whole completion though it was asked for a stream.
    const streamed = stream?.finish();
    if (streamed) return streamed;
    const completion = parseJson(answer.body) as Completion | null | undefined;
    const { message, finish_reason: finishReason } = completion?.choices?.[0] ?? {};
    if (!message) throw new ChatFailure("nonsense", `${this.url.host} did not answer with a chat completion; check memory.llm.baseUrl`);
    const tokens = tokenUsageOf(completion?.usage);
    const text = textIn(message);
    const fault = wasShortened(request, tokens.promptTokens) ? "too-long" : replyFaultIn(message, finishReason, text);
    return { text, ...tokens, fault };
  }

  private payload({ instructions, input, schema, maxTokens }: ChatRequest): object {
    const stream = !schema && !this.lacks.has("stream");
    return {
      model: this.model,
      messages: [
        { role: "system", content: instructions },
        { role: "user", content: input },
      ],
      stream,
      ...(stream && !this.lacks.has("stream_options") && { stream_options: { include_usage: true } }),
      [this.lacks.has("max_tokens") ? "max_completion_tokens" : "max_tokens"]: maxTokens,
      ...(!this.lacks.has("temperature") && { temperature: 0 }),
      ...(schema &&
        !this.lacks.has("response_format") && {
          response_format: { type: "json_schema", json_schema: { name: "reply", strict: true, schema } },
        }),
    };
  }

  private failureOf({ status, body, retryAfter }: HttpAnswer, request: ChatRequest): ChatFailure {
    const said = `${this.url.host} answered HTTP ${status}`;
    if (status === 429) return new ChatFailure("rate-limited", said, retryAfter);
    if (status < 400) return new ChatFailure("refused", `${said}, a redirect; set memory.llm.baseUrl to the final address`);
    if (status === 401 || status === 403) return new ChatFailure("refused", `${said}; check the API key`);
    if (status === 413 || (BAD_REQUEST.includes(status) && TOO_LONG.test(body)))
      return new ChatFailure("too-long", `${said}; the model's context is too small`);
    const lacking = this.blamedParameter(status, body, request);
    if (lacking) {
      this.lacks.add(lacking);
      return new ChatFailure("unsupported", said);
    }
    // Leaving parameters out did not help, so they were not at fault.
    if (BAD_REQUEST.includes(status)) this.lacks.clear();
    return status >= 500
      ? new ChatFailure("server-error", said, retryAfter)
      : new ChatFailure("refused", `${said}; check memory.llm.baseUrl and memory.llm.model`);
  }

  private blamedParameter(status: number, body: string, { schema }: ChatRequest): Parameter | undefined {
    const bad = BAD_REQUEST.includes(status);
    const suspects: [Parameter, boolean][] = [
      ["max_tokens", bad && body.includes("max_completion_tokens")],
      ["temperature", bad && body.includes("temperature")],
      ["response_format", schema !== undefined && (bad || (status === 500 && /response_format|json_schema|grammar/.test(body)))],
      ["stream_options", bad && !schema],
      ["stream", bad && !schema],
    ];
    return suspects.find(([parameter, suspected]) => suspected && !this.lacks.has(parameter))?.[0];
  }
}
