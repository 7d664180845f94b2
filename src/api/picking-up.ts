import { HOST_NAMES } from "./names";

const LEAD = String.raw`^\W*(?:(?:ok(?:ay)?|so|now|please|let['’]?s|can you|help me)\W+)*`;
const GO_ON = String.raw`(?:continue|resume|carry on|keep going|pick (?:it |this )?up|take over|hand-?over|(?:请|請)?(?:继续|繼續))`;
const WHERE = String.raw`\b(?:where (?:was I|were we)|(?:left|leave) off|catch me up|(?:last|latest|previous) session|(?:was I|were we) (?:doing|working))\b|上次`;
const HOST_WORDS = HOST_NAMES.flatMap((name) => name.split("-")).join("|");
/** Words that name no subject of their own. */
const FILLER = new RegExp(
  String.raw`\b(?:where|what|did|do|from|on|with|in|of|the|my|our|I|we|you|it|was|is|please|last|latest|previous|current|unfinished|work|working|task|session|agent|stopped|happened|${HOST_WORDS})\b|做到哪[里裡儿]?了?|的?(?:工作|任[务務])|吧`,
  "gi",
);
const ASKS = new RegExp(`${LEAD}${GO_ON}(?![a-z])|${WHERE}`, "gi");

/** Whether a request asks to go on from where work stopped, and whether that is `all` that it asks. */
export function asksToPickUp(request: string): "all" | "also" | undefined {
  const rest = request.replace(ASKS, " ");
  if (rest === request) return undefined;
  return /[\p{L}\p{N}]/u.test(rest.replace(FILLER, "")) ? "also" : "all";
}
