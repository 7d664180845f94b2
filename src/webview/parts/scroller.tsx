import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { save, saved } from "../saved";
import { usePanel } from "../view";
import { allRows, focusStart, indexAfterKey } from "./keyboard";

interface ScrollerProps {
  /** Names what is listed. The scroll position belongs to it. */
  list: string;
  busy: boolean;
  children: ComponentChildren;
}

/** The part of a tab that scrolls. Arrow keys move among its `data-row` elements, and the focus outlives a row that goes away. */
export function Scroller({ list, busy, children }: ScrollerProps): VNode {
  const { tab } = usePanel().view;
  const element = useRef<HTMLDivElement>(null);
  const focused = useRef<{ row: HTMLElement; index: number } | undefined>(undefined);

  useLayoutEffect(() => {
    const last = saved.scroll[tab];
    if (busy) return;
    element.current?.scrollTo({ top: last?.list === list ? last.top : 0 });
    save({ scroll: { ...saved.scroll, [tab]: last?.list === list ? last : { list, top: 0 } } });
    if (focused.current && last?.list !== list) focused.current.index = 0;
  }, [list, busy]);

  useLayoutEffect(() => {
    const rows = allRows();
    const row = focused.current?.row.isConnected ? focused.current.row : rows[Math.min(focused.current?.index ?? 0, rows.length - 1)];
    // Only one row is a tab stop.
    for (const each of rows) each.tabIndex = each === row ? 0 : -1;
    if (busy || !focused.current || document.activeElement !== document.body || !document.hasFocus()) return;
    if (row) row.focus({ preventScroll: true });
    else focusStart();
  });

  const onFocusIn = ({ target }: FocusEvent): void => {
    const row = (target as HTMLElement).closest<HTMLElement>("[data-row]");
    if (!row) return;
    const rows = allRows();
    focused.current = { row, index: rows.indexOf(row) };
    for (const each of rows) each.tabIndex = each === row ? 0 : -1;
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Escape") return focusStart();
    const rows = allRows();
    const index = rows.indexOf((event.target as HTMLElement).closest("[data-row]") as HTMLElement);
    const next = index < 0 ? undefined : indexAfterKey(event, index, rows.length, "vertical");
    if (next === undefined) return;
    if (index === 0 && event.key === "ArrowUp") return focusStart();
    rows[next].focus({ preventScroll: true });
    // A row can be taller than the view, and then its head is what matters.
    (rows[next].offsetHeight > (element.current?.clientHeight ?? 0) ? rows[next].firstElementChild : rows[next])?.scrollIntoView({
      block: "nearest",
    });
  };

  return (
    <>
      <div class={busy ? "progress busy" : "progress"} />
      <div
        class="scroller"
        ref={element}
        aria-busy={busy}
        onFocusIn={onFocusIn}
        onKeyDown={onKeyDown}
        onScroll={({ currentTarget }) => busy || save({ scroll: { ...saved.scroll, [tab]: { list, top: currentTarget.scrollTop } } })}
      >
        <div class="column">{children}</div>
      </div>
    </>
  );
}
