import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { occasionOf, describeReader, type Moment, type ShownReceipt } from "../../api/delivery";
import { minuteOf } from "../../api/labels";
import { count } from "../../platform/strings";
import { host } from "../host";
import { FolderSelect } from "../parts/controls";
import { Icon } from "../parts/icons";
import { foldingKeys, onRowKeys } from "../parts/keyboard";
import { dayLabel } from "../parts/labels";
import { Remarks } from "../parts/remarks";
import { renderCodeSpans } from "../parts/render-markdown";
import { Scroller } from "../parts/scroller";
import { useAnswer } from "../use-answer";
import { usePanel, useUnfolded } from "../view";

const STEP = 50;
/** A playbook has dozens of lines, and stays folded. */
const FEW = 4;
const ICONS: Record<Moment, string> = {
  start: "debug-start",
  subagent: "type-hierarchy-sub",
  prompt: "comment",
  file: "file",
  command: "terminal",
  failure: "error",
};
const NONE = "Nothing has been given yet. What a connected agent is told unasked will be listed here.";

export function GivenTab(): VNode {
  const { folder } = usePanel().current;
  const [limit, setLimit] = useState(STEP);
  const { value: receipts, failure, busy } = useAnswer(host.given, { folder, limit });
  return (
    <>
      <div class="toolbar column">
        <div class="filters">
          <FolderSelect />
          <span class="summary">What memory has told agents unasked, newest first</span>
        </div>
      </div>
      <Scroller list={folder} busy={busy}>
        <Remarks failure={failure} remarks={receipts?.length === 0 ? [{ severity: "info", text: NONE }] : []} />
        <div role="list" aria-label="Receipts">
          {receipts?.map((receipt) => (
            <Receipt key={keyOf(receipt)} folder={folder} receipt={receipt} />
          ))}
        </div>
        {receipts?.length === limit && (
          <button class="button" onClick={() => setLimit(limit + STEP)}>
            Show earlier
          </button>
        )}
      </Scroller>
    </>
  );
}

function keyOf({ time, session, moment, items }: ShownReceipt): string {
  return `given ${time} ${session} ${moment} ${items[0]?.id}`;
}

function Receipt({ folder, receipt }: { folder: string; receipt: ShownReceipt }): VNode {
  const { time, moment, characters, items } = receipt;
  const [unfolded, setUnfolded] = useUnfolded(keyOf(receipt), items.length <= FEW);
  const title = `${occasionOf(receipt)}, to ${describeReader(receipt)}`;
  const onKeyDown = onRowKeys(foldingKeys(unfolded, setUnfolded));
  return (
    <div class="card receipt" role="listitem" data-row tabIndex={-1} aria-label={title} onKeyDown={onKeyDown}>
      <p class="facts">
        <Icon name={ICONS[moment]} />
        <b>{title}</b>
        <span>
          {dayLabel(time)} {minuteOf(time)}
        </span>
        <button class="link" aria-expanded={unfolded} tabIndex={-1} onClick={() => setUnfolded(!unfolded)}>
          <Icon name={unfolded ? "chevron-down" : "chevron-right"} />
          {count(items.length, "item")}, {count(characters, "character")}
        </button>
      </p>
      {unfolded && (
        <ul>
          {items.map(({ id, text, path, line = 1 }, at) => (
            <li key={`${id} ${at}`}>
              {text && path ? (
                <button class="link" title={`${path}:${line}`} onClick={() => void host.open({ folder, path, line })}>
                  {renderCodeSpans(text)}
                </button>
              ) : (
                <span class="summary">Not in this memory now.</span>
              )}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
