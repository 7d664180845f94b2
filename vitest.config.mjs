import { defineConfig } from "vitest/config";
import { parse } from "yaml";

export default defineConfig({
  plugins: [
    {
      name: "yaml",
      transform: (text, id) => (id.endsWith(".yaml") ? `export default ${JSON.stringify(parse(text))}` : undefined),
    },
  ],
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/editor/**"],
    setupFiles: ["test/support/setup.ts"],
    testTimeout: 120_000,
    hookTimeout: 600_000,
  },
});
