import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { server } from "./fixtures";

export const POOL_ERROR = "Error: ERR_POOL_TIMEOUT: no free connection after 5000 ms";

export function cli(folder: string, args: string[], input = ""): string {
  const env = { ...process.env, MEMORY_CONFIG_DIR: dirname(server.sharedSettings) };
  return execFileSync(process.execPath, [join(server.extension, "dist/cli.js"), ...args, "--workspace", folder], { input, env, encoding: "utf8" });
}

/** Turns recording on, and records a session of March 2026 in which `node check.js` failed and a change to `pool.js` cured it. */
export function recordProvenFix(folder: string): void {
  const events = [
    { type: "exec", command: "node check.js", exitCode: 1, output: POOL_ERROR },
    { type: "edit_file", path: "pool.js", before: "exports.max = 2;\n", after: "exports.max = 20;\n" },
    { type: "exec", command: "node check.js", exitCode: 0, output: "12 orders checked" },
    { type: "session_end" },
  ];
  cli(folder, ["init"]);
  cli(folder, ["observe"], events.map((event, at) => JSON.stringify({ ...event, session: "spring", time: `2026-03-05T10:0${at}:00Z` })).join("\n"));
  cli(folder, ["digest"]);
}
