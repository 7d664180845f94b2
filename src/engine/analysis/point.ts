import type { Source } from "../../api/archive";
import type { LessonFacts } from "../../api/lessons";
import { PERSON_AGENT } from "../../api/names";
import { codeSpan } from "../../platform/markdown";
import { count, shortList } from "../../platform/strings";

/** One thing that a record says. In `text`, code spans are the only markup. */
export interface Point {
  text: string;
  sources: Source[];
  time: number;
  agent: string;
  session: string;
  /** It is an open item of an agent's to-do list. */
  isListed?: true;
  /** The words are the person's, and `agent` only names whose session they were in. */
  byPerson?: boolean;
  /** Set when it is a lesson. */
  lesson?: Pick<LessonFacts, "origin" | "importance"> & { isTheirs: boolean };
}

/** One thing that was asked for. Its text is the title, and then how it ended. */
export interface Task extends Point {
  title: string;
  byModel?: true;
}

/** A model words the two as one statement, and its tasks are stored so. */
function jointOf({ byModel }: Pick<Task, "byModel">): string {
  return byModel ? ": " : " → ";
}

export function taskText(task: Pick<Task, "title" | "byModel">, outcome: string): string {
  return [task.title, outcome].filter(Boolean).join(jointOf(task));
}

/** The reverse of `taskText`. Its text is empty if the task has none. */
export function outcomeOf(task: Task): Point {
  return { ...task, text: task.text.slice(task.title.length + jointOf(task).length) };
}

/** Whether a model or a cited reply says how it ended. Otherwise its outcome only counts files. */
export function isAnswered(task: Task): boolean {
  return outcomeOf(task).text !== "" && (task.byModel ?? task.sources.length > 1);
}

/** All of them once a model has worded any, and none until then, since a list of quoted requests says less than a summary. */
export function wordedByModel(tasks: Task[]): Task[] {
  return tasks.some(({ byModel }) => byModel) ? tasks : [];
}

/** Points that say the same thing. The first is the one to show. */
export type Group = Point[];

export function timeOf(group: Group): number {
  return group.reduce((latest, { time }) => Math.max(latest, time), 0);
}

/** Every text that it took from its record, whatever kind of point it is, so that erasing can miss no field. */
export function recordedTextsOf(point: Point): string[] {
  const texts = Object.values({ ...point, agent: undefined, session: undefined }).flat();
  return texts.filter((value) => typeof value === "string");
}

/** Who may be said to have found or said it. */
export function authorOf({ agent, byPerson }: Point): string {
  return byPerson ? PERSON_AGENT : agent;
}

export function agentsOf(group: Group): string[] {
  return [...new Set(group.map(({ agent }) => agent))];
}

export function latestFirst(one: Pick<Point, "time" | "text">, other: Pick<Point, "time" | "text">): number {
  return other.time - one.time || (one.text < other.text ? -1 : 1);
}

/** A group's wording can change as it grows. Its earliest member cannot. */
export function groupKeyOf(group: Group): string {
  return group.reduce((first, point) => (point.time < first.time ? point : first)).text;
}

/** As "changed 3 files", or by the names of the first `named` of them. */
export function describeChanged(files: string[], named = 0): string {
  if (named === 0) return `changed ${count(files.length, "file")}`;
  const spans = files.map((file) => codeSpan(file, 80));
  return `changed ${shortList(spans, named, files.length === named + 1 ? "more file" : "more files")}`;
}
