import type { Claim } from "./claim";
import { phrasesIn, type Phrase } from "./phrases";

export interface Topic {
  name: string;
  members: number[];
}

const MOST_TOPICS = 30;
const TOPICS_A_CLAIM = 2;

/** The subjects that several claims name, the strongest first. A topic keeps the spelling of its first mention, so later claims do not rename it. */
export function topicsOf(claims: Claim[]): Topic[] {
  const mentions = new Map<string, Phrase & { members: number[] }>();
  claims.forEach(({ text }, at) => {
    for (const phrase of phrasesIn(text)) {
      const known = mentions.get(phrase.key);
      if (!known) mentions.set(phrase.key, { ...phrase, members: [at] });
      else if (known.members.at(-1) !== at) known.members.push(at);
    }
  });
  const strength = ({ weight, members }: Phrase & { members: number[] }): number => weight * Math.log(1 + members.length);
  const ranked = [...mentions.values()].filter(({ members }) => members.length >= 2).sort((one, other) => strength(other) - strength(one));
  const topics: Topic[] = [];
  const joined = claims.map((): string[][] => []);
  for (const { name, parts, members: all } of ranked) {
    // "pool" adds nothing for a claim that is under "connection pool".
    const members = all.filter((at) => joined[at].length < TOPICS_A_CLAIM && !joined[at].some((taken) => taken.some((part) => parts.includes(part))));
    if (members.length < 2 || members.every((at) => joined[at].length > 0 && joined[at][0] === joined[members[0]][0] && members.length < 3)) continue;
    for (const at of members) joined[at].push(parts);
    if (topics.push({ name, members }) === MOST_TOPICS) break;
  }
  return topics;
}
