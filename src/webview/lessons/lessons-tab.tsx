import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { byKind } from "../../api/learning-text";
import type { LessonState } from "../../api/lessons";
import { count } from "../../platform/strings";
import { NO_MEMORY, type Remark } from "../../vscode/status/remedies";
import { host } from "../host";
import { FolderSelect, Select, type SelectOption } from "../parts/controls";
import { Icon } from "../parts/icons";
import { allRows } from "../parts/keyboard";
import { Remarks } from "../parts/remarks";
import { Scroller } from "../parts/scroller";
import { useAnswer } from "../use-answer";
import { usePanel } from "../view";
import { keyHints, LessonRow } from "./lesson-row";

const STATES: SelectOption[] = [
  ["live", "Current"],
  ["retired", "Retired"],
  ["forgotten", "Discarded"],
];

const NONE: Record<LessonState, Omit<Remark, "severity">> = {
  live: { text: "No lessons yet. They are learnt from recorded and imported sessions.", remedy: "learn" },
  retired: { text: "No lesson is retired. One retires when a later session reverses it, or more important ones need its room." },
  forgotten: { text: "No lesson has been discarded." },
};

export function LessonsTab(): VNode {
  const { view, change, current } = usePanel();
  const request = { folder: current.folder, state: view.lessonState ?? "live" };
  const { folder, state } = request;
  const { value, failure, busy } = useAnswer(host.lessons, request);
  // Another list's rows would offer the wrong actions.
  const lessons = busy ? undefined : value;
  const none = current.started ? NONE[state] : NO_MEMORY;
  // There is nothing to type here, so the keys work at once. Someone who is moving among the tabs is left there.
  useEffect(() => {
    if (document.hasFocus() && !document.activeElement?.matches(":focus-visible[role=tab]"))
      allRows().at(0)?.focus({ preventScroll: true });
  }, [value === undefined]);

  return (
    <>
      <div class="toolbar column">
        <div class="filters">
          <FolderSelect />
          <Select
            label="Lessons to list"
            value={state}
            choices={STATES}
            onChange={(each) => change({ lessonState: each as LessonState })}
          />
          <span class="summary" role="status">
            {lessons && count(lessons.length, "lesson")}
          </span>
          {!!lessons?.length && (
            <span class="keys summary">
              <span>
                <kbd>Space</kbd> Source
              </span>
              {keyHints(state).map(({ key, label }) => (
                <span key={key}>
                  <kbd>{key?.toUpperCase()}</kbd> {label}
                </span>
              ))}
            </span>
          )}
        </div>
      </div>
      <Scroller list={JSON.stringify(request)} busy={busy}>
        <Remarks remarks={lessons?.length === 0 ? [{ severity: "info", folder, ...none }] : []} failure={failure} />
        {byKind(lessons ?? []).map(({ kind, title, icon, own }) => (
          <section key={kind} class="kind">
            <h2>
              <Icon name={icon} />
              {title} <span>{own.length}</span>
            </h2>
            <div role="list" aria-label={title}>
              {own.map((lesson) => (
                <LessonRow key={lesson.id} folder={folder} lesson={lesson} />
              ))}
            </div>
          </section>
        ))}
      </Scroller>
    </>
  );
}
