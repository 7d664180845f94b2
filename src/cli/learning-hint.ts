import { learningOffer, mayOfferLearning } from "../api/learning-text";
import type { Memory } from "../api/memory";

/** Only while no model is chosen and sessions are unread. */
export async function learningHint(memory: Pick<Memory, "settings" | "backlog">): Promise<string | undefined> {
  if (!mayOfferLearning(await memory.settings())) return undefined;
  const { sessions } = await memory.backlog();
  if (sessions === 0) return undefined;
  return `${learningOffer({ sessions })} Run \`memory setup HOST --learn\`, or ask your agent to call memory_learn.`;
}
