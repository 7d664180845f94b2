import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Source } from "../../api/archive";
import { ACTION_LABELS } from "../../api/curation";
import { actionsOnLesson, lessonMarks, originLabelOf, type LessonAction } from "../../api/learning-text";
import type { Lesson } from "../../api/lessons";
import { count } from "../../platform/strings";
import { host } from "../host";
import { Icon, IconButton } from "../parts/icons";
import { foldingKeys, isPlainKey, onRowKeys } from "../parts/keyboard";
import { dayLabel } from "../parts/labels";
import { MarkBadges } from "../parts/mark-badges";
import { Remarks } from "../parts/remarks";
import { renderCodeSpans } from "../parts/render-markdown";
import { useAnswer } from "../use-answer";
import { useUnfolded } from "../view";

interface Props {
  folder: string;
  lesson: Lesson;
}

const BUTTONS: Record<LessonAction, { key?: string; label: string; icon: string }> = {
  keep: { key: "k", label: "Keep", icon: "check" },
  edit: { key: "e", label: "Edit", icon: "edit" },
  share: { key: "s", ...ACTION_LABELS.share },
  sharePersonal: { key: "m", ...ACTION_LABELS.sharePersonal },
  pin: { key: "p", ...ACTION_LABELS.pin },
  unpin: { key: "p", ...ACTION_LABELS.unpin },
  discard: { key: "d", label: "Discard", icon: "trash" },
  erase: { label: "Erase", icon: "close" },
};
const BRING_BACK = { key: "b", label: "Bring Back", icon: "discard" };

export function keyHints(state: Lesson["state"]): { key?: string; label: string }[] {
  return state === "live" ? [BUTTONS.keep, BUTTONS.edit, BUTTONS.share, BUTTONS.pin, BUTTONS.discard] : [BRING_BACK];
}

export function LessonRow({ folder, lesson }: Props): VNode {
  const { id, state, text, origin, quote, sources } = lesson;
  const [unfolded, setUnfolded] = useUnfolded(`lesson ${id}`);
  const [editing, setEditing] = useState(false);
  const row = useRef<HTMLDivElement>(null);
  const open = (): void => void host.open({ folder, path: lesson.path, line: 1 });
  const actions = actionsOnLesson(lesson).map((action) => ({
    ...(state === "live" ? BUTTONS[action] : BRING_BACK),
    run: (): void => (action === "edit" ? setEditing(true) : void host.actOnLesson({ folder, id, state, action })),
  }));
  const onKeyDown = onRowKeys({
    ...Object.fromEntries(actions.flatMap(({ key, run }) => (key ? [[key, run] as const] : []))),
    ...foldingKeys(unfolded, setUnfolded),
    enter: lesson.deleted ? undefined : open,
  });
  const stopEditing = (): void => {
    row.current?.focus();
    setEditing(false);
  };
  const places = [...lesson.files, ...lesson.commands].join(", ");

  return (
    <div class="card lesson" role="listitem" ref={row} data-row tabIndex={-1} aria-label={text} onKeyDown={onKeyDown}>
      {editing ? <Wording folder={folder} lesson={lesson} done={stopEditing} /> : <p class="sentence">{renderCodeSpans(text)}</p>}
      {quote && quote !== text && <blockquote>{renderCodeSpans(quote)}</blockquote>}
      {lesson.staleReason && <Remarks remarks={[{ severity: "warning", text: lesson.staleReason }]} />}
      <div class="head">
        <p class="facts">
          <span class={`origin ${origin}`}>
            <Icon name={originLabelOf(lesson).icon} />
            {originLabelOf(lesson).title}
          </span>
          <span>{dayLabel(lesson.timestamp)}</span>
          {lesson.given > 0 && <span>given {count(lesson.given, "time")}</span>}
          {sources.length > 0 && (
            <button class="link" aria-expanded={unfolded} tabIndex={-1} onClick={() => setUnfolded(!unfolded)}>
              <Icon name={unfolded ? "chevron-down" : "chevron-right"} />
              {sources.length > 1 ? `${sources.length} sources` : "Source"}
            </button>
          )}
          <MarkBadges names={lessonMarks(lesson)} />
          {places && (
            <span class="place" title={places}>
              {places}
            </span>
          )}
        </p>
        <div class="actions" role="group" aria-label="Actions">
          {actions.map(({ key, label, icon, run }) => (
            <IconButton key={key ?? label} icon={icon} label={label} onClick={run} />
          ))}
          {!lesson.deleted && <IconButton {...ACTION_LABELS.open} onClick={open} />}
        </div>
      </div>
      {unfolded && sources.map((source) => <Cited key={JSON.stringify(source)} folder={folder} lesson={lesson} source={source} />)}
    </div>
  );
}

/** What was typed stays until it has been saved. */
function Wording({ folder, lesson: { id, text }, done }: Props & { done: () => void }): VNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const [failure, setFailure] = useState<string>();
  useLayoutEffect(() => {
    if (!box.current) return;
    box.current.value = text;
    box.current.focus();
  }, []);
  const save = (): void => {
    const typed = box.current?.value.trim() ?? "";
    if (typed === text) done();
    else host.editLesson({ folder, id, text: typed }).then(done, ({ message }: Error) => setFailure(message));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!/^(Arrow|Home|End|Enter|Escape)/.test(event.key)) return;
    // The list would take these to move among its rows.
    event.stopPropagation();
    if (!isPlainKey(event) || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    (event.key === "Enter" ? save : done)();
  };
  return (
    <div class="wording">
      <textarea ref={box} aria-label="Lesson" onKeyDown={onKeyDown} />
      <Remarks failure={failure} />
      <div class="filters">
        <button class="button" onClick={save}>
          Save
        </button>
        <button class="button" onClick={done}>
          Cancel
        </button>
      </div>
    </div>
  );
}

function Cited({ folder, lesson: { text, quote = "" }, source }: Props & { source: Source }): VNode {
  const endLine = Math.min(source.endLine, Number.MAX_SAFE_INTEGER);
  const { value: cited, failure } = useAnswer(host.citedLines, { folder, ...source, endLine, about: `${quote} ${text}` });
  if (!cited) return <Remarks failure={failure} />;
  if (cited.lines.length === 0) return <p class="summary">The cited lines are not in this memory.</p>;
  const { path } = source;
  return (
    <div class="cited">
      <button
        class="link"
        title={`${path}:${source.startLine}`}
        onClick={() => void host.open({ folder, path, line: cited.lines[0].line })}
      >
        {cited.heading ?? path}
        {cited.isPartial && " · excerpt"}
      </button>
      <div class="lines">
        {cited.lines.map(({ line, text }) => (
          <div key={line} data-line={line}>
            <span>{text}</span>
          </div>
        ))}
      </div>
    </div>
  );
}
