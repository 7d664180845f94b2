import spawn from "cross-spawn";

/** Runs a program on this terminal, and throws unless it succeeds. */
export function run(command, args, options = {}) {
  const { status, signal, error } = spawn.sync(command, args, { stdio: "inherit", ...options });
  if (status !== 0) throw new Error(`${command} failed: ${error?.message ?? signal ?? `exit code ${status}`}`);
}
