import { DEFAULT_PROFILE, type PROFILE_NAMES } from "../../api/settings";
import { count } from "../../platform/strings";
import type { Card, ProfileChoice } from "../../vscode/panel/messages";

/** A graph and tiers: the two that are least like a plain index. */
const CONTRASTS: (typeof PROFILE_NAMES)[number][] = [DEFAULT_PROFILE, "hipporag2", "memgpt"];

/** The hits of each profile that has answered. */
export type Answers = Map<string, Card[]>;

export interface Sharing {
  kind: "all" | "some" | "alone";
  /** Each other profile, with its rank for the entry if it found it. */
  elsewhere: { profile: string; rank?: number }[];
}

/** What was chosen, less profiles that have gone. Until then, the one in force and two others. */
export function comparedProfiles(profiles: ProfileChoice[], chosen?: string[]): ProfileChoice[] {
  const inForce = profiles.filter(({ active }) => active).map(({ name }) => name);
  const names = chosen ?? [...new Set([...inForce, ...CONTRASTS])].slice(0, CONTRASTS.length);
  return names.flatMap((name) => profiles.find((profile) => profile.name === name) ?? []);
}

export function cardKeyOf({ entry }: Card): string {
  return `${entry.path} ${entry.id}`;
}

/** Nothing until there is another answer to hold it against. */
export function sharingOf(card: Card, own: string, answers: Answers): Sharing | undefined {
  if (!answers.has(own) || answers.size < 2) return undefined;
  const elsewhere = [...answers]
    .filter(([profile]) => profile !== own)
    .map(([profile, cards]) => ({ profile, rank: cards.findIndex((each) => cardKeyOf(each) === cardKeyOf(card)) + 1 || undefined }));
  const found = elsewhere.filter(({ rank }) => rank).length;
  return { kind: found === 0 ? "alone" : found === elsewhere.length ? "all" : "some", elsewhere };
}

export function describeOverlap(answers: Answers): string {
  const finders = new Map<string, number>();
  for (const cards of answers.values()) for (const key of new Set(cards.map(cardKeyOf))) finders.set(key, (finders.get(key) ?? 0) + 1);
  if (answers.size < 2 || finders.size === 0) return "";
  const foundBy = (profiles: number): number => [...finders.values()].filter((each) => each === profiles).length;
  const [all, one] = [foundBy(answers.size), foundBy(1)];
  const groups: [amount: number, who: string][] = [
    [all, answers.size === 2 ? "both profiles" : `all ${answers.size} profiles`],
    [finders.size - all - one, "several"],
    [one, "only one"],
  ];
  const parts = groups.flatMap(([amount, who]) => (amount > 0 ? `${amount} by ${who}` : []));
  return `${count(finders.size, "entry", "entries")} found: ${parts.join(", ")}`;
}
