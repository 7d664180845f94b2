import { statSync } from "node:fs";
import { join } from "node:path";
import { userConfigDir } from "../../engine/core/user-paths";

/** When any door last changed whether to record. The state alone would miss a pause that began and ended between two looks. */
export function consentStamp(): number {
  try {
    return statSync(join(userConfigDir(), "recording")).mtimeMs;
  } catch {
    return 0;
  }
}
