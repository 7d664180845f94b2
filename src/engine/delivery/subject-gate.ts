import { distinct } from "../../platform/grouping";
import { compareText } from "../../platform/strings";
import { COUNT_BITS, COUNT_MASK } from "../index/postings";
import { distinctWordCount, isAmong, wordWeightOf, subjectWordsIn, type SubjectWord } from "./subject-words";
import type { SubjectSource, SubjectPassage, Subjects } from "./subjects";

interface Match {
  candidate: SubjectSource;
  /** The cosine of the two, with each word weighed by how rare it is. */
  likeness: number;
  /** What they share, where a word that stands nowhere else counts 1. */
  shared: number;
  /** That, as a share of the prompt. */
  coverage: number;
  /** `likeness`, over that of a candidate that is alike by chance. */
  margin: number;
}

/** A prompt that describes a subject shares several rare words with it. A short one may share fewer, if they are most of it. */
const GATES = [
  { likeness: 0.14, shared: 2.5, coverage: 0, margin: 2.5 },
  { likeness: 0.2, shared: 1.2, coverage: 0.75, margin: 3 },
];
/** For a later or earlier word on a subject that was found, which is compared with all that was said there. */
const FOLLOWS = { likeness: 0.18, shared: 2.5, coverage: 0, margin: 2.5 };
/** Those before this rank may all be on the subject. */
const CHANCE_RANK = 4;
const WEIGHED = 24;
/** As if every candidate had this many more rare words, so that a very short one is not alike through one word. */
const PIVOT = 10;
/** As if there were this many more candidates, so that a young memory does not call every word common. */
const UNSEEN = 20;
/** A part of an identifier says less than the whole. */
const PART = 0.7;
const MOST_OF_A_KIND = 3;
const LEAST_NEW_WORDS = 3;

/** What is on the very subject of these words: the notes, then what was told, oldest first. A hook has no time to load the index. */
export function knownOf(words: SubjectWord[], subjects: Subjects, mayGive: (candidate: SubjectSource) => boolean): SubjectSource[] {
  const matches = matchesOf(words, subjects, mayGive).filter((match) => GATES.some((gate) => passes(match, gate)));
  const found = matches.map(({ candidate }) => candidate);
  const notes = found.filter(({ kind }) => kind === "note").slice(0, MOST_OF_A_KIND);
  // An earlier request that looks the same adds nothing to the prompt, nor does a message to the lesson that was made of it.
  const known = new Set([...words, ...notes.flatMap((note) => note.words)].flat());
  const tellsNews = ({ passages }: SubjectSource): boolean => passages.some((each) => each.tells && isNews(each, known));
  const subject = new Set(words.flat());
  const fromItsOpening = (each: SubjectSource): SubjectSource => {
    const opening = each.passages.findIndex((passage) => passage.tells || (isNews(passage, known) && names([passage], subject)));
    return { ...each, passages: each.passages.slice(Math.max(0, opening)) };
  };
  const best = found.find((each) => each.kind !== "note" && tellsNews(each) && names(fromItsOpening(each).passages, subject));
  if (!best) return notes;

  // An amendment speaks of the decision, and may share little with the prompt. Even as a bare order it counts, or the old word would mislead.
  const others = matchesOf([...words, ...best.words], subjects, (each) => each.kind !== "note" && mayGive(each) && !isSame(each, best))
    .filter((match) => passes(match, FOLLOWS))
    .map(({ candidate }) => candidate)
    .filter((each) => tellsNews(each) || (each.time > best.time && each.passages.some((passage) => isNews(passage, known))));
  const told = [best, ...others.sort((one, other) => compareText(other.time, one.time))].slice(0, MOST_OF_A_KIND);
  return [...notes, ...told.sort((one, other) => compareText(one.time, other.time)).map(fromItsOpening)];
}

function isNews({ text }: SubjectPassage, known: ReadonlySet<string>): boolean {
  const own = subjectWordsIn(text);
  return distinctWordCount(own.filter((word) => !isAmong(word, known))) >= Math.max(LEAST_NEW_WORDS, distinctWordCount(own) / 2);
}

/** What is given must show the subject itself, and not only through the replies around it. */
function names(passages: SubjectPassage[], subject: ReadonlySet<string>): boolean {
  return passages.some(({ text }) => subjectWordsIn(text).some((word) => isAmong(word, subject)));
}

function isSame(one: SubjectSource, other: SubjectSource): boolean {
  return one.passages[0]?.id === other.passages[0]?.id;
}

function passes(match: Match, gate: (typeof GATES)[number]): boolean {
  return match.likeness >= gate.likeness && match.shared >= gate.shared && match.coverage >= gate.coverage && match.margin >= gate.margin;
}

/** The likest first. */
function matchesOf(words: SubjectWord[], subjects: Subjects, accepts: (candidate: SubjectSource) => boolean): Match[] {
  const { postings, lengths } = subjects;
  const all = lengths.length + UNSEEN;
  const rarities = new Map<string, number>();
  const rarityOf = (term: string): number => {
    if (!rarities.has(term)) rarities.set(term, (Math.log(all / (postings.of(term).length || 1)) / Math.log(all)) ** 2);
    return rarities.get(term) as number;
  };
  const weightOf = (some: SubjectWord[]): number =>
    some.reduce((sum, word) => sum + wordWeightOf(word) * Math.max(...word.map(rarityOf)), 0);

  const asked = distinct(words, String);
  const [shared, stressed] = [new Float32Array(lengths.length), new Float32Array(lengths.length)];
  const [lastWord, counted] = [new Int32Array(lengths.length).fill(-1), new Set<string>()];
  asked.forEach((word, at) => {
    // A word counts once, by its rarest term that the candidate has.
    for (const term of word.toSorted((one, other) => rarityOf(other) - rarityOf(one))) {
      if (counted.has(term)) continue;
      counted.add(term);
      const weight = wordWeightOf(word) * rarityOf(term) * (word.some((whole) => whole.length > term.length) ? PART : 1);
      for (const posting of postings.of(term)) {
        const slot = posting >>> COUNT_BITS;
        if (lastWord[slot] === at) continue;
        lastWord[slot] = at;
        shared[slot] += weight;
        stressed[slot] += weight * (1 + Math.log(posting & COUNT_MASK) / 2);
      }
    }
  });

  const whole = weightOf(asked);
  const scores = stressed.map((sum, slot) => sum / Math.sqrt(lengths[slot] + PIVOT));
  const matches = bestAccepted(scores, subjects, accepts)
    .map(({ slot, candidate }) => ({
      candidate,
      likeness: stressed[slot] / Math.sqrt(whole * (weightOf(candidate.words) + PIVOT)),
      shared: shared[slot],
      coverage: shared[slot] / whole,
    }))
    .sort((one, other) => other.likeness - one.likeness);
  return matches.map((match) => ({ ...match, margin: match.likeness / (matches.at(CHANCE_RANK)?.likeness ?? 0) }));
}

/** Those that may not be given take up no place, or they would crowd out the others and leave none to show what chance is. */
function bestAccepted(
  scores: Float32Array,
  subjects: Subjects,
  accepts: (candidate: SubjectSource) => boolean,
): { slot: number; candidate: SubjectSource }[] {
  const slots: number[] = [];
  scores.forEach((score, slot) => score > 0 && slots.push(slot));
  const best = [];
  for (const slot of slots.sort((one, other) => scores[other] - scores[one])) {
    const candidate = subjects.candidate(slot);
    if (accepts(candidate) && best.push({ slot, candidate }) === WEIGHED) break;
  }
  return best;
}
