import * as vscode from "vscode";
import type { ChatHost, ChatReply, ChatRequest } from "../../api/chat-model";
import { effectiveSettings } from "../roots/editor-settings";

const KEY = "llm.apiKey";
const OPTIONS = { justification: "To learn lasting lessons from masked records of your work." };
/** Far above any reply that the engine asks for. It stops a model that will not stop. */
const CHARACTERS_PER_TOKEN = 16;

/** Lends the engine the editor's model and the endpoint's key. */
export class ChatAccess implements ChatHost {
  constructor(private readonly context: Pick<vscode.ExtensionContext, "secrets" | "languageModelAccessInformation">) {}

  async apiKey(): Promise<string | undefined> {
    return this.context.secrets.get(KEY);
  }

  /** An empty key removes the one that is stored. */
  async setApiKey(key: string): Promise<void> {
    await (key ? this.context.secrets.store(KEY, key) : this.context.secrets.delete(KEY));
  }

  async ask({ instructions, input, maxTokens }: ChatRequest, seconds: number): Promise<ChatReply> {
    const model = await chosenModel();
    // Sending anyway would raise the editor's consent dialog out of nowhere.
    if (!this.context.languageModelAccessInformation.canSendRequest(model)) throw new Error("run “Memory: Digest Now” to allow its use");
    const promptTokens = await model.countTokens(`${instructions}\n${input}`);
    if (promptTokens > model.maxInputTokens) return { text: "", fault: "too-long" };
    const text = await send(model, [instructions, input], maxTokens, seconds);
    return { text, model: model.id, promptTokens, ...(text.length > maxTokens * CHARACTERS_PER_TOKEN && { fault: "cut-off" }) };
  }

  /** Only for a user's action. The editor asks for consent at the first request, so this makes one that holds nothing of the workspace. */
  async requestConsent(): Promise<void> {
    const model = await chosenModel();
    if (!this.context.languageModelAccessInformation.canSendRequest(model)) await send(model, ["Reply with OK."], 1);
  }
}

async function chosenModel(): Promise<vscode.LanguageModelChat> {
  const wanted = effectiveSettings()["llm.model"];
  const models = await vscode.lm.selectChatModels();
  const model = wanted ? (models.find(({ id }) => id === wanted) ?? models.find(({ family }) => family === wanted)) : models[0];
  if (model) return model;
  throw new Error(
    models.length === 0 ? "the editor has no chat model" : `memory.llm.model must be one of ${models.map(({ id }) => id).join(", ")}`,
  );
}

async function send(model: vscode.LanguageModelChat, texts: string[], maxTokens: number, seconds?: number): Promise<string> {
  const cancellation = new vscode.CancellationTokenSource();
  const timer = seconds === undefined ? undefined : setTimeout(() => cancellation.cancel(), seconds * 1000);
  try {
    const response = await model.sendRequest(
      texts.map((text) => vscode.LanguageModelChatMessage.User(text)),
      OPTIONS,
      cancellation.token,
    );
    let reply = "";
    for await (const part of response.text) if ((reply += part).length > maxTokens * CHARACTERS_PER_TOKEN) break;
    return reply;
  } finally {
    clearTimeout(timer);
    cancellation.cancel();
    cancellation.dispose();
  }
}
