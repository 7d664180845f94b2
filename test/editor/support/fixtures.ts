import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, afterEach, beforeAll, inject } from "vitest";
import { Workbench } from "./workbench";

export const server = inject("server");

/** For waits that may include the first download of a model. */
export const DOWNLOAD = { timeout: 540_000 };

export function writeFiles(folder: string, files: Record<string, string | object>): string {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), typeof content === "string" ? content : JSON.stringify(content));
  }
  return folder;
}

export function scratchFolder(name: string, files: Record<string, string | object> = {}): string {
  return writeFiles(join(server.scratch, "folders", name), files);
}

/** One window for all the tests of a file. A failure leaves a screenshot in `.test-output/`. */
export function useWorkbench(path: string, opened: (workbench: Workbench) => void): void {
  let workbench: Workbench | undefined;
  beforeAll(async () => opened((workbench = await Workbench.open(server, path))));
  afterEach(async ({ task }) => {
    if (task.result?.state === "fail") await workbench?.page.screenshot({ path: `.test-output/${task.name.replace(/\W+/g, "-")}.png` });
    await workbench?.dismiss();
  });
  afterAll(() => workbench?.close());
}
