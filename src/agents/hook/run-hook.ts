import { appendFileSync, mkdirSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { parseArgs } from "node:util";
import { decodeText } from "../../engine/core/decode-text";
import { causeOf } from "../../engine/core/errors";
import { formatBytes, LIMITS } from "../../engine/core/limits";
import { hookLogFile } from "../../engine/core/user-paths";
import { fieldsOf, textAt } from "../fields";
import { hostNamed } from "../hosts";
import { handleHook } from "./handle-hook";
import { readPayload, type Happening } from "./payload";
import { replyTo } from "./reply";
import { tuneForShortRun } from "./v8-flags";

/** Under the time limit that setup gives the hosts, which would otherwise show an error. */
const DEADLINE_MS = 8000;
const LARGEST_LOG = 256 * 1024;
const SHORT_INPUT = 100_000;
const TEXT = { type: "string" } as const;

/** Whatever goes wrong, the agent sees exit code 0, and valid JSON or nothing. */
export async function runHook(args: string[], runtimeDir: string): Promise<never> {
  let happening: Happening | undefined;
  const leave = (context?: string): Promise<never> => {
    const reply = happening && replyTo(happening, context);
    return reply ? new Promise(() => process.stdout.write(`${JSON.stringify(reply)}\n`, () => process.exit(0))) : process.exit(0);
  };
  const giveUp = (error: unknown): Promise<never> => {
    log(`${happening ? `${happening.host} ${happening.name}: ` : ""}${causeOf(error)}`);
    return leave();
  };
  process.on("uncaughtException", (error) => void giveUp(error));
  // An exit gives up the capture lock, where a plain death would keep the next hooks waiting.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(0));
  setTimeout(() => void giveUp("It took too long, and was given up."), DEADLINE_MS);
  try {
    const { values, positionals } = parseArgs({ args, strict: false, options: { workspace: TEXT, now: TEXT, model: TEXT, profile: TEXT } });
    const host = hostNamed(positionals.find((word) => word !== "hook") ?? "");
    const input = await standardInput();
    if (input.length < SHORT_INPUT) tuneForShortRun();
    const payload = fieldsOf(input);
    if (Object.keys(payload).length === 0) throw new Error("Standard input is not a JSON object.");
    happening = readPayload(host, payload);
    const context = await handleHook(happening, {
      runtimeDir,
      workspace: textAt(values, "workspace"),
      now: textAt(values, "now"),
      hasForgotten: payload.source === "compact" || payload.source === "clear",
      isStamped: "timestamp" in payload || "generation_id" in payload,
    });
    return await leave(context);
  } catch (error) {
    return giveUp(error);
  }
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

function log(message: string): void {
  const line = message.replace(/[\s\p{Cc}]+/gu, " ").slice(0, 300);
  try {
    process.stderr.write(`memory: ${line}\n`);
    const file = hookLogFile();
    mkdirSync(dirname(file), { recursive: true });
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > LARGEST_LOG) rmSync(file);
    appendFileSync(file, `${new Date().toISOString()} ${line}\n`);
  } catch {
    // There is nowhere left to say it.
  }
}
