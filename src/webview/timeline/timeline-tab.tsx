import type { VNode } from "preact";
import { sessionTitle } from "../../api/labels";
import { withoutTicks } from "../../platform/markdown";
import { host } from "../host";
import { AgentSelect, FolderSelect, Select, type SelectOption } from "../parts/controls";
import { Icon } from "../parts/icons";
import { focusStart } from "../parts/keyboard";
import { Remarks } from "../parts/remarks";
import { Scroller } from "../parts/scroller";
import { useAnswer } from "../use-answer";
import { OVERVIEW, usePanel, type TimelineView } from "../view";
import { ActivityChart } from "./activity-chart";
import { Events, Overview } from "./days";
import { fetchPage } from "./fetch-page";
import { periodLabel } from "./wording";

const SHOW_CHOICES: SelectOption[] = [
  [OVERVIEW, "Sessions"],
  ["", "Every event"],
  ["command,failure", "Commands"],
  ["failure", "Failures"],
  ["fix", "Fixes"],
  ["edit", "Edits"],
  ["note", "Notes"],
];

export function TimelineTab(): VNode {
  const { view, change, current } = usePanel();
  const { folder } = current;
  const { timeline } = view;
  const { show, agent, file, session, periods, cursors } = timeline;
  const activity = useAnswer(host.activity, { folder, agent: agent || undefined, file: file || undefined, session: session || undefined });
  const { value: page, busy, failure: pageFailure } = useAnswer(fetchPage, { folder, ...timeline });
  const older = page?.older;
  const failure = pageFailure ?? activity.failure;
  const isEmpty = !busy && !failure && (page?.overview ?? page?.events)?.length === 0;
  const period = periods.at(-1);
  const chosen = page?.sessions.find(({ id }) => id === session);

  const filter = (changes: Partial<TimelineView>): void => change({ timeline: { ...timeline, cursors: [], ...changes } });
  const nothing =
    (show && show !== OVERVIEW) || agent || file || session || period
      ? "Nothing matches these filters."
      : "Nothing has happened yet. Commands, edits and fixes appear here as they are recorded, and so do dated notes.";

  return (
    <>
      <div class="toolbar column">
        <div class="filters">
          <FolderSelect />
          <Select label="Show" value={show} choices={SHOW_CHOICES} onChange={(show) => filter({ show })} />
          <AgentSelect folder={folder} value={agent} onChange={(agent) => filter({ agent })} />
          {file && <Chip icon="file" text={file} remove={() => filter({ file: "" })} />}
          {session && (
            <Chip icon="archive" text={chosen ? withoutTicks(sessionTitle(chosen)) : session} remove={() => filter({ session: "" })} />
          )}
          {period && <Chip icon="calendar" text={periodLabel(period)} remove={() => filter({ periods: periods.slice(0, -1) })} />}
        </div>
        {activity.value?.[0] && <ActivityChart days={activity.value} periods={periods} onChange={(periods) => filter({ periods })} />}
      </div>
      <Scroller list={JSON.stringify([folder, timeline])} busy={busy}>
        <Remarks
          failure={failure}
          remarks={isEmpty ? [{ severity: "info", text: nothing, folder, remedy: current.started ? "status" : "start" }] : []}
        />
        {page && (page.overview ? <Overview page={page} /> : <Events page={page} />)}
      </Scroller>
      {(older || cursors.length > 0) && (
        <nav class="pager column" aria-label="Pages">
          <button class="button" aria-disabled={cursors.length === 0} onClick={() => filter({ cursors: cursors.slice(0, -1) })}>
            <Icon name="chevron-left" />
            Newer
          </button>
          <span role="status">Page {cursors.length + 1}</span>
          <button class="button" aria-disabled={!older} onClick={() => older && !busy && filter({ cursors: [...cursors, older] })}>
            Older
            <Icon name="chevron-right" />
          </button>
        </nav>
      )}
    </>
  );
}

function Chip({ icon, text, remove }: { icon: string; text: string; remove: () => void }): VNode {
  const onClick = (): void => {
    remove();
    focusStart();
  };
  return (
    <button class="chip" title={`Remove filter: ${text}`} aria-label={`Remove filter: ${text}`} onClick={onClick}>
      <Icon name={icon} />
      <span class="name">{text}</span>
      <Icon name="close" />
    </button>
  );
}
