import { appendFileSync, mkdirSync, realpathSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { parseArgs } from "node:util";
import { formatBytes, LIMITS } from "../../api/limits";
import { decodeText } from "../../platform/decode-text";
import { causeOf, TimedOut } from "../../platform/errors";
import { OWNER_FILE, OWNER_FOLDER } from "../../platform/owner-only";
import { hookLogFile } from "../../platform/user-paths";
import { fieldsOf, textAt } from "../fields";
import { isInOwnRun } from "../headless/own-run";
import { hostNamed } from "../hosts/all";
import { SHORTEST_TIMEOUT_S, TIMEOUT_S, type AgentHost, type HookEvent } from "../hosts/host";
import { lacksMoments, userLauncher } from "./command-line";
import { handleHook, workspacesNear, type HookProgress } from "./handle-hook";
import { readPayload } from "./payload";
import { ProblemLog, problemText, whyUnagreed, type HookProblem } from "./problems";

/** Under the time limit that setup gives the hosts, which would otherwise show an error. */
const DEADLINE_MS = (TIMEOUT_S - 2) * 1000;
/** No host's time limit is shorter, so an earlier signal is the person interrupting. */
const SHORTEST_LIMIT_S = SHORTEST_TIMEOUT_S - 0.5;
const LARGEST_LOG = 256 * 1024;
const TEXT = { type: "string" } as const;

/** Whatever goes wrong, the agent sees exit code 0, and valid JSON or nothing. The person is told of it once. */
export async function runHook(args: string[], runtimeDir: string): Promise<never> {
  const { values, positionals } = parseArgs({ args, strict: false, options: { workspace: TEXT, now: TEXT, model: TEXT, profile: TEXT } });
  const progress: HookProgress = {};
  let configured: AgentHost | undefined;
  let hook: HookEvent | undefined;
  let leaving: Promise<never> | undefined;

  const notice = (problem: HookProblem | undefined, canReply = true): string => {
    const [{ recording, hasRecorded }, host] = [progress, hook?.host ?? configured];
    if (!host || !(recording || problem)) return "";
    try {
      const workspace = recording?.workspace ?? realpathSync.native(workspacesNear(hook?.folders ?? [], textAt(values, "workspace"))[0]);
      const log = new ProblemLog(workspace, host);
      const found = recording?.state === "unasked" ? whyUnagreed(workspace) : problem;
      if (found) log.note(found);
      else if (hook) log.noteSuccess(hook.name, hasRecorded ?? false);
      if (hook?.moment === "start" && recording?.state === "on") log.noteOutdated(lacksMoments(workspace, host));
      return saveAndTell(log, canReply ? hook : undefined);
    } catch {
      // The workspace is gone, and the log has the cause.
      return "";
    }
  };
  const leave = (problem?: HookProblem): Promise<never> =>
    (leaving ??= new Promise(() => {
      const message = notice(problem);
      const replies = hook?.host.reply(hook, progress.told ?? "", message) ?? [];
      const lines = replies.map((reply) => `${JSON.stringify(reply)}\n`);
      if (lines.length === 0) process.exit(0);
      process.stdout.write(lines.join(""), () => process.exit(0));
    }));
  const giveUp = (error: unknown): Promise<never> => {
    const cause = describeFailure(error);
    appendToLog(`${hook ? `${hook.host.name} ${hook.name.replace(/\W+/g, " ").slice(0, 50)}: ` : ""}${cause}`);
    return leave({ event: hook?.name, ...(error instanceof TimedOut ? { kind: "slow" } : { kind: "failed", cause }) });
  };
  process.on("uncaughtException", (error) => (leaving ? process.exit(0) : void giveUp(error)));
  // An exit gives up the capture lock, where a plain death would keep the next hooks waiting.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.on(signal, () => {
      if (signal === "SIGTERM" && process.uptime() > SHORTEST_LIMIT_S) notice({ kind: "slow", event: hook?.name }, false);
      process.exit(0);
    });
  setTimeout(() => (leaving ? process.exit(0) : void giveUp(new TimedOut("It took too long, and was given up."))), DEADLINE_MS);
  try {
    configured = hostNamed(positionals.find((word) => word !== "hook") ?? "");
    const input = await standardInput();
    if (isInOwnRun()) process.exit(0);
    const payload = fieldsOf(input);
    if (Object.keys(payload).length === 0) throw new Error("Standard input is not a JSON object.");
    hook = readPayload(configured, payload);
    const level = values.user ? "user" : userLauncher(configured) === undefined ? undefined : "project";
    const setIn = level && ({ host: configured.name, level } as const);
    const options = { runtimeDir, workspace: textAt(values, "workspace"), now: textAt(values, "now"), setIn };
    progress.told = await handleHook(hook, options, progress);
    return await (progress.trouble === undefined ? leave() : giveUp(progress.trouble));
  } catch (error) {
    return giveUp(error);
  }
}

/** Gives what the person has yet to be told, if the reply to this event can show it. */
function saveAndTell(log: ProblemLog, hook?: HookEvent): string {
  // A tool's event may be a subagent's, which the person does not see.
  const shownAt = hook?.host.relaysNotices ? ["start", "tool"] : ["start", "prompt", "stop"];
  const untold = hook && shownAt.includes(hook.moment) ? log.takeUntold() : [];
  // With nowhere to note that it was told, once a session has to do.
  if ((!log.save() && hook?.moment !== "start") || !hook || untold.length === 0) return "";
  // A cause may quote the workspace's files, so it does not pass through the model.
  const texts = untold.map(({ kind, cause }) => problemText(hook.host, { kind, cause: hook.host.relaysNotices ? undefined : cause }));
  return `Workspace Memory: ${texts.join(" ")}`;
}

/** One line, with the path that the file system refused. */
function describeFailure(error: unknown): string {
  const path = textAt(fieldsOf(error), "dest", "path");
  return `${causeOf(error).slice(0, 250)}${path ? `: ${path.slice(-500)}` : ""}`.replace(/[\s\p{Cc}]+/gu, " ");
}

async function standardInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  // The rest is still read, or the host would find its pipe broken.
  process.stdin.on("data", (chunk: Buffer) => (size += chunk.length) <= LIMITS.eventBytes && chunks.push(chunk));
  await new Promise((resolve) => process.stdin.on("end", resolve));
  if (size > LIMITS.eventBytes) throw new Error(`The event is over the limit of ${formatBytes(LIMITS.eventBytes)}.`);
  return decodeText(Buffer.concat(chunks));
}

function appendToLog(line: string): void {
  try {
    process.stderr.write(`memory: ${line}\n`);
    const file = hookLogFile();
    mkdirSync(dirname(file), OWNER_FOLDER);
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > LARGEST_LOG) rmSync(file);
    appendFileSync(file, `${new Date().toISOString()} ${line}\n`, OWNER_FILE);
  } catch {
    // There is nowhere left to say it.
  }
}
