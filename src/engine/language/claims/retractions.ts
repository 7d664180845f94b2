import { anyOf } from "../../shell/any-of";
import { FORBIDS } from "../../text/negation";
import { CLAUSE_END_OR_COLON, DASH, QUOTATION } from "../../text/sentences";
import { withoutRetort } from "../courtesy";
import { BECAUSE, CHANGE_CUE, PROJECT } from "../cues";
import { markdownSentencesOf } from "../markdown-sentences";
import { ownWords } from "../own-words";
import { departuresIn, relianceOn } from "./departures";
import { LIGHT_WORDS, NEGATING, termOf } from "./lexicon";
import { FRAME, isFirm, STANDING } from "./rules";
import { wordsIn } from "./words";

/**
 * A rule says what must or must not be done, so only a clause that speaks of duty or leave can undo one, and only for good.
 * "The linter doesn't run any more" is a report, and "Don't run the linter" an order for the task at hand.
 */
interface Move {
  /** It names the rule to drop it, lifts a duty, or lifts a ban. */
  does: "dismiss" | "release" | "permit";
  terms: string[];
}

const THE_RULE =
  /\bwhat I (?:said|told you)\b|\b(?:the|that|my|our) (?:\S+ ){0,4}?rule\b(?= (?:about|on|against|that|no|does|is)\b|$)|我(?:之前|刚才|剛才)?[说說](?:[过過])?的/i;
