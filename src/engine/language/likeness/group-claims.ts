import { groupBy } from "../../../platform/grouping";
import { areRelated, fillOneFrame, mustStayApart, paraphraseScore } from "./paraphrase";
import type { Claim, Closeness } from "../claims/claim";
import { readClaim, type Reading } from "../claims/reading";
import { TermIndex } from "../claims/term-index";

/** Every index once. Paraphrases of one fact share a group, the most representative first; groups are in order of first mention. */
export function groupClaims(claims: Claim[], closeness?: Closeness): number[][] {
  const { readings, copies } = readDistinct(claims);
  return groupReadings(readings, closeness).map((group) => group.flatMap((at) => copies[at]));
}

/** Reads each text once, and lists where its copies are. */
export function readDistinct(claims: Claim[]): { readings: Reading[]; copies: number[][] } {
  const keys = claims.map(({ text }) =>
    text
      .toLowerCase()
      .replace(/\s+/g, " ")
      .replace(/[ .。!]$/, ""),
  );
  const copies = [...groupBy([...keys.keys()], (at) => keys[at]).values()];
  return { readings: copies.map(([first]) => readClaim(claims[first])), copies };
}

/** Joining two groups compares every member with every other, so a group holds at most this many wordings. */
const MOST_WORDINGS = 60;

export function groupReadings(readings: Reading[], closeness?: Closeness): number[][] {
  const links: { one: number; other: number; strength: number }[] = [];
  const centrality = new Float64Array(readings.length);
  for (const [one, other] of new TermIndex(readings.map(({ terms }) => terms)).pairs()) {
    const strength = paraphraseScore(readings[one], readings[other], closeness);
    if (strength > 0 && !mustStayApart(readings[one], readings[other])) links.push({ one, other, strength });
  }
  const groupOf = readings.map((_, at) => [at]);
  const refused = new Set<string>();
  for (const { one, other, strength } of links.sort((a, b) => b.strength - a.strength)) {
    const [kept, joining] = [groupOf[one], groupOf[other]];
    if (kept !== joining) {
      const key = `${kept[0]} ${joining[0]}`;
      if (
        refused.has(key) ||
        !canJoin(
          kept.map((at) => readings[at]),
          joining.map((at) => readings[at]),
          closeness,
        )
      ) {
        refused.add(key);
        continue;
      }
      for (const at of joining) (groupOf[at] = kept).push(at);
    }
    centrality[one] += strength;
    centrality[other] += strength;
  }
  return [...new Set(groupOf)].map((group) => group.sort((one, other) => centrality[other] - centrality[one] || one - other));
}

/** A vague statement is like two that contradict each other, and must not bring them together. */
function canJoin(group: Reading[], joining: Reading[], closeness?: Closeness): boolean {
  if (group.length + joining.length > MOST_WORDINGS) return false;
  // Between two established groups, a rare swapped word is more likely a synonym than another fact.
  let doubts = Math.min(group.length, joining.length) < 2 ? 0 : Math.floor((group.length * joining.length) / 4);
  return group.every((one) =>
    joining.every(
      (other) => !mustStayApart(one, other) && ((areRelated(one, other, closeness) && !fillOneFrame(one, other)) || doubts-- > 0),
    ),
  );
}
