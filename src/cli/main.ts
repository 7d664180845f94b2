import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { runProgram } from "./program";

// `memory search x | head` is not a failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));
// This is built into `dist/chunks/`.
process.exitCode = await runProgram(process.argv.slice(2), dirname(dirname(fileURLToPath(import.meta.url))));
