import { recentSessions, type RecordServices } from "../handover/recent-sessions";
import { ownWords } from "../language/own-words";
import { LONGEST_TEXT } from "../language/terms";
import { isRequest } from "../records/event-kinds";
import { isSameSession } from "../store/isolation";
import { isQuestion, sentencesOf } from "../text/sentences";
import { distinctWordCount, isAmong, subjectWordsIn, type SubjectWord } from "./subject-words";
import type { SubjectSource, Subjects } from "./subjects";

/** A word that more candidates have than this names no one subject. */
const MOST_WITH_A_WORD = 4;
/** Of a sentence, this share or this many words must be such words of what was told. */
const ON_THE_SUBJECT = { share: 0.25, words: 3 };

/**
 * Whether the person has taken up the subject since, in the reader's own session. The old word would then arrive after the new one.
 * The record is read, as an open session may be in no index. A "drop Redis" is too short for the gate, so less is asked here.
 */
export function hasOwnLastWord(
  { told, prompt, session }: { told: SubjectSource[]; prompt: SubjectWord[]; session: string },
  { postings }: Subjects,
  services: RecordServices,
): boolean {
  const toldAt = Math.max(...told.map(({ time }) => Date.parse(time)));
  const terms = told.flatMap(({ passages }) => passages.flatMap(({ text }) => subjectWordsIn(text).flat()));
  const [rare, known] = [
    new Set(terms.filter((term) => postings.of(term).length <= MOST_WITH_A_WORD)),
    new Set([...terms, ...prompt.flat()]),
  ];
  const amends = (sentence: string): boolean => {
    const words = subjectWordsIn(sentence);
    const shared = distinctWordCount(words.filter((word) => isAmong(word, rare)));
    // This also passes over the prompt itself, which is recorded already.
    const addsSomething = words.some((word) => !isAmong(word, known));
    return (
      addsSomething && shared >= Math.min(ON_THE_SUBJECT.words, distinctWordCount(words) * ON_THE_SUBJECT.share) && !isQuestion(sentence)
    );
  };
  return recentSessions(services)
    .flatMap((each) => (isSameSession(each.session, session) ? each.events() : []))
    .flatMap((event) => (isRequest(event) && event.time > toldAt ? event.text : []))
    .some((text) => sentencesOf(ownWords(text).trim().slice(0, LONGEST_TEXT)).some(amends));
}
