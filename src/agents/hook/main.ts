import { runHook } from "./run-hook";

// Built as one small CommonJS file, which is what Node starts fastest.
void runHook(process.argv.slice(2), __dirname);
