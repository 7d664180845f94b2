import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { countsLabel } from "../../api/labels";
import type { ActiveDay } from "../../api/curation";
import { indexAfterKey } from "../parts/keyboard";
import { barsOf, openingPeriods, periodsAfterChoosing, type Bar, type DayRange } from "./bars";
import { periodLabel } from "./wording";

const NARROWEST_BAR_PX = 9;
const SERIES: { kind: string; label: string; sizeOf: (bar: Bar) => number }[] = [
  { kind: "command", label: "Commands", sizeOf: ({ commands, failures }) => Math.max(0, commands - failures) },
  { kind: "failure", label: "Failures", sizeOf: ({ failures }) => failures },
  { kind: "fix", label: "Fixes", sizeOf: ({ fixes }) => fixes },
  { kind: "session", label: "Sessions", sizeOf: ({ sessions }) => sessions },
  { kind: "dated-note", label: "Notes", sizeOf: ({ notes }) => notes },
];

interface ChartProps {
  days: ActiveDay[];
  periods: DayRange[];
  onChange: (periods: DayRange[]) => void;
}

export function ActivityChart({ days, periods, onChange }: ChartProps): VNode {
  const element = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(0);
  const [pointed, setPointed] = useState<number>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setRoom(Math.floor(contentRect.width / NARROWEST_BAR_PX)));
    observer.observe(element.current as Element);
    return () => observer.disconnect();
  }, []);

  const { recent, earlier } = openingPeriods(days);
  const shown = periods.findLast(({ first, last }) => first !== last) ?? recent;
  const bars = useMemo(() => barsOf(days, shown, room), [days, shown.first, shown.last, room]);
  const tallest = Math.max(1, ...bars.map((bar) => SERIES.reduce((sum, { sizeOf }) => sum + sizeOf(bar), 0)));
  const chosen = bars.findIndex(({ first, last }) => first === periods.at(-1)?.first && last === periods.at(-1)?.last);
  const active = Math.min(pointed ?? (chosen < 0 ? Infinity : chosen), bars.length - 1);
  const describe = (bar: Bar): string => `${periodLabel(bar)}: ${countsLabel(bar) || "nothing"}`;
  const choose = (bar: Bar): void => onChange(periodsAfterChoosing(periods, bar));

  const showEarlier = (period: DayRange): void => {
    onChange([period]);
    element.current?.focus();
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    setPointed(indexAfterKey(event, active, bars.length, "horizontal") ?? pointed);
    if (event.key === "Escape") onChange(periods.slice(0, -1));
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    choose(bars[active]);
  };

  return (
    <div>
      <div
        class="chart"
        ref={element}
        role="listbox"
        tabIndex={0}
        aria-label="Activity"
        aria-orientation="horizontal"
        aria-activedescendant={`bar-${active}`}
        onKeyDown={onKeyDown}
        onFocus={() => setPointed(active)}
        onBlur={() => setPointed(undefined)}
        onMouseLeave={() => setPointed(undefined)}
      >
        {bars.map((bar, at) => (
          <div
            key={bar.first}
            id={`bar-${at}`}
            class={at === active ? "bar active" : "bar"}
            role="option"
            aria-selected={at === chosen}
            aria-label={describe(bar)}
            onMouseMove={() => setPointed(at)}
            onClick={() => choose(bar)}
          >
            {SERIES.map(
              ({ kind, sizeOf }) =>
                sizeOf(bar) > 0 && <span key={kind} class={`fill ${kind}`} style={{ height: `${(sizeOf(bar) / tallest) * 100}%` }} />,
            )}
          </div>
        ))}
      </div>
      <div class="under-chart">
        {earlier && shown === recent && (
          <button class="link" onClick={() => showEarlier(earlier)}>
            Earlier
          </button>
        )}
        <div class="caption name">{pointed === undefined ? periodLabel(shown) : describe(bars[active])}</div>
        <ul class="legend" aria-hidden="true">
          {SERIES.filter(({ sizeOf }) => bars.some(sizeOf)).map(({ kind, label }) => (
            <li key={kind}>
              <span class={`swatch fill ${kind}`} />
              {label}
            </li>
          ))}
        </ul>
      </div>
    </div>
  );
}
