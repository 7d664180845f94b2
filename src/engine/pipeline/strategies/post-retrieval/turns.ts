import type { Strategy } from "../../stages";

/** A turn that only asks resembles the query and answers nothing. The turn that opens a conversation tends to say what it is about. */
export const turns: Strategy<"post-retrieval", { asking_penalty: number; opening_bonus: number }> = {
  defaults: { asking_penalty: 0.3, opening_bonus: 0.2 },
  run: (candidates, { memory }, options) =>
    memory.sorted(
      candidates.map(({ slot, score }) => {
        const { role, asking, previous, next } = memory.summary(slot);
        const bonus = !previous && next ? options.opening_bonus : 0;
        return { slot, score: role === "turn" ? score * (1 - options.asking_penalty * asking) * (1 + bonus) : score };
      }),
    ),
};
