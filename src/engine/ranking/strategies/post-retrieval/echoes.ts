import type { Item } from "../../../index/item";
import type { Strategy } from "../../stages";

/** A question put to memory matches its own repeat perfectly, and would crowd out what answers it. This keeps it from taking the page. */
export const echoes: Strategy<"post-retrieval", { factor: number }> = {
  defaults: { factor: 0.1 },
  run: (candidates, { memory }, { factor }) =>
    memory.reweighed(candidates, ({ slot, score }) => (memory.summary(slot).role === "echo" ? score * factor : score)),
};

/** For those that reach the page all the same, after every step: an answer from memory is never better evidence than what it was made of. */
export function withEchoesLast<Found extends { item: Item; score: number }>(found: Found[]): Found[] {
  const isEcho = ({ item }: Found): boolean => item.entry.role === "echo";
  const others = found.filter((each) => !isEcho(each));
  const least = others.at(-1)?.score ?? Infinity;
  return [...others, ...found.filter(isEcho).map((each) => ({ ...each, score: Math.min(each.score, least) }))];
}