const DISMISSES =
  /^(?:forget|ignore|disregard|scrap|drop|never mind|I take back)\b|\b(?:no longer applies|does(?: not|n['’]t) apply)\b|^(?:忘[掉了记記]|忽略)/i;
const RELEASES = anyOf(
  /^(?:(?:we|let['’]s) )?(?:do(?: not|n['’]t)|never|no longer|no more|stop)\b|^(?:you|we) should(?: not|n['’]t)|^(?:you|we) can (?:stop|skip)\b/i,
  /^(?:there(?:['’]s| is) )?no need\b|^you (?:do(?: not|n['’]t)|no longer) (?:need|have) to\b|\b(?:is|are) (?:(?:not|no longer) (?:needed|required)|(?:now )?optional)\b/,
  /^(?:你|我[们們])?(?:以[后後])?(?:不[用要必]|不需要|[别別]|不(?=再))|不(?:[用要必]|需要)再/,
);
const PERMITS = anyOf(
  /^(?:you|we) (?:can|may)\b(?!['’]t)|^feel free\b|^we (?=(?:now )?use )|(?:\b(?:is|are)|['’]s|['’]re) (?:now )?(?:fine|ok(?:ay)?|allowed)\b/i,
  /^(?:你|我[们們])?(?:[现現]在|以[后後])?可以/,
);
/** Besides the words for a change, stopping and "again" say that it lasts. */
const LASTS = anyOf(/\b(?:stop|no more|after all|(?:fine|ok|allowed) again)\b/i, /再|[现現]在/, CHANGE_CUE, STANDING);
/** It makes an exception, and leaves the rule. */
const LIMITS = anyOf(
  new RegExp(String.raw`\b(?:except|unless|until|but|only|if|once|here|this(?! ${PROJECT}))\b`, "i"),
  /(?:^|[,;] )(?:for|in|on|when|while) (?!this |(?:the )?future)|除非|除了|如果/,
);
const MOVE_END = new RegExp(`${CLAUSE_END_OR_COLON.source}|${DASH}| ${BECAUSE} `, "i");
/** Where a rule goes on from what is done to when and where. */
const CIRCUMSTANCE = / (?:before|after|when|whenever|for|in|on|with|because|so) .*/i;
const NO_SUBJECT = /\b(?:now|any ?more|again|earlier|rule)\b|之前|了/gi;
const LONGEST = 200;

/** The sentences of a person's message that could take a rule back, whichever rules there are. */
export function retractionsIn(message: string): string[] {
  return markdownSentencesOf(ownWords(message)).flatMap(({ text }) => {
    const isPlain = text.length <= LONGEST && isFirm(text) && !LIMITS.test(withoutRetort(text));
    return isPlain && (movesIn(text).length > 0 || ownDepartures(text).length > 0) ? text : [];
  });
}

/** Those of the rules that one of those sentences takes back. */
export function takenBack<Rule extends { text: string }>(retraction: string, rules: Rule[]): Rule[] {
  const [moves, departures] = [movesIn(retraction), ownDepartures(retraction)];
  const named = moves.flatMap(({ does, terms }) => {
    const fitting = does === "dismiss" ? rules.filter(({ text }) => within(terms, termsIn(text))) : [];
    // A word that several rules share names none of them.
    return fitting.length === 1 ? fitting : fitting.filter(({ text }) => within(termsIn(text), terms));
  });
  return rules.filter(
    (rule) =>
      named.includes(rule) ||
      moves.some((move) => undoes(move, rule.text)) ||
      departures.some((departure) => relianceOn(departure, rule.text, "") === "states"),
  );
}

/** One that says more than the rule is an exception. To lift a duty it is enough to name the deed, but leave to push is not leave to push to main. */
function undoes({ does, terms }: Move, rule: string): boolean {
  if (does === "dismiss" || !within(terms, termsIn(rule))) return false;
  return rule.split(MOVE_END).some((clause) => {
    const [asked, ...banned] = clause.split(FORBIDS);
    return within(termsIn(does === "permit" ? banned.join(" ") : asked.replace(CIRCUMSTANCE, "")), terms);
  });
}

function movesIn(sentence: string): Move[] {
  const lasts = LASTS.test(sentence);
  // A quotation is not the speaker's own, so no clause starts inside one.
  return sentence
    .replace(QUOTATION, (quoted) => quoted.replace(/[,;:，；：]/g, " "))
    .split(MOVE_END)
    .flatMap((said): Move | [] => {
      const clause = withoutRetort(said.replace(STANDING, "").trim()).replace(/^(?:please|now) |^[请請]/i, "");
      const move = (does: Move["does"], rest: string): Move | [] => (termsIn(rest).length > 0 ? { does, terms: termsIn(rest) } : []);
      if (THE_RULE.test(clause) && DISMISSES.test(clause))
        return move("dismiss", clause.replace(DISMISSES, " ").replace(/\b(?:said|told|against)\b|(?:刚才|剛才)?[说說][过過]?的/gi, " "));
      const form = lasts ? [RELEASES, PERMITS].find((each) => each.test(clause)) : undefined;
      const rest = form ? clause.replace(form, " ").replace(/^\s*(?:need|have) to\b|\bno longer\b/i, " ") : "";
      // A second negation turns it round again.
      if (!form || FORBIDS.test(rest)) return [];
      return move(form === RELEASES ? "release" : "permit", rest);
    });
}

/** "We switched to pnpm". What a program has switched to is a report. */
function ownDepartures(sentence: string): ReturnType<typeof departuresIn> {
  return /^(?:we\b|我[们們])/i.test(withoutRetort(sentence)) ? departuresIn(sentence) : [];
}

/** Synonyms are one term, since a rule is taken back in other words. An adverb is seldom said again. */
function termsIn(text: string): string[] {
  return wordsIn(text.replace(FRAME, " ").replace(NO_SUBJECT, " ").replace(new RegExp(FORBIDS, "gi"), " "))
    .flatMap(({ lower }) => lower.split(/[ -]/))
    .filter((word) => word !== "" && !LIGHT_WORDS.has(word) && !NEGATING.has(word) && !/^[a-z]{4,}ly$/.test(word))
    .map(termOf);
}

function within(part: string[], whole: string[]): boolean {
  return part.length > 0 && part.every((term) => whole.includes(term));
}
