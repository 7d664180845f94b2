import type { ComponentChildren, VNode } from "preact";
import { countsLabel, factsLine, fileOfSession, markNames, minuteOfItem, sessionTitle } from "../../api/labels";
import type { TimelineItem } from "../../api/archive";
import type { SessionSummary } from "../../api/curation";
import { host } from "../host";
import { Icon, IconButton } from "../parts/icons";
import { onRowKeys } from "../parts/keyboard";
import { MarkBadges } from "../parts/mark-badges";
import { renderCodeSpans, renderMarkdown } from "../parts/render-markdown";
import { usePanel, WHOLE_TIMELINE } from "../view";
import { hoursLabel } from "./wording";

const ICONS: Record<TimelineItem["kind"], string> = {
  command: "terminal",
  failure: "error",
  fix: "pass-filled",
  edit: "edit",
  tool: "tools",
  message: "comment",
  record: "output",
  note: "note",
};

export function EventRow({ item, isNested = false }: { item: TimelineItem; isNested?: boolean }): VNode {
  const { folder } = usePanel().current;
  const { kind, time, text, path, startLine } = item;
  const minute = minuteOfItem(item);
  return (
    <Row class={`event ${kind}${isNested ? " in-session" : ""}`} onOpen={() => void host.open({ folder, path, line: startLine })}>
      {minute && <time dateTime={time}>{minute}</time>}
      <span class="kind" role="img" aria-label={kind} title={kind}>
        <Icon name={ICONS[kind]} />
      </span>
      <span class="text">{kind === "note" ? renderMarkdown(text, { inline: true }) : renderCodeSpans(text)}</span>
      <MarkBadges names={markNames(item)} />
    </Row>
  );
}

export function SessionRow({ session }: { session: SessionSummary }): VNode {
  const { view, change, current } = usePanel();
  const { id, topic, agents, open, status, digest } = session;
  const path = fileOfSession(session);
  const facts = [topic && agents.join(", "), hoursLabel(session), status, countsLabel(session)];
  return (
    <Row class="session" onOpen={() => change({ timeline: { ...WHOLE_TIMELINE, show: view.timeline.show, session: id } })}>
      <span class="kind" role="img" aria-label="session" title="session">
        <Icon name={open ? "record" : "archive"} />
      </span>
      <span class="about">
        <span class="text">{renderCodeSpans(sessionTitle(session))}</span>
        <span class="facts">{factsLine(facts)}</span>
      </span>
      {path && (
        <span class="actions" onClick={(event) => event.stopPropagation()}>
          <IconButton
            icon="go-to-file"
            label={digest ? "Open digest" : "Open record"}
            onClick={() => host.open({ folder: current.folder, path, line: 1 })}
          />
        </span>
      )}
    </Row>
  );
}

export function Row({ class: kind, onOpen, children }: { class: string; onOpen: () => void; children: ComponentChildren }): VNode {
  return (
    <div class={`row ${kind}`} role="listitem" data-row tabIndex={-1} onClick={onOpen} onKeyDown={onRowKeys({ enter: onOpen })}>
      {children}
    </div>
  );
}
