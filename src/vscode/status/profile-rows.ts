import type { Status } from "../../engine/core/api";
import { describeCounts } from "../../engine/core/profile-api";
import { count } from "../../engine/core/strings";
import { describeMs } from "../../engine/core/duration";
import type { Action, StatusRow } from "./remedies";

const CHOOSE: Action = { title: "Choose a profile", command: "memory.chooseProfile" };
const COMPARE: Action = { title: "Compare profiles", command: "memory.compareProfiles" };

export function profileRows({ profile, holdings, timings }: Status): StatusRow[] {
  const owed = holdings?.pending ? `, with ${count(holdings.pending, "entry", "entries")} yet to take in` : "";
  const detail = holdings && `Holds ${describeCounts(holdings)}${owed}`;
  const stages = Object.entries(timings).map(([stage, { count: runs, mean, max }]) => ({
    icon: "watch",
    fact: `${stage}: mean ${describeMs(mean)}, at most ${describeMs(max)}, over ${count(runs, "run")}`,
    action: COMPARE,
  }));
  return [{ icon: "settings", fact: `Profile: ${profile}`, detail, action: CHOOSE }, ...stages];
}
