import { isAgentProvider, type AgentProvider, type ChatHost, type ChatSetup, type Provider } from "../../../api/chat-model";
import type { Settings } from "../../../api/settings";
import { causeOf } from "../../../platform/errors";
import { ChatFailure } from "./chat-failure";
import type { OpenAiEndpoint } from "./openai-endpoint";

export function chooseProvider(settings: Settings, host: ChatSetup | undefined): Provider {
  const name = settings["llm.provider"];
  if (isAgentProvider(name)) return agentProvider(name, settings["llm.model"], host);
  return name === "vscode" ? editorProvider(host) : endpointProvider(settings, host);
}

function agentProvider(name: AgentProvider, model: string, host: ChatSetup | undefined): Provider {
  const agent = host?.agent?.(name, model) ?? { problem: `memory.llm.provider is ${name}, which this program cannot run.` };
  if (agent.problem !== undefined) return agent;
  return {
    ...agent,
    send: (...call) =>
      agent.send(...call).catch((error: unknown) => {
        throw new ChatFailure("agent-failed", causeOf(error));
      }),
  };
}

function editorProvider(host: ChatHost | undefined): Provider {
  const ask = host?.ask?.bind(host);
  if (!ask) return { problem: "memory.llm.provider is vscode, and the editor's model can only be used in the editor." };
  return {
    send: (request, _signal, seconds) =>
      ask(request, seconds).catch((error: unknown) => {
        throw new ChatFailure("refused", `The editor's model did not answer (${causeOf(error).slice(0, 200)})`);
      }),
  };
}

function endpointProvider(settings: Settings, host: ChatHost | undefined): Provider {
  const missing = (["llm.baseUrl", "llm.model"] as const).filter((key) => settings[key] === "");
  if (missing.length > 0) return { problem: `Set ${missing.map((key) => `memory.${key}`).join(" and ")} in user settings.` };
  const url = URL.canParse(settings["llm.baseUrl"]) ? new URL(settings["llm.baseUrl"]) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) return { problem: "memory.llm.baseUrl must start with http:// or https://." };
  if (url.username || url.password) return { problem: "memory.llm.baseUrl must hold no password. Put the key in MEMORY_LLM_API_KEY." };
  url.pathname = `${url.pathname.replace(/(\/chat\/completions)?\/*$/, "")}/chat/completions`;

  let endpoint: OpenAiEndpoint | undefined;
  return {
    async send(request, signal) {
      endpoint ??= new (await import("./openai-endpoint")).OpenAiEndpoint(url, settings["llm.model"]);
      const key = (await host?.apiKey?.()) || process.env.MEMORY_LLM_API_KEY;
      return endpoint.send(request, key?.trim(), signal);
    },
  };
}
