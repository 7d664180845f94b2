import type { ChatRequest } from "../../api/chat-model";
import { nextBatch, charactersIn, type Batch, type Unread, type UnreadSize } from "./batch";
import { promptFor, type Known } from "./prompt";

/** In characters, for an endpoint, which may be a slow model on this machine, and for the last of a day's tokens. */
export const SMALL_BATCH = 40_000;
/** For a model with a small context. The longest passage still fits. */
export const SMALLEST_BATCH = 4000;
const REPLY_TOKENS = { least: 1000, usual: 6000, perCharacter: 0.05, shareOfLimit: 0.15 };
/** Of lessons and instructions, beside each character of the sessions. */
const KNOWN_PER_CHARACTER = 0.5;
/** About as many as a playbook holds. */
const PLAYBOOK_LESSONS = 56;
/** However full or empty the playbook is, a batch has room for a lesson in this many characters. */
const CHARACTERS_A_LESSON = { least: 2500, most: 10_000 };
const LEAST_ROOM = 2;

/** It is halved for each time that its records have failed, so that a reply that was cut off or late has less to say. */
export function fittedBatch(unread: Unread, limit: number): Batch | undefined {
  const batch = nextBatch(unread, limit);
  const failures = Math.max(0, ...(batch?.excerpts ?? []).map(({ path }) => unread.store.progressOf(path).failures ?? 0));
  return failures === 0 ? batch : nextBatch(unread, Math.max(limit / 2 ** failures, SMALLEST_BATCH));
}

/** A small context must hold the reply and what is known too, so of the lessons only the newest go. */
export function fittedRequest(batch: Batch, unread: UnreadSize, known: Known, limit: number): ChatRequest {
  const size = charactersIn(batch.excerpts.flatMap(({ passages }) => passages));
  let unused = limit * KNOWN_PER_CHARACTER;
  const fits = (text: string): boolean => (unused -= text.length) >= 0;
  const lessons = known.lessons.toSorted((one, other) => other.time - one.time).filter(({ text }) => fits(text));
  const room = roomForLessons(size, unread.characters, known.lessons.length);
  const { least, usual, perCharacter, shareOfLimit } = REPLY_TOKENS;
  return {
    ...promptFor(
      batch,
      {
        lessons,
        instructions: known.instructions.filter(fits),
        left: known.left.filter(({ text }) => fits(text)),
        laterTasks: known.laterTasks.filter(fits),
      },
      room,
    ),
    maxTokens: Math.round(Math.max(least, Math.min(usual + size * perCharacter, limit * shareOfLimit))),
  };
}

/** The batch's share of what the playbook can still hold. With no number, a model keeps every detail of a long history and too little of a short one. */
function roomForLessons(size: number, unreadSize: number, lessons: number): number {
  const share = ((PLAYBOOK_LESSONS - lessons) * size) / Math.max(size, unreadSize);
  const { least, most } = CHARACTERS_A_LESSON;
  return Math.max(LEAST_ROOM, Math.ceil(Math.min(size / least, Math.max(size / most, share))));
}
