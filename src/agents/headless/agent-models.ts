import { fork } from "node:child_process";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import type { AgentProvider, ChatReply, ChatSetup } from "../../api/chat-model";
import { fieldsOf } from "../fields";
import { findProgram, foldersOnPath } from "../find-program";
import { claudeCodeHeadless } from "../hosts/claude-code-headless";
import { codexHeadless } from "../hosts/codex-headless";
import { copilotHeadless } from "../hosts/copilot-headless";
import type { HeadlessHost, HeadlessReply } from "../hosts/headless";
import { killTree } from "./kill-tree";
import { OWN_RUN_ENV } from "./own-run";
import type { Job } from "./watchdog";

export const HEADLESS_HOSTS: Record<AgentProvider, HeadlessHost> = {
  "claude-code": claudeCodeHeadless,
  codex: codexHeadless,
  copilot: copilotHeadless,
};

/** Copilot prints a line of JSON for every few characters of a reply. */
const MOST_OUTPUT_BYTES = 32 * 1024 * 1024;
/** The caller's clock ends a run, and says why. The watchdog's is for a caller that hangs. */
const SPARE_SECONDS = 1;
const LAST_OUTPUT_MS = 2000;

/** What a front end lends the engine, for it to use the person's own agent as its chat model. */
export function agentModels({ workspace, runtimeDir }: { workspace: string; runtimeDir: string }): NonNullable<ChatSetup["agent"]> {
  return (name, model) => {
    const host = HEADLESS_HOSTS[name];
    const program = findProgram(host.program, workspace);
    if (!program) return { problem: `memory.llm.provider is ${name}, but \`${host.program}\` is not on PATH outside this workspace.` };
    return {
      ownTokens: host.ownTokens,
      async send({ instructions, input }, signal, seconds) {
        const { args, env, leftovers = [] } = host.launch(model);
        const inherited = Object.entries(process.env).filter(([key]) => !/^(PATH|ELECTRON_RUN_AS_NODE)$/i.test(key));
        const job: Job = {
          ...{ program, args, leftovers, input: `${instructions}\n\n${input}\n`, seconds: seconds + SPARE_SECONDS },
          env: { ...Object.fromEntries(inherited), PATH: foldersOnPath(workspace).join(delimiter), ...env, ...OWN_RUN_ENV },
        };
        return await runOnce(host, job, runtimeDir, signal);
      },
    };
  };
}

/** Its messages never quote the program, which may repeat the prompt or a key. */
function runOnce(host: HeadlessHost, job: Job, runtimeDir: string, signal: AbortSignal): Promise<ChatReply> {
  signal.throwIfAborted();
  const watchdog = fork(join(runtimeDir, "watchdog.cjs"), {
    cwd: runtimeDir,
    execArgv: [],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
    // What kills our group must not take it too.
    detached: true,
    stdio: ["ignore", "pipe", "pipe", "ipc"],
  });
  const stop = (): void => void (watchdog.connected && watchdog.disconnect());
  const reply: HeadlessReply = { text: "" };
  const outputs = [watchdog.stdout, watchdog.stderr].filter((stream) => stream !== null);
  let [bytes, programPid] = [0, 0];
  signal.addEventListener("abort", stop, { once: true });
  watchdog.on("message", (pid: number) => (programPid = pid)).send(job, () => {});
  const drained = outputs.map((output) => {
    output.on("data", (chunk: Buffer) => {
      if ((bytes += chunk.length) <= MOST_OUTPUT_BYTES) return;
      reply.fault ??= "cut-off";
      stop();
    });
    createInterface(output).on("line", (line) => {
      if (reply.fault) return;
      if (output === watchdog.stdout) host.read(fieldsOf(line), reply);
      else if (host.loggedToolCall?.test(line)) reply.fault = "tool-call";
      if (reply.fault) stop();
    });
    return new Promise((resolve) => output.on("close", resolve));
  });
  return new Promise((resolve, reject) => {
    watchdog.on("error", reject).on("exit", (code, killedBy) => {
      signal.removeEventListener("abort", stop);
      if (killedBy && programPid) killTree(programPid);
      // A process that got away may hold the pipes open.
      const giveUp = setTimeout(() => outputs.forEach((output) => output.destroy()), LAST_OUTPUT_MS);
      void Promise.all(drained).then(() => {
        clearTimeout(giveUp);
        const { ended, ...answer } = reply;
        if (answer.fault || (ended === "well" && code === 0)) return resolve(answer);
        const advice = `run \`${host.program}\` to see that it is up to date, signed in and within its limits, and check memory.llm.model`;
        reject(new Error(`${host.program} ended with ${killedBy ?? `exit code ${code}`} and no answer; ${advice}`));
      });
    });
  });
}
