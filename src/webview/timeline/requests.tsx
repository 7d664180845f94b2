import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { countsLabel, factsLine, minuteOf } from "../../api/labels";
import type { SessionRequest, Step } from "../../api/curation";
import { capitalised, count } from "../../platform/strings";
import { host } from "../host";
import { Icon, IconButton } from "../parts/icons";
import { foldingKeys, onRowKeys } from "../parts/keyboard";
import { Remarks } from "../parts/remarks";
import { renderCodeSpans, renderMarkdown } from "../parts/render-markdown";
import { useAnswer } from "../use-answer";
import { usePanel, useUnfolded } from "../view";
import { EventRow, Row } from "./rows";

/** How many of a long session's last requests are shown at first. */
const LATEST = 5;
const STEPS_AT_ONCE = 200;

/** One session's requests in order, each with how it ended. `isAlone` when it is the only session on show. */
export function Requests({ session, requests, isAlone }: { session: string; requests: SessionRequest[]; isAlone: boolean }): VNode {
  const [whole, setWhole] = useUnfolded(`session ${session}`, isAlone || requests.length <= LATEST + 1);
  const hidden = whole ? 0 : Math.max(0, requests.length - LATEST);
  return (
    <>
      {hidden > 0 && (
        <Row class="in-session earlier" onOpen={() => setWhole(true)}>
          {count(hidden, "earlier request")}
        </Row>
      )}
      {requests.slice(hidden).map((request) => (
        <Request key={`${request.path}:${request.startLine}`} request={request} startsUnfolded={isAlone && requests.length === 1} />
      ))}
    </>
  );
}

function Request({ request, startsUnfolded }: { request: SessionRequest; startsUnfolded: boolean }): VNode {
  const { time, title, outcome, failing, committed, commands, files, steps, path, startLine } = request;
  const [unfolded, setUnfolded] = useUnfolded(`request ${path}:${startLine}`, startsUnfolded);
  const onKeyDown = onRowKeys(foldingKeys(unfolded, setUnfolded));
  const counts = countsLabel({ commands, files });
  const facts = factsLine([title && counts, committed && "committed"]);
  return (
    <div class="in-session" role="listitem">
      <div
        class="row request"
        role="button"
        data-row
        tabIndex={-1}
        aria-expanded={steps > 0 ? unfolded : undefined}
        onClick={() => getSelection()?.isCollapsed !== false && setUnfolded(!unfolded)}
        onKeyDown={onKeyDown}
      >
        <time dateTime={time}>{minuteOf(time)}</time>
        <span class="kind">
          <Icon name={steps === 0 ? "circle-small-filled" : unfolded ? "chevron-down" : "chevron-right"} />
        </span>
        <span class="about">
          <span class="text">{title ? renderCodeSpans(title) : counts || count(steps, "event")}</span>
          {outcome && (
            <span class="text outcome">
              <Icon name="indent" />
              {renderCodeSpans(outcome)}
            </span>
          )}
          {failing && (
            <span class="text outcome failure">
              <Icon name="error" />
              {renderCodeSpans(failing)}
            </span>
          )}
        </span>
        {facts && <span class="facts">{facts}</span>}
      </div>
      {unfolded && steps > 0 && <Steps request={request} />}
    </div>
  );
}

function Steps({ request: { session, path, startLine } }: { request: SessionRequest }): VNode {
  const { folder } = usePanel().current;
  const { value: steps = [], failure } = useAnswer(host.steps, { folder, session, path, startLine });
  const [shown, setShown] = useState(STEPS_AT_ONCE);
  return (
    <div class="steps" role="list" aria-label="Steps">
      <Remarks failure={failure} />
      {steps.slice(0, shown).map((step) => {
        const key = `${step.path}:${step.startLine} ${step.kind}`;
        return step.said ? <Message key={key} step={step} {...step.said} /> : <EventRow key={key} item={step} />;
      })}
      {steps.length > shown && (
        <Row class="earlier" onOpen={() => setShown(shown + STEPS_AT_ONCE)}>
          {count(steps.length - shown, "more step")}
        </Row>
      )}
    </div>
  );
}

/** Links stay text, since a message's paths are not relative to its record. */
function Message({ step, role, markdown }: { step: Step } & NonNullable<Step["said"]>): VNode {
  const { folder } = usePanel().current;
  const { time, agent, path, startLine } = step;
  const open = (): void => void host.open({ folder, path, line: startLine });
  return (
    <div
      class={`row message ${role === "user" ? "typed" : ""}`}
      role="listitem"
      data-row
      tabIndex={-1}
      onKeyDown={onRowKeys({ enter: open })}
    >
      <time dateTime={time}>{minuteOf(time)}</time>
      <span class="kind" role="img" aria-label={role} title={role === "assistant" ? agent : capitalised(role)}>
        <Icon name={role === "user" ? "person" : "comment"} />
      </span>
      <div class="about markdown">{renderMarkdown(markdown)}</div>
      <span class="actions">
        <IconButton icon="go-to-file" label="Open record" onClick={open} />
      </span>
    </div>
  );
}
