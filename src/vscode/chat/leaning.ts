import { parseQuery } from "../search/query-filters";

/**
 * How a question leans on the one before. One that `refers` is about the same thing: "why did we choose it?"
 * One that `varies` brings words that may narrow the old subject or replace it: "and in staging?", "does this cluster use DNS?"
 */
export type Leaning = "refers" | "varies";

/** Stop words would not do: it takes the part that each of them plays in a question. */
const classOf = (words: string): Set<string> => new Set(words.split(/\s+/));

const ASKING = classOf("what which who whom whose why how when where 什么 为什么 怎么 怎样 如何 哪里 哪个 哪些 多少 谁 吗");
const AUXILIARY = classOf("is are was were am be been s do does did has have had ve can could should would will ll must t not 是");
const JOINING = classOf("and but so or if because 那 那么");
const DOER = classOf("i we you who what");
const PRONOUN = classOf("it its they them their he him his she her 它 它们 他 她 他们");
const DEMONSTRATIVE = classOf("this that these those 这 那 这个 那个 这些 那些 这样 那样 这是 那是 这么");
/** They point back only as a question's last word. */
const TRAILING = classOf("there then more instead too again one ones");
const OTHER_GRAMMAR = classOf(`a an the any some our my your me us of in on at to for from with about by as over since after before
  else tell explain say mean come go exactly please really ok okay details example examples up out long many much often 的 了 呢 我们 我 你 在 时候`);
const GRAMMAR = [ASKING, AUXILIARY, JOINING, DOER, PRONOUN, DEMONSTRATIVE, TRAILING, OTHER_GRAMMAR];

/** "This project" and "this week" point at where and when the user is. */
const HERE_AND_NOW =
  /\b(?:this|these) (?:project|repo|repository|workspace|codebase|monorepo|app|application|product|team|machine|morning|afternoon|evening|week|weekend|sprint|month|quarter|year|days)\b|这个?(?:项目|仓库|工程|周|星期|月)/gi;
/** An "it" that only holds the place of what follows, as in "is it safe to…" and "how long does it take to…". */
const EMPTY_IT = /\bit(?=(?:['’]s| is| was| be)? (?:(?!\w+(?:ed|ing)\b)(?:make )?\w+ (?:to|if|when)|(?:true |possible )?that) \S+)/gi;
const BEFORE_EMPTY_IT = /\b(?:is|was|isn['’]t) $/i;
const AFTER_EMPTY_IT = /^(?:['’]s| is| was| be| takes?| costs?| means?| matters?| makes? sense)\b/i;
/** A question with more words of its own finds its notes without help. */
const MOST_OWN_WORDS = 4;

/** Nothing for a question that names its own subject. Being short is not enough: "penguin eggs" is a new one. */
export function leaningOf(question: string, earlier: string): Leaning | undefined {
  const text = parseQuery(question)
    .query.replace(HERE_AND_NOW, "the here")
    .replace(EMPTY_IT, (it, at: number, all: string) =>
      BEFORE_EMPTY_IT.test(all.slice(0, at)) || AFTER_EMPTY_IT.test(all.slice(at + it.length)) ? "the" : it,
    );
  const words = wordsOf(text);
  const own = words.filter(isOwn);
  if (own.length > MOST_OWN_WORDS) return undefined;
  const said = new Set(wordsOf(earlier));
  if (own.length <= Number(words.includes("else"))) return "refers";
  const pointer = words.findIndex((_, at) => pointsBack(words, at, said));
  if (pointer >= 0) {
    const [word, next = ","] = words.slice(pointer);
    return /^(this|these)$/.test(word) && isOwn(next) && !said.has(next) && own.length > 1 ? "varies" : "refers";
  }
  const rest = words.join(" ").replace(/^(?:(?:and|but|so|ok|okay) )?(?:what|how) about |^(?:and|but|or|那|那么) | 呢$/g, "");
  const isFragment = rest !== words.join(" ") && !rest.split(" ").some((word, at) => ASKING.has(word) || (at === 0 && AUXILIARY.has(word)));
  return isFragment ? "varies" : undefined;
}

function pointsBack(words: string[], at: number, said: Set<string>): boolean {
  const [word, next] = [words[at], words.at(at + 1)];
  // A pronoun looks first to an earlier clause: "what is DNS, and who runs it?"
  const clause = words.slice(0, at).findLastIndex((each) => each === "," || JOINING.has(each) || ASKING.has(each));
  if (words.slice(0, Math.max(clause, 0)).some(isOwn)) return false;
  if (PRONOUN.has(word)) return true;
  if (next === undefined) return DEMONSTRATIVE.has(word) || TRAILING.has(word);
  if (!DEMONSTRATIVE.has(word)) return false;
  // "Who said that we use tabs?"
  if (word === "that" && /^(i|we|you|the|a|an|our)$/.test(next) && at > 0 && isOwn(words[at - 1])) return false;
  // After a name, as in "the script that builds" or "TLS on this server", it must go with a word that was used before.
  const isAfterName = words.slice(0, at).some((each, place) => isOwn(each) && place > 0 && !DOER.has(words[place - 1]));
  return !isAfterName || (isOwn(next) && said.has(next));
}

function isOwn(word: string): boolean {
  return word !== "," && !GRAMMAR.some((each) => each.has(word));
}

/** In lower case, with the commas between clauses. */
function wordsOf(text: string): string[] {
  const plain = text
    .toLowerCase()
    .replace(/n['’]t\b/g, " not")
    .replace(/['’]/g, " ");
  return [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(plain)].flatMap(({ segment, isWordLike }) =>
    isWordLike ? segment : /[,;，；]/.test(segment) ? "," : [],
  );
}
