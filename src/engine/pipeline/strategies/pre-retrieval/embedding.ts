import type { Strategy } from "../../stages";

export const embedding: Strategy<"pre-retrieval"> = {
  defaults: {},
  run: async (query, { embed }) => ({ ...query, meaning: await embed(query) }),
};
