import { oneLine } from "../../../../platform/strings";
import { GREETING, OKAY } from "../../../language/courtesy";
import { haveSameNumbers } from "../../../language/likeness/numbers";
import { shareIn } from "../../../language/likeness/overlap";
import { distinctiveTermsOf, literalsOf, LONGEST_TEXT, termsOf } from "../../../language/terms";
import { TEXT } from "../../../models/chat/schemas";
import { SHARE } from "../../options";
import { askFor } from "../../prompts";
import type { Strategy } from "../../stages";
import { reworded } from "./reworded";

const FRAMES = [
  new RegExp(String.raw`^(?:(?:${GREETING}|${OKAY}|so|um|please)[\s,]+)+`, "i"),
  /^(?:(?:can|could|would|do) you (?:please )?)?(?:tell me|remind me|show me|remember|recall|know|find|look up)(?: (?:about|of|if|whether))? /i,
  /^I (?:forgot|forget|wonder|(?:want|need|would like) to know|(?:don't|can't|cannot) remember)(?: (?:if|whether))? /i,
  /^(?:what|when|where|who|why|how|which) (?:did|does|do|is|are|was|were|has|have) /i,
  /^(?:请问|你还?记得|告诉我|帮我查一下)/,
  /(?:,? (?:again|please|by any chance))?[?？吗呢]+$/i,
];

/** Turns a question as it is spoken into what a note would say. */
export const rewrite: Strategy<"pre-retrieval", { kept_share: number }> = {
  defaults: { kept_share: 0.5 },
  ranges: { kept_share: SHARE },
  async run(query, context, { kept_share }) {
    if (query.text.length > LONGEST_TEXT) return query;
    const task = "Rewrite this search as a short plain statement of what to find. Keep every name, number and identifier.";
    const keepsItsSubject = (text: string): boolean =>
      shareIn(distinctiveTermsOf(query.text), termsOf(text)) >= kept_share &&
      literalsOf(query.text).every((literal) => text.includes(literal)) &&
      haveSameNumbers(text, query.text);
    const written = await askFor(context.ask, { task, input: { search: query.text }, field: "statement", schema: TEXT }, (given) =>
      typeof given === "string" && given.length <= 500 && keepsItsSubject(given) ? oneLine(given) : undefined,
    );
    const text = written ?? FRAMES.reduce((rest, frame) => rest.replace(frame, ""), query.text.trim());
    return text !== query.text && termsOf(text).size > 0 ? reworded(query, text, context) : query;
  },
};
