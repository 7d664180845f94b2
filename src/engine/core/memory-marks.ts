import { readdirSync } from "node:fs";

const MARK = /^(\.meta|memory\.md|\d{4}[-_.]?\d{2}[-_.]?\d{2}.*\.(md|markdown))$/i;

/** In some repositories `memory/` is source code, so a folder is only indexed unasked when it shows that it is a memory. */
export function holdsMemory(folder: string): boolean {
  try {
    return readdirSync(folder).some((name) => MARK.test(name));
  } catch {
    return false;
  }
}
