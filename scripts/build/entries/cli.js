#!/usr/bin/env node
const args = process.argv.slice(2);
const command = args.find((arg, at) => !arg.startsWith("-") && !/^--(workspace|profile|model|now)$/.test(args[at - 1]));

// An agent waits for its hook at every step, so a hook loads nothing else, and if it can, not even Node's loader of ES modules.
if (command !== "hook" || args.length === 1 || args.some((arg) => /^(-h|--help)$/.test(arg))) import("./chunks/cli.js");
// eslint-disable-next-line @typescript-eslint/no-require-imports -- this is the way round that loader
else if (typeof require === "function") require("./hook.cjs");
else import("./hook.cjs");
