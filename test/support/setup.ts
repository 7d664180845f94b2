import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll } from "vitest";

// The developer's own settings must not reach a test, nor a test's reach theirs. Only the model cache is shared.
for (const name of Object.keys(process.env)) if (name.startsWith("MEMORY_") && name !== "MEMORY_MODEL_CACHE") delete process.env[name];
const config = (process.env.MEMORY_CONFIG_DIR = mkdtempSync(join(tmpdir(), "memory-config-")));
afterAll(() => rmSync(config, { recursive: true, force: true }));

// A run must fail or pass the same way each time.
fc.configureGlobal({ seed: 1 });
