import { statSync } from "node:fs";
import { consentDir } from "../../engine/core/user-paths";

/** When any door last changed whether to record. The state alone would miss a pause that began and ended between two looks. */
export function consentStamp(): number {
  try {
    return statSync(consentDir()).mtimeMs;
  } catch {
    return 0;
  }
}
