import { lastHeadingOf, type Entry } from "../../api/entry";
import { taggedPhrasesOf } from "../language/grammar";
import { REQUEST } from "../language/headline";
import { ownWords, withoutForeignText } from "../language/own-words";
import { isEdit } from "../records/event-kinds";
import { parseSection } from "../records/record-format";
import { eventsAmong, turnsOf, type IndexedEvent } from "../records/turns";
import { ASKS, isQuestion, sentencesOf } from "../text/sentences";
import { distinctWordCount, isAmong, subjectWordsIn } from "./subject-words";
import type { SubjectSource } from "./subjects";

/** A message of the person's, and what the agent made of it. */
interface Exchange {
  entry: Entry;
  text: string;
  reply: string;
  /** The agent edited or ran something. */
  ledToWork: boolean;
}

const LEAST_WORDS = 2;
const MOST_PASSAGES = 12;
/** A subject may be taken up again after this many others. */
const OPEN_THREADS = 3;
/** In characters. A reply's start names the subject, often by the code's own names, which the person leaves out. */
const READ_OF_A_REPLY = { toMatch: 400, toFollow: 1000 };
/** In talk, one shared word carries a thread on. After a piece of work a new subject is the likelier, and it takes this share of a message's words. */
const SHARED_AFTER_WORK = 0.25;

/** The person's own words in one record, subject by subject. */
export function threadsIn(entries: Entry[], isWithdrawn: (entry: Entry) => boolean): SubjectSource[] {
  const threads: { candidate: SubjectSource; terms: Set<string> }[] = [];
  exchangesIn(entries, isWithdrawn).forEach(({ entry, text: said, reply, ledToWork }, at, turns) => {
    const text = ownWords(said).trim();
    const words = subjectWordsIn(text);
    if (distinctWordCount(words) < LEAST_WORDS) return;
    const before = turns[at - 1] as Exchange | undefined;
    const isAnswer = ASKS.test(before?.reply ?? "");
    const least = before?.ledToWork ? Math.max(2, distinctWordCount(words) * SHARED_AFTER_WORK) : isAnswer ? 0 : 1;
    const found = threads
      .slice(-OPEN_THREADS)
      .map((thread) => ({ thread, shared: distinctWordCount(words.filter((word) => isAmong(word, thread.terms))) }))
      .filter(({ thread, shared }) => shared >= least && thread.candidate.passages.length < MOST_PASSAGES)
      .sort((one, other) => one.shared - other.shared)
      .at(-1)?.thread;
    const { id, path, timestamp: time, session, startLine: line } = entry;
    const thread = found ?? { candidate: { kind: "said", path, time, session, passages: [], words: [] }, terms: new Set() };
    if (!found) threads.push(thread);

    const sentences = sentencesOf(text).filter((sentence) => subjectWordsIn(sentence).length > 0);
    // What opens a subject is a request or a complaint, unless nothing in it asks and nothing came of it.
    const tells = found ? sentences.some(states) : !ledToWork && sentences.every(states);
    if (!sentences.every((sentence) => isQuestion(sentence))) thread.candidate.passages.push({ id, text, line, tells });
    const answer = withoutForeignText(reply);
    thread.candidate.words.push(...words, ...subjectWordsIn(answer.slice(0, READ_OF_A_REPLY.toMatch)));
    for (const term of [...words, ...subjectWordsIn(answer.slice(0, READ_OF_A_REPLY.toFollow))].flat()) thread.terms.add(term);
  });
  return threads.map(({ candidate }) => candidate);
}

/** It is no question, request or order. */
function states(sentence: string): boolean {
  if (isQuestion(sentence) || REQUEST.test(sentence)) return false;
  // An order starts with its verb, which may follow a "No," or a "Right -".
  return (
    taggedPhrasesOf(sentence.replace(/^\p{L}+(?:,| [-–—]) /u, ""))[0]?.find(({ kind }) => kind !== "other" && kind !== "joint")?.kind !==
    "verb"
  );
}

function exchangesIn(entries: Entry[], isWithdrawn: (entry: Entry) => boolean): Exchange[] {
  const textOf = (message?: IndexedEvent): string => (!message || message.pieces.some(isWithdrawn) ? "" : messageOf(message.pieces));
  return turnsOf(eventsAmong(entries)).flatMap(({ request, steps, reply }) => {
    const ledToWork = steps.some((step) => step.type === "exec" || isEdit(step));
    return request ? { entry: request.pieces[0], text: textOf(request), reply: textOf(reply), ledToWork } : [];
  });
}

function messageOf(pieces: Entry[]): string {
  const gapBefore = (at: number): string => (at === 0 ? "" : "\n".repeat(pieces[at].startLine - pieces[at - 1].endLine) || " ");
  const whole = pieces.map(({ text }, at) => gapBefore(at) + text).join("");
  const event = parseSection(`## ${lastHeadingOf(pieces[0].title)}\n${whole}`);
  return event?.type === "message" ? event.text : "";
}
