import { withoutTicks } from "../../../platform/markdown";
import { ANY_MASK } from "../../../platform/strings";
import { stem } from "../../text/tokenizer";
import { LIGHT_WORDS, NEGATING, POLES, RIVAL_FAMILY } from "./lexicon";
import { wordsIn, type Word } from "./words";

export interface Phrase {
  /** As written. */
  name: string;
  /** The stems of its words, so the same for every inflection. */
  parts: string[];
  /** An identifier or a proper name. */
  named: boolean;
  /** Here it ends where a noun phrase ends, and starts as one does. */
  whole: boolean;
}

const LONGEST_PHRASE = 3;
const stems = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/).map(stem));
const NEVER_IN_A_NAME =
  stems(`ok commit update add adding create remove delete return provide contain become remain mean want know think see show give find found try ensure follow
  exist apply expire happen appear seem look say tell ask write wrote ran run send sent receive other another same different several multiple new next last
  good bad better best full simple easy few less like able unless until if else however therefore then down below above two three http https
  新增 添加 实现 修复 完成 发现 确认 返回 运行 执行 后续 所有 全部 其他 直接 如果 需 无需 之间 以及 或者 只 仅 每 各 按 做 加 改 等 后 前 新 全 选 删`);
/** Fine inside a phrase, too vague alone. */
const VAGUE =
  stems(`file code data time issue problem error change step example case option type name number line list item result user work feature version
  system process note detail content information approach point end today day week fix task bug state set default support check 问题 文件 代码 改动 方法 内容 功能 用户 时间 结果`);
const BEFORE_A_NOUN = /^(?:the|an?|our|your|their|its|each|every|this|of|for|in|on|with|from|by|about)$/;
/** One ideograph beside a Latin word is nearly always a verb, or half a word. */
const STRAY_CHARACTER = /^\p{sc=Han} ?\w|\w ?\p{sc=Han}$/u;
const AFTER_A_VERB = /^(?:the|an?|our|your|their|its|all|it|them)$/;

/**
 * The noun phrases and identifiers of a statement: the runs of words between those that cannot be in one.
 * The tagger behind `taggedPhrasesOf` would not do, since it knows no Chinese and a topic may be any part of a phrase.
 */
export function topicCandidatesIn(statement: string): Phrase[] {
  const text = statement.slice(0, 600).replace(ANY_MASK, ",");
  const words = wordsIn(text);
  const touches = (at: number): boolean => at > 0 && at < words.length && text.slice(words[at - 1].end, words[at].start).trim() === "";
  const nounLike = words.map((word, at) => isNounLike(word) && (word.named || !touches(at + 1) || !AFTER_A_VERB.test(words[at + 1].lower)));
  const phrases: Phrase[] = [];
  for (let first = 0; first < words.length; first++) {
    const opens = !touches(first) || !nounLike[first - 1];
    const introduced = first > 0 && BEFORE_A_NOUN.test(words[first - 1].lower);
    for (let last = first; last < first + LONGEST_PHRASE && nounLike[last] && (last === first || touches(last)); last++) {
      const run = words.slice(first, last + 1);
      const parts = run.map(({ lower }) => stem(lower));
      const name = withoutTicks(text.slice(run[0].start, words[last].end));
      if (STRAY_CHARACTER.test(name) || name.length < 2 || name.length > 60 || (run.length === 1 && VAGUE.has(parts[0]))) continue;
      const named = run.length === 1 && (run[0].named || RIVAL_FAMILY.has(parts[0]));
      const closes = !touches(last + 1) || !nounLike[last + 1] || /[^s]s$/.test(words[last + 1].lower);
      phrases.push({ name, parts, named, whole: opens && closes && (named || introduced || run.length > 1 || /\p{sc=Han}/u.test(name)) });
    }
  }
  return phrases;
}

function isNounLike({ lower, written, named }: Word): boolean {
  if (
    LIGHT_WORDS.has(lower) ||
    NEGATING.has(lower) ||
    /^[\d#]|['’\p{sc=Hiragana}]|^(?=.*\d)[\da-f]{7,}$|:\/\//u.test(lower) ||
    /^[a-z]$/.test(lower)
  )
    return false;
  if (named && !/^\p{Lu}\p{Ll}+$/u.test(written)) return true;
  return !POLES.has(stem(lower)) && !NEVER_IN_A_NAME.has(stem(lower)) && !/..(?:[^e]ed|ly)$/.test(lower);
}
