import { HOOK_CONTEXT } from "../messages";
import { SERVER_NAME } from "./host";

/** OpenCode's hooks are a module that it loads. This one passes them to the launcher in the usual form, and leaves it to say what they mean. */
export function opencodePlugin(line: string, launcher: string, timeoutMs: number, quietTools: RegExp): string {
  return String.raw`import { spawn } from "node:child_process";

const HOOK = ${JSON.stringify(line)};
const LAUNCHER = ${JSON.stringify(launcher)};
const SHELL = process.platform === "win32" ? [process.env.SystemRoot + "/System32/WindowsPowerShell/v1.0/powershell.exe", "-NoProfile", "-Command"] : ["/bin/sh", "-c"];
// It may be installed both for the project and for the user.
const served = (globalThis[Symbol.for("workspace-memory")] ??= new WeakSet());

function run(payload) {
  return new Promise((resolve) => {
    const child = spawn(SHELL[0], [...SHELL.slice(1), HOOK], { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
    const chunks = [];
    child.stdout.on("data", (chunk) => chunks.push(chunk));
    child.on("error", () => resolve(""));
    child.on("close", () => resolve(Buffer.concat(chunks).toString()));
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify(payload));
  });
}

// Whatever happens, the agent goes on.
const harmless = (hook) => (...given) =>
  new Promise((resolve) => {
    const timer = setTimeout(resolve, ${timeoutMs});
    hook(...given).catch(() => {}).finally(() => resolve(clearTimeout(timer)));
  });

export const WorkspaceMemory = async ({ client, directory }) => {
  if (served.has(client)) return {};
  served.add(client);
  const [roots, firstPrompts, replies, undone] = [new Map(), new Map(), new Map(), new Map()];
  // OpenCode does not wait for what follows an event, so we keep the order.
  let pending = Promise.resolve();
  const later = (work) => void (pending = pending.then(harmless(work)));

  async function rootOf(id) {
    if (!roots.has(id)) {
      const { parentID } = (await client.session.get({ path: { id } })).data;
      roots.set(id, parentID ? await rootOf(parentID) : id);
    }
    return roots.get(id);
  }

  async function ask(hook_event_name, id, fields) {
    const session_id = await rootOf(id);
    const printed = await run({ hook_event_name, session_id, agent_id: session_id === id ? undefined : id, cwd: directory, ...fields });
    const { systemMessage: message, hookSpecificOutput: output } = JSON.parse(printed || "{}");
    if (message) client.tui.showToast({ body: { message, variant: "warning", duration: 20000 } }).catch(() => {});
    return output?.additionalContext ? "${HOOK_CONTEXT.open}" + output.additionalContext + "${HOOK_CONTEXT.close}" : "";
  }

  const messagesOf = async (id) => (await client.session.messages({ path: { id } })).data;

  // What was undone can be redone, until a prompt deletes it.
  async function takenBack(id) {
    const messages = undone.get(id);
    undone.delete(id);
    return messages && !(await messagesOf(id)).some(({ info }) => info.id === messages[0].info.id) ? messages : undefined;
  }

  const hooks = {
    async config(config) {
      (config.mcp ??= {})["${SERVER_NAME}"] ??= { type: "local", command: [LAUNCHER, "mcp"] };
    },
    async "command.execute.before"({ command, arguments: words }, { parts }) {
      for (const part of parts) if (part.type === "text") part.metadata = { ...part.metadata, typed: "/" + command + " " + words };
    },
    async "chat.message"({ sessionID, model }, { message, parts }) {
      await pending;
      const [isMain, gone] = [(await rootOf(sessionID)) === sessionID, await takenBack(sessionID)];
      const add = (text, mark) => text && parts.push({ id: parts[0].id + mark, sessionID, messageID: message.id, type: "text", text, synthetic: true });
      if (!firstPrompts.has(sessionID) || gone?.some(({ info }) => info.id === firstPrompts.get(sessionID))) {
        firstPrompts.set(sessionID, message.id);
        add(await ask(isMain ? "SessionStart" : "SubagentStart", sessionID), "a");
      }
      if (isMain) add(await ask("UserPromptSubmit", sessionID, { parts: parts.filter(({ type }) => type === "text"), undone: gone, model: model?.modelID }), "b");
    },
    async "tool.execute.after"({ tool, sessionID, callID, args }, result) {
      if (tool !== "read" && ${String(quietTools)}.test(tool)) return;
      await pending;
      const told = tool === "read" ? {} : { tool_response: result.output ?? result.content, metadata: result.metadata };
      const text = await ask("PostToolUse", sessionID, { tool_name: tool, tool_use_id: callID, tool_input: args, ...told });
      if (text && typeof result.output === "string") result.output += "\n\n" + text;
      else if (text) result.content.push({ type: "text", text });
    },
    async event({ event: { type, properties: { part, info, sessionID } } }) {
      if (type === "message.part.updated" && part.type === "text" && part.time?.end && !part.synthetic) replies.set(part.messageID, part.text);
      if (type === "message.updated" && info.time.completed) {
        const text = replies.get(info.id);
        if (replies.delete(info.id) && info.finish !== "tool-calls" && !info.error)
          later(() => ask(info.summary ? "Summary" : "Stop", info.sessionID, { last_assistant_message: text, model: info.modelID }));
      }
      if (type === "session.compacted") later(() => ask("Compacted", sessionID));
      if (type === "session.updated" && info.revert && !info.revert.partID)
        later(async () => {
          const prompts = (await messagesOf(info.id)).filter((each) => each.info.role === "user");
          const at = prompts.findIndex((each) => each.info.id === info.revert.messageID);
          if (at >= 0) undone.set(info.id, prompts.slice(at).map(({ info, parts }) => ({ info: { id: info.id, time: info.time }, parts: parts.filter(({ type }) => type === "text") })));
        });
    },
    dispose: () => pending,
  };
  return Object.fromEntries(Object.entries(hooks).map(([name, hook]) => [name, harmless(hook)]));
};
`;
}
