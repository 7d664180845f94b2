import { ACTIVITY_COUNTS, NO_ACTIVITY, type ActiveDay } from "../../api/curation";
import { shifted, spanOf, type Unit } from "../../platform/calendar";
import { DAY_MS, localDay } from "../../platform/local-time";

/** Local days as `YYYY-MM-DD`, both included. */
export interface DayRange {
  first: string;
  last: string;
}

export type Bar = DayRange & Omit<ActiveDay, "day">;

const FEWEST_DAYS = 14;
const MOST_DAYS = 366;

/** About how many days each has. */
const UNITS: [Unit, number][] = [
  ["day", 1],
  ["week", 7],
  ["month", 30],
  ["year", 365],
];

export function dateOf(day: string): Date {
  return new Date(`${day}T00:00`);
}

/** Up to the last active day. A few bars never fill the chart, and one old note never flattens it: that waits in `earlier`. */
export function openingPeriods(days: ActiveDay[]): { recent: DayRange; earlier?: DayRange } {
  const last = days[days.length - 1].day;
  const back = (count: number): string => localDay(shifted(dateOf(last), "day", 1 - count));
  const inReach = days.findIndex(({ day }) => day >= back(MOST_DAYS));
  const recent = { first: [days[inReach].day, back(FEWEST_DAYS)].sort()[0], last };
  return inReach === 0 ? { recent } : { recent, earlier: { first: days[0].day, last: localDay(shifted(dateOf(recent.first), "day", -1)) } };
}

/** In the finest unit of which about `room` bars cover the period. */
export function barsOf(days: ActiveDay[], period: DayRange, room: number): Bar[] {
  const end = dateOf(period.last);
  const length = Math.round((end.getTime() - dateOf(period.first).getTime()) / DAY_MS) + 1;
  // A month always opens into days, so that each step of zoom leads somewhere.
  const [unit] = UNITS.find(([, days]) => length / days <= Math.max(room, 31)) ?? UNITS[UNITS.length - 1];
  const endOf = (date: Date): Date => dateOf(localDay(new Date(spanOf(unit, date).until)));
  const bars: Bar[] = [];
  for (let start = dateOf(period.first); start <= end; start = shifted(endOf(start), "day", 1)) {
    const [first, last] = [localDay(start), localDay(endOf(start) < end ? endOf(start) : end)];
    const bar = { first, last, ...NO_ACTIVITY };
    for (const day of days.filter(({ day }) => day >= first && day <= last)) for (const kind of ACTIVITY_COUNTS) bar[kind] += day[kind];
    bars.push(bar);
  }
  return bars;
}

/** A longer period zooms the chart in. A day takes the place of another day, and choosing it again lets it go. */
export function periodsAfterChoosing(periods: DayRange[], { first, last }: DayRange): DayRange[] {
  const zooms = periods.filter((period) => period.first !== period.last);
  const chosen = periods.at(-1);
  return chosen?.first === first && chosen.last === last ? zooms : [...zooms, { first, last }];
}
