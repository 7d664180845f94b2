import { withEnglishTimes } from "../../../text/chinese-times";
import { findPeriod, type Period } from "../../../text/periods";
import { QUOTED_PHRASE } from "../../../text/query-terms";
import { spacedWords } from "../../../text/spaced-words";
import { ENGLISH_STOP_WORDS } from "../../../text/stop-words";
import { tokenize } from "../../../text/tokenizer";
import type { Strategy } from "../../stages";

/** Words that ask what happened, and are no subject. */
const ASKING = `happen work done go went gone get got up out make made accomplish achieve finish complete change busy new so far everything
  anything show tell give list remind catch summarize summarise summary recap overview please session activity progress thing stuff task note`;
/** After these, even such a word is a subject: "what happened to the task list". */
const ABOUT = /\b(?:to|with|about|in|on|for) (?:the|my|our) (?:\w+ )?$/i;
const ASKING_IN_CHINESE = /^[做干发生事情些我们了都有过什么啥忙在的总结一下工作哪自从]+$/;
const PAST_TENSE = /\b(did|was|were|had|happened|done|been|got|went)\b|[了过]/i;
const PRESENT_TENSE = /\b(do|does|don['’]t|is|are|can|should|must|will|happens|never|always|every)\b/i;
/** Too vague to rank a subject by, but with no subject it can only ask for the latest work. */
const LATELY = /\b(?:lately|recently)\b|最近/i;

let asking: Set<string> | undefined;

/** Finds a day or period in the query, such as "last Tuesday" or "since March". */
export const period: Strategy<"pre-retrieval"> = {
  defaults: {},
  run(query) {
    if (query.text.length > 1000) return query;
    // What is in quotes is to be found as written.
    const written = withEnglishTimes(query.text.replace(QUOTED_PHRASE, " quoted ").replace(/\s+/g, " "));
    const named = findPeriod(written, query.now);
    const text = named ? written : written.replace(LATELY, " the past week ");
    const found = named ?? (text === written ? undefined : findPeriod(text, query.now));
    if (!found) return query;
    const isPast = PAST_TENSE.test(text);
    // "What happens on Friday" is about no one day.
    if (found.kind === "name" && !isPast && PRESENT_TENSE.test(text) && !/^since/i.test(text.slice(found.start))) return query;
    const [before, after] = [text.slice(0, found.start), text.slice(found.end)];
    asking ??= new Set(tokenize(ASKING).map(({ term }) => term));
    const rest = `${before} ${after}`;
    const subject = tokenize(rest).flatMap(({ term, kind, start }) =>
      kind === "stop" || (asking?.has(term) && !ABOUT.test(rest.slice(0, start))) || ASKING_IN_CHINESE.test(term) ? [] : term,
    );
    const isQuestion = /\p{L}/u.test(rest);
    if (!named && (subject.length > 0 || !isQuestion)) return query;
    const phrases = subject.length === 0 && isQuestion ? [] : wordingsOf(found, text);
    return { ...query, period: { since: found.since, until: found.until, alone: subject.length === 0, subject, phrases } };
  },
};

/** Any old note may say "yesterday", so such a word counts only beside the same word as in the query. */
function wordingsOf({ words, end, kind }: Period, text: string): string[] {
  const own = words.replace(/^the /i, "");
  if (kind || /\d/.test(own)) return [spacedWords(own)];
  const next = /^(?:['’]s)? (\w+)/.exec(text.slice(end));
  return next && !ENGLISH_STOP_WORDS.has(next[1].toLowerCase()) ? [spacedWords(own + next[0])] : [];
}
