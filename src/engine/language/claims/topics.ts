import { topicCandidatesIn } from "./phrases";

export interface Topic {
  name: string;
  members: number[];
}

interface Candidate extends Topic {
  parts: string[];
  /** How many claims have it as a name, and as a whole noun phrase. */
  named: number;
  whole: number;
}

const MOST_TOPICS = 30;
const TOPICS_A_CLAIM = 2;

/** The subjects that several claims name, the strongest first. A topic is spelled as at its first mention, so later claims do not rename it. */
export function topicsOf(claims: string[]): Topic[] {
  const topics: Topic[] = [];
  const joined = claims.map((): Candidate[] => []);
  for (const candidate of candidatesOf(claims).sort((one, other) => strengthOf(other) - strengthOf(one))) {
    // "pool" adds nothing for a claim that is under "connection pool".
    const fresh = candidate.members.filter((at) => !joined[at].some(({ parts }) => parts.some((part) => candidate.parts.includes(part))));
    const members = fresh.filter((at) => joined[at].length < TOPICS_A_CLAIM);
    if (members.length < 2 || fresh.length <= candidate.members.length / 2) continue;
    const mirrors = joined[members[0]].some(
      (taken) => members.length > taken.members.length / 2 && members.every((at) => joined[at].includes(taken)),
    );
    if (mirrors) continue;
    for (const at of members) joined[at].push(candidate);
    if (topics.push({ name: candidate.name, members }) === MOST_TOPICS) break;
  }
  return topics;
}

function candidatesOf(claims: string[]): Candidate[] {
  const candidates = new Map<string, Candidate>();
  claims.forEach((text, at) => {
    for (const { name, parts, named, whole } of topicCandidatesIn(text)) {
      const key = parts.join(" ");
      const candidate = candidates.get(key) ?? { name, parts, members: [], named: 0, whole: 0 };
      candidates.set(key, candidate);
      if (candidate.members.at(-1) === at) continue;
      candidate.members.push(at);
      candidate.named += Number(named);
      candidate.whole += Number(whole);
    }
  });
  // One that is seldom whole is a verb, or a piece of a longer name.
  return [...candidates.values()].filter((each) => each.members.length >= leastMembers(each) && each.whole >= each.members.length / 4);
}

/** Two claims may share one word by chance, be it in a code span. */
function leastMembers({ name, named }: Candidate): number {
  return /^[a-z]+$/.test(name) || (named === 0 && /^[a-z]+$/i.test(name)) ? 3 : 2;
}

/** A phrase or a name says more than a common word, however often that occurs. */
function strengthOf({ name, parts, members, named }: Candidate): number {
  const weight = parts.length > 1 && name.length > 2 ? 2 : named >= members.length / 2 ? 1.5 : 0.8;
  return weight * Math.log(1 + members.length);
}
