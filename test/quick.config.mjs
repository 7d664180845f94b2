import { readdirSync, readFileSync } from "node:fs";
import { mergeConfig } from "vitest/config";
import whole from "../vitest.config.mjs";

// What makes a test slow: another process, a real model, input at the limits, or a mocked module, which needs a worker to itself.
const SLOW = /\b(json|run|start)\(\[|node:child_process|vi\.mock\(|cachedModel|bundleProgram|mock-chat|mock-hub|open-chat|LIMITS|packageVsix|tools\/client|"\.\/client"/;

const slow = readdirSync("test", { recursive: true })
  .map((name) => `test/${name.replaceAll("\\", "/")}`)
  .filter((file) => file.endsWith(".test.ts") && (/large-/.test(file) || SLOW.test(readFileSync(file, "utf8"))));

export default mergeConfig(whole, { test: { exclude: slow, isolate: false } });
