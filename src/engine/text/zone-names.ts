import { UNIT_MS } from "../../platform/local-time";

/** Hours ahead of UTC, or a place for names that follow summer time. Of several, the machine's own is meant, or else the first. */
// prettier-ignore
const ZONES: Partial<Record<string, number[] | string>> = {
  UTC: [0], GMT: [0], WET: [0], WEST: [1], BST: [1], CET: [1], CEST: [2], EET: [2], EEST: [3], MSK: [3], SAST: [2],
  WIB: [7], HKT: [8], SGT: [8], JST: [9], KST: [9], AWST: [8], ACST: [9.5], ACDT: [10.5], AEST: [10], AEDT: [11], NZST: [12], NZDT: [13],
  HST: [-10], AKST: [-9], AKDT: [-8], PST: [-8], PDT: [-7], MST: [-7], MDT: [-6], CST: [-6, 8], CDT: [-5], EST: [-5], EDT: [-4], BRT: [-3],
  PT: "America/Los_Angeles", MT: "America/Denver", CT: "America/Chicago", ET: "America/New_York",
};

/** Capitals only: `14:30 est. 2h` and `14:30 west wing` name none. */
const NAME = /^ ?(?:\(([A-Z]{2,4})\)|([A-Z]{2,4})\b(?![+-]\d))/;

/** A time that was read as local, put right if the text after its clock starts with a zone's name, and that name's length. */
export function inNamedZone(local: Date, afterClock: string): { date: Date; length: number } {
  const name = NAME.exec(afterClock);
  const zone = name && ZONES[name[1] ?? name[2]];
  if (!zone) return { date: local, length: 0 };
  const own = -local.getTimezoneOffset() / 60;
  const at = (hours: number): Date => new Date(local.getTime() + (own - hours) * UNIT_MS.h);
  const hours = typeof zone === "string" ? hoursIn(zone, at(hoursIn(zone, local))) : zone.includes(own) ? own : zone[0];
  return { date: at(hours), length: name[0].length };
}

function hoursIn(timeZone: string, moment: Date): number {
  return Number(moment.toLocaleString("en", { timeZone, timeZoneName: "shortOffset" }).split("GMT")[1]);
}
