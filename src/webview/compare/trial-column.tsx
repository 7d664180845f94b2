import type { VNode } from "preact";
import { describeCounts, describeFailure } from "../../api/profiles";
import { count } from "../../platform/strings";
import type { ProfileChoice, TrialReport } from "../../vscode/panel/messages";
import type { Remark } from "../../vscode/status/remedies";
import { host } from "../host";
import { IconButton } from "../parts/icons";
import { Remarks } from "../parts/remarks";
import { usePanel } from "../view";
import { Hits, type Comparison } from "./hits";
import { StageList, type Phase } from "./stages";
import type { TrialOutcome } from "./take-turns";

interface ColumnProps {
  profile: ProfileChoice;
  outcome: TrialOutcome & { outdated: boolean };
  /** Those that are not already shown above the columns. */
  remarks: Remark[];
  fullMs: Record<Phase, number>;
  comparison: Comparison;
  use: () => void;
}

export function TrialColumn({ profile, outcome, remarks, fullMs, comparison, use }: ColumnProps): VNode {
  const { folder } = usePanel().current;
  const { name, description, structure, active, path, fault } = profile;
  const { report, failure, stalled, outdated } = outcome;
  const failedSteps = (report?.steps ?? []).flatMap(({ step, error }): Remark[] =>
    error ? [{ severity: "warning", text: describeFailure(step, error) }] : [],
  );
  return (
    <section class={outdated ? "trial outdated" : "trial"} aria-label={name}>
      <header>
        <div class="head">
          <h2 class="name">{name}</h2>
          {path && <IconButton icon="edit" label={`Edit ${name}`} onClick={() => host.open({ folder, path, line: 1 })} />}
          {/* It stays a button once pressed, so that it keeps the focus. */}
          {!fault && (
            <button class={active ? "badge use" : "button use"} aria-disabled={active} onClick={() => active || use()}>
              {active ? "In use" : "Use this profile"}
            </button>
          )}
        </div>
        <p>{description}</p>
        <Remarks failure={failure} />
      </header>
      {report ? (
        <StageList steps={report.steps} holds={`Its ${structure} index holds ${describeHoldings(report)}`} fullMs={fullMs} />
      ) : (
        <div />
      )}
      <div class="findings">
        {!failure && !report?.cards && <Building name={name} report={report} stalled={stalled} />}
        <Remarks remarks={[...failedSteps, ...remarks]} />
        {report?.cards && <Hits profile={name} cards={report.cards} comparison={comparison} />}
      </div>
    </section>
  );
}

function describeHoldings({ holdings, entries }: TrialReport): string {
  if (!holdings) return count(entries, "entry", "entries");
  const counts = Object.fromEntries(Object.entries(holdings.counts).filter(([, amount]) => amount > 0));
  // A line must not end between a number and what it counts.
  return describeCounts({ ...holdings, counts }).replace(/(\d) /g, "$1\u00a0");
}

function Building({ name, report, stalled }: { name: string } & Pick<TrialOutcome, "stalled"> & { report?: TrialReport }): VNode {
  const pending = report?.holdings?.pending ?? 0;
  if (!report || pending === 0) return <p class="summary">{stalled ? "Memory is still being read." : "Getting ready…"}</p>;
  const total = Math.max(report.entries, pending);
  return (
    <div class="building">
      <progress aria-label={`Building the index of ${name}`} max={total} value={total - pending} />
      <p class="summary">
        {stalled ? "Waiting to read" : "Reading"} {count(pending, "entry", "entries")} before its first search
      </p>
    </div>
  );
}
