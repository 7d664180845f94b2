import { existsSync, readFileSync } from "node:fs";
import { decodeText, splitLines } from "../../platform/decode-text";
import type { Layout } from "./layout";

export function fileLinesOf(layout: Layout, path: string): string[] {
  const file = layout.fileOf(path);
  layout.assertContains(file);
  return existsSync(file) ? splitLines(decodeText(readFileSync(file))) : [];
}
