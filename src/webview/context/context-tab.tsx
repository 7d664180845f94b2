import type { VNode } from "preact";
import type { Context } from "../../api/archive";
import { count } from "../../platform/strings";
import { host } from "../host";
import { FolderSelect, QueryBox } from "../parts/controls";
import { Remarks } from "../parts/remarks";
import { Scroller } from "../parts/scroller";
import { useAnswer } from "../use-answer";
import { usePanel } from "../view";
import { BudgetBar } from "./budget-bar";
import { CopyButton, GivenText, MomentSelect } from "./controls";
import { MomentPreview } from "./moment-preview";

const SLIDER = { min: 100, max: 16_000, step: 100 };

export function ContextTab(): VNode {
  const { moment } = usePanel().view;
  return (
    <>
      <div class="toolbar column moment">
        <div class="filters">
          <FolderSelect />
          <MomentSelect />
        </div>
      </div>
      {moment ? <MomentPreview moment={moment} /> : <AskedContext />}
    </>
  );
}

function AskedContext(): VNode {
  const { view, change, current } = usePanel();
  const { folder } = current;
  const maxTokens = view.maxTokens ?? current.maxTokens;
  const { value: context, failure, busy } = useAnswer(host.context, { folder, query: view.query, maxTokens });
  const setBudget = ({ currentTarget: { valueAsNumber } }: { currentTarget: HTMLInputElement }): void =>
    change({ maxTokens: valueAsNumber >= 1 ? Math.floor(valueAsNumber) : undefined });

  return (
    <>
      <div class="toolbar column">
        <QueryBox label="The agent's question" placeholder="What would an agent ask?" />
        <div class="filters">
          <label class="budget">
            Budget
            <input type="range" {...SLIDER} max={Math.max(SLIDER.max, current.maxTokens)} value={maxTokens} onInput={setBudget} />
          </label>
          <input type="number" aria-label="Budget in tokens" min={1} value={maxTokens} onChange={setBudget} />
          <CopyButton text={busy ? undefined : context?.text} />
        </div>
        {context && <BudgetBar context={context} />}
      </div>
      <Scroller list={`${folder} ${view.query}`} busy={busy}>
        <Remarks
          failure={failure}
          remarks={context?.reason && current.started ? [{ severity: "warning", text: context.reason, folder, remedy: "status" }] : []}
        />
        {context && <ContextText context={context} />}
      </Scroller>
    </>
  );
}

function ContextText({ context: { text, sources } }: { context: Context }): VNode {
  if (text === "") return <Remarks remarks={[{ severity: "info", text: "An agent would get nothing for this question and budget." }]} />;
  return (
    <>
      <p class="summary">Exactly what an agent gets, with {count(sources.length, "source")}</p>
      <GivenText text={text} />
    </>
  );
}
