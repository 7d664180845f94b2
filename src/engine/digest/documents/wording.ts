import { headOfError, wordingOfFix } from "../../../api/fix-wording";
import { changedLines } from "../../../platform/diff-format";
import { shortHash } from "../../../platform/hashes";
import { codeSpan } from "../../../platform/markdown";
import { isReservedName, shortList, slugOf } from "../../../platform/strings";
import type { LastRun } from "../../analysis/last-runs";
import { agentsOf, type Group } from "../../analysis/point";
import type { StoredFix } from "../../fixes/stored-fix";
import type { Evidence } from "./document";

/** A forgotten fix is known by this start of its description. */
export const FIXED = "Fixed: ";

/** A file name for a label. Labels that differ never share one. */
export function fileNameFor(label: string): string {
  const slug = slugOf(label);
  const isPlain = slug === label.replaceAll(" ", "-") && !label.includes("-") && !isReservedName(slug);
  return isPlain
    ? slug
    : /^[a-z][a-z\d]*([-_][a-z\d]+)+$/.test(label) && label.length < 60
      ? label
      : `${slug || "x"}-${shortHash(label, 4)}`;
}

/** "`npm test` failed with `X`, and passed after changing `a.ts` (`max: 2` → `max: 20`)." */
export function describeFix(stored: Pick<StoredFix, "fix">): string {
  const { command, files, diffs, steps } = stored.fix;
  const cures = [
    ...(files.length > 0
      ? [`changing ${shortList(files.map((path, at) => codeSpan(path) + (at === 0 ? smallChange(diffs[0].diff) : "")))}`]
      : []),
    ...(steps.length > 0 ? [`running ${shortList(steps.map((step) => codeSpan(step, 100)))}`] : []),
  ];
  return `${FIXED}${codeSpan(command, 100)} failed${headOfError(stored.fix.error) && ` with ${codeSpan(headOfError(stored.fix.error))}`}, and ${wordingOfFix(stored.fix).outcome} after ${cures.join(" and ")}.`;
}

export function evidenceOfFix({ fix, sources }: Pick<StoredFix, "fix" | "sources">): Evidence[] {
  const time = Date.parse(fix.time);
  return [
    { label: "failure", sources: [sources.failure], time },
    { label: "change", sources: sources.changes.slice(0, 3), time },
    { label: "proof", sources: [sources.proof], time },
  ];
}

export function describeFailing({ command, text }: Pick<LastRun, "command" | "text">): string {
  return `${codeSpan(command)} was left failing${text && ` with ${codeSpan(text)}`}`;
}

function smallChange(diff: string): string {
  const [removed, added] = (["-", "+"] as const).map((sign) => changedLines(diff, sign).flatMap((line) => line.trim() || []));
  if (added.length !== 1 || removed.length > 1 || [...added, ...removed].some((line) => line.length > 80)) return "";
  return ` (${removed.length > 0 ? `${codeSpan(removed[0])} → ` : "adding "}${codeSpan(added[0])})`;
}

export type Confidence = "low" | "medium" | "high";

/** Confidence follows from the evidence: who found it, how often, and whether anyone disagrees. */
export function confidenceOf(group: Group, disputed: boolean): { status: string; confidence: Confidence; toVerify: string } {
  const [agents, sessions] = [agentsOf(group), new Set(group.map(({ session }) => session)).size];
  const status = agents.length >= 3 && !disputed ? "confirmed" : agents.length >= 2 || sessions >= 2 ? "partly confirmed" : "new";
  if (disputed) return { status, confidence: "low", toVerify: "another statement contradicts it" };
  // A rule or a decision is the user's to make, so their word is all the evidence that it needs.
  const origins = group.map(({ lesson }) => lesson?.origin);
  if (origins.includes("person")) return { status: "confirmed", confidence: "high", toVerify: "nothing, as the user said so" };
  if (group.some(({ lesson }) => lesson?.isTheirs))
    return { status: "confirmed", confidence: "high", toVerify: "nothing, as the user kept it" };
  if (origins.includes("proven")) return { status: "confirmed", confidence: "high", toVerify: "nothing, as it was seen to pass" };
  if (status === "confirmed") return { status, confidence: "high", toVerify: "nothing" };
  return {
    status,
    confidence: status === "new" ? "low" : "medium",
    toVerify: `only ${shortList(agents)} ${agents.length > 1 ? "have" : "has"} said so`,
  };
}
