import { execFileSync, spawn } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";

/** At the n-th step of writing, or after so many milliseconds. A process that is done by then survives. */
export type Death = { atWrite: number } | { afterMs: number };

export interface Outcome {
  killed: boolean;
  /** What it printed, if it ended well and complained of nothing. */
  answer?: string;
  complaint: string;
}

/** A git repository, and the built command line and hook on it. */
export class Rig {
  readonly workspace: string;
  private readonly env: NodeJS.ProcessEnv;

  constructor(folder: string) {
    this.workspace = join(folder, "project");
    this.env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, MEMORY_CONFIG_DIR: join(folder, "config"), MEMORY_EMBEDDING_MODEL: "none" };
    mkdirSync(this.workspace);
    this.git("init");
  }

  git(...args: string[]): void {
    execFileSync("git", args, { cwd: this.workspace, stdio: "pipe" });
  }

  run([command, ...args]: string[], input = "", death?: Death): Promise<Outcome> {
    const program = command === "hook" ? [resolve("dist/hook.cjs"), ...args] : [resolve("dist/cli.js"), command, ...args, "--json"];
    const child = spawn(process.execPath, ["--require", resolve("bench/crashes/die-at-write.cjs"), ...program], {
      cwd: this.workspace,
      env: { ...this.env, DIE_AT_WRITE: String(death && "atWrite" in death ? death.atWrite : 0) },
    });
    const timer = death && "afterMs" in death ? setTimeout(() => child.kill("SIGKILL"), death.afterMs) : undefined;
    let [output, complaint] = ["", ""];
    child.stdout.setEncoding("utf8").on("data", (text: string) => (output += text));
    child.stderr.setEncoding("utf8").on("data", (text: string) => (complaint += text));
    child.stdin.on("error", () => {}).end(input);
    return new Promise((done) =>
      child.on("close", (code, signal) => {
        clearTimeout(timer);
        // Windows reports a process that killed itself as exit code 1.
        const killed = signal === "SIGKILL" || (process.platform === "win32" && code === 1 && complaint === "");
        done({ killed, answer: code === 0 && complaint === "" ? output : undefined, complaint: complaint || `exit ${code ?? signal}` });
      }),
    );
  }

  async json<Answer>(...args: string[]): Promise<Answer> {
    const { answer, complaint } = await this.run(args);
    if (answer === undefined) throw new Error(`${args.join(" ")}: ${complaint}`);
    return JSON.parse(answer) as Answer;
  }
}
