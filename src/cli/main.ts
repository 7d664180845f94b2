import { runProgram } from "./program";

// `memory search x | head` is not a failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));
void runProgram(process.argv.slice(2), __dirname).then((code) => (process.exitCode = code));
