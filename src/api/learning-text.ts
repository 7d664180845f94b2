import { count } from "../platform/strings";
import { actionsOn } from "./curation";
import { markNames } from "./labels";
import { LESSON_KINDS, type Backlog, type Learnt, type Lesson, type LessonKind, type Origin } from "./lessons";
import type { Settings } from "./settings";

/** Each icon is a codicon. */
const ORIGIN_LABELS: Record<Origin, { title: string; icon: string }> = {
  person: { title: "A person said it", icon: "account" },
  proven: { title: "Seen to work", icon: "pass" },
  agent: { title: "An agent's account", icon: "hubot" },
};

export function originLabelOf({ origin, team, personal, unconfirmed }: Lesson): { title: string; icon: string } {
  if (personal)
    return { title: unconfirmed ? "Saved with no terminal, and not given until you keep it" : "Yours, in every workspace", icon: "person" };
  return team && origin === "person" ? { title: "A teammate said it", icon: "organization" } : ORIGIN_LABELS[origin];
}

export function describeBacklog({ sessions, batches, tokens }: Backlog): string {
  return `${count(sessions, "session")}, in about ${count(batches, "batch", "batches")} and ${(Math.ceil(tokens / 1000) * 1000).toLocaleString("en")} tokens`;
}

export function describeLearnt({ added, changed, retired, disputed, closed }: Learnt): string {
  return [
    `Added ${count(added, "lesson")}, reworded ${changed} and retired ${retired}.`,
    disputed > 0 && `Found ${count(disputed, "contradiction")}, still to be settled.`,
    closed > 0 && `Closed ${count(closed, "action item")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function describeRefused({ text, reason }: Learnt["refused"][number]): string {
  return `Left out: ${text}\n  ${reason}`;
}

/** `LEARN_REQUEST` has an agent go on until it is told this. */
export const ALL_READ = "Every session has been read.";

export function describeUnread(left: Backlog): string {
  return left.batches > 0 ? `Still unread: ${describeBacklog(left)}.` : ALL_READ;
}

export function mayOfferLearning(settings: Settings): boolean {
  return settings["llm.provider"] === "none" && settings.enableSummaries;
}

/** What is unread, if learning is worth offering for it. Counting reads records, so it comes last. */
export async function backlogToOffer(settings: Settings, countUnread: () => Promise<Backlog | undefined>): Promise<Backlog | undefined> {
  const backlog = mayOfferLearning(settings) ? await countUnread() : undefined;
  return backlog?.sessions ? backlog : undefined;
}

/** What turning learning on would add. Each front end goes on to say how. */
export function learningOffer({ sessions }: Pick<Backlog, "sessions">): string {
  return `Learning is off. A model could read ${count(sessions, "unread session")} for your corrections, decisions, gotchas and dead ends.`;
}

/** What a person says to the agent at hand. */
export const LEARN_REQUEST =
  "Learn from this workspace's past sessions: call memory_learn with no argument, answer the batch that it gives, and repeat until it says that every session has been read.";

/** Only the kinds that have any. */
export function byKind(lessons: Lesson[]): { kind: LessonKind; title: string; icon: string; own: Lesson[] }[] {
  return (Object.keys(LESSON_KINDS) as LessonKind[])
    .map((kind) => ({ kind, ...LESSON_KINDS[kind], own: lessons.filter((lesson) => lesson.kind === kind) }))
    .filter(({ own }) => own.length > 0);
}

export function lessonMarks(lesson: Lesson): string[] {
  const standing = lesson.team ? [] : lesson.shared ? ["shared"] : lesson.kept && lesson.state === "live" ? ["kept"] : [];
  return [...markNames(lesson), ...standing];
}

export const LESSON_ACTION_NAMES = ["keep", "edit", "share", "sharePersonal", "pin", "unpin", "discard", "erase"] as const;
export type LessonAction = (typeof LESSON_ACTION_NAMES)[number];

/** Keeping brings back one that is not live, and confirms a stale one. Pinning and sharing make a lesson the person's too. */
export function actionsOnLesson(lesson: Lesson): LessonAction[] {
  const { state, kept, pinned, shared, stale, personal, unconfirmed } = lesson;
  if (state !== "live") return ["keep"];
  const needsKeeping = personal ? unconfirmed : (stale ?? !(kept || pinned || shared));
  // It would not be live if a note had named it as superseded.
  const asEntry = actionsOn({ ...lesson, supersededByGuess: true, local: shared ? undefined : true }).filter(
    (action) => action !== "confirm" && action !== "correct" && action !== "forget",
  );
  return [...(needsKeeping ? (["keep"] as const) : []), "edit", ...asEntry, "discard", ...(personal ? (["erase"] as const) : [])];
}
