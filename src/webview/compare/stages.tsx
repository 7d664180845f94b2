import type { VNode } from "preact";
import { describeStage, isOfSearch, type StageTrace } from "../../api/profiles";
import { groupBy } from "../../platform/grouping";
import { describeMs } from "../../platform/local-time";
import { Icon } from "../parts/icons";
import { usePanel } from "../view";

export type Phase = "search" | "build";

const PHASE_LABELS: Record<Phase, string> = { search: "This search", build: "Building its index" };

export function stepsIn(phase: Phase, steps: StageTrace[] = []): StageTrace[] {
  return steps.filter((step) => isOfSearch(step) === (phase === "search"));
}

export function totalMs(steps: StageTrace[]): number {
  return steps.reduce((sum, { ms }) => sum + ms, 0);
}

interface StagesProps {
  steps: StageTrace[];
  /** What the profile's index holds. */
  holds: string;
  /** The time that fills a bar. It is the same in every column. */
  fullMs: Record<Phase, number>;
}

/** Unfolds in every column at once, so that they stay level. */
export function StageList({ steps, holds, fullMs }: StagesProps): VNode {
  const { view, change } = usePanel();
  const unfolded = view.stagesShown ?? false;
  const searching = stepsIn("search", steps);
  return (
    <div class="stages">
      <button class="timed disclosure" aria-expanded={unfolded} onClick={() => change({ stagesShown: !unfolded })}>
        <Icon name={unfolded ? "chevron-down" : "chevron-right"} />
        <span class="name">How it works</span>
        {searching.length > 0 && <span>took {describeMs(totalMs(searching))}</span>}
      </button>
      {unfolded && (
        <>
          <p class="holds">{holds}</p>
          <PhaseSteps phase="search" steps={searching} fullMs={fullMs.search} />
          <PhaseSteps phase="build" steps={stepsIn("build", steps)} fullMs={fullMs.build} />
        </>
      )}
    </div>
  );
}

interface Timed {
  steps: StageTrace[];
  fullMs: number;
}

function PhaseSteps({ phase, steps, fullMs }: Timed & { phase: Phase }): VNode | null {
  if (steps.length === 0) return null;
  return (
    <>
      <p class="timed phase">
        <span class="name">{PHASE_LABELS[phase]}</span>
        <TimeBar steps={steps} fullMs={fullMs} />
      </p>
      {[...groupBy(steps, ({ stage }) => stage)].map(([name, own]) => (
        <div key={name} class="stage" role="group" aria-label={describeStage(name)}>
          <p class="stage-name" aria-hidden="true">
            <span class={`swatch fill ${name}`} />
            {describeStage(name)} ({name})
          </p>
          {own.map((step) => (
            <Step key={step.step} step={step} fullMs={fullMs} />
          ))}
        </div>
      ))}
    </>
  );
}

function Step({ step, fullMs }: { step: StageTrace; fullMs: number }): VNode {
  return (
    <details class="stage-step">
      <summary>
        <span class="timed">
          {step.error && <Icon name="warning" />}
          <span class="name" title={step.step}>
            {step.step}
          </span>
          <TimeBar steps={[step]} fullMs={fullMs} />
        </span>
        <span class="did name">{step.brief}</span>
      </summary>
      <p class="did">In: {step.input}</p>
      <p class="did">Out: {step.output}</p>
    </details>
  );
}

function TimeBar({ steps, fullMs }: Timed): VNode {
  return (
    <>
      <span class="time-bar" aria-hidden="true">
        {steps.map(({ stage, step, ms }) => (
          <span
            key={`${stage} ${step}`}
            class={`fill ${stage}`}
            title={`${stage}, ${step}: ${describeMs(ms)}`}
            style={{ width: `${fullMs > 0 ? (ms / fullMs) * 100 : 0}%` }}
          />
        ))}
      </span>
      <span class="ms">{describeMs(totalMs(steps))}</span>
    </>
  );
}
