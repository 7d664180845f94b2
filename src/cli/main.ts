#!/usr/bin/env node
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

const args = process.argv.slice(2);
const command = args.find((arg, at) => !arg.startsWith("-") && !/^--(workspace|profile|model|now)$/.test(args[at - 1]));

// An agent waits for its hook at every step, so a hook loads nothing else.
if (command === "hook" && args.length > 1 && !args.some((arg) => /^(-h|--help)$/.test(arg))) {
  createRequire(import.meta.url)("./hook.cjs");
} else {
  // `memory search x | head` is not a failure.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));
  process.exitCode = await (await import("./program")).runProgram(args, dirname(fileURLToPath(import.meta.url)));
}
