import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { FixLeads, FixResult } from "../../api/archive";
import type { PreparedNote } from "../../api/delivery";
import type { EngineCalls } from "../../engine/recording";
import { TimedOut } from "../../platform/errors";

/** An agent waits for a fix, so a memory that is slow to open is given up on. */
const TIMEOUT_MS = 6000;
const ANSWER_FLAGS = ["--json", "--model=none"];

/** What needs the index runs as the command line, in a process that can be stopped. A hook that only records loads none of it. */
export class EngineRuns implements EngineCalls {
  constructor(
    private readonly runtimeDir: string,
    /** They name the workspace. */
    private readonly flags: string[],
  ) {}

  /** It is left to finish, so that the next hook has the notes even if this one cannot wait. */
  async prepareNotes({ digest }: { digest: boolean }): Promise<PreparedNote[]> {
    const args = [...this.command(["prepare-notes", ...(digest ? ["--digest"] : [])]), ...ANSWER_FLAGS];
    const child = spawn(process.execPath, args, { ...this.apart, stdio: ["ignore", "pipe", "pipe"] });
    const [answer, complaint] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    if (child.exitCode !== 0) throw new Error(`prepare-notes: ${complaint.trim()}`);
    return JSON.parse(answer) as PreparedNote[];
  }

  async fix(error: string, session?: string, found?: FixLeads): Promise<FixResult> {
    const args = [...this.command(["look-up-fix"]), ...ANSWER_FLAGS];
    const options = { timeout: TIMEOUT_MS, killSignal: "SIGKILL", windowsHide: true } as const;
    const answer = await new Promise<string>((resolve, reject) => {
      const child = execFile(process.execPath, args, options, (failure, stdout, stderr) => {
        if (!failure) resolve(stdout);
        else reject(failure.killed ? new TimedOut("look-up-fix: no answer in time") : new Error(`look-up-fix: ${stderr.trim()}`));
      });
      child.stdin?.on("error", () => {}).end(JSON.stringify({ error, session: session || undefined, found }));
    });
    return JSON.parse(answer) as FixResult;
  }

  /** It goes on after the hook. */
  startDigest(): void {
    spawn(process.execPath, this.command(["digest"]), { ...this.apart, stdio: "ignore" }).unref();
  }

  /** For a process that outlives the hook, and must hold none of the agent's folders open. */
  private get apart(): { detached: true; windowsHide: true; cwd: string } {
    return { detached: true, windowsHide: true, cwd: this.runtimeDir };
  }

  private command(args: string[]): string[] {
    return [join(this.runtimeDir, "cli.js"), ...args, ...this.flags];
  }
}
