import type { ChatHost } from "../../src/api/chat-model";
import type { RawSettings } from "../../src/api/settings";
import { resolveSettings } from "../../src/api/settings-layers";
import { createChatModel, type ChatModel } from "../../src/engine/models/chat/chat-model";
import type { ChatQuestion } from "../../src/engine/models/chat/make-call";
import { createRedactor } from "../../src/engine/redaction/redactor";
import { Layout } from "../../src/engine/store/layout";

export const redact = createRedactor({ allow: [], deny: [] });

export function openChat(root: string, values: RawSettings, { host, now = () => new Date() }: { host?: ChatHost; now?: () => Date } = {}): ChatModel {
  const { settings } = resolveSettings([{ source: "test", values: { "llm.provider": "openai-compatible", "llm.model": "small", ...values }, trusted: true }]);
  return createChatModel({ settings, layout: new Layout(root, "memory"), host, redact, now }) as ChatModel;
}

export const GOOD = { colour: "ultramarine" };

export function question(input: string = "The door is painted.", signal?: AbortSignal): ChatQuestion<typeof GOOD> {
  return {
    purpose: "paint",
    request: { instructions: "Name the colour.", input, schema: { type: "object" }, maxTokens: 100 },
    validate: (reply) => ((reply as typeof GOOD | null)?.colour === GOOD.colour ? GOOD : undefined),
    signal,
  };
}
