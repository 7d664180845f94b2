import { posix } from "node:path";
import { distinct } from "../../platform/grouping";
import { codeSpan } from "../../platform/markdown";
import { capitalised, count, oneLine, roughWordsIn, shortList } from "../../platform/strings";
import { analyse, type Analysis } from "../analysis/analyse";
import { describeChanged, isAnswered, outcomeOf, type Task } from "../analysis/point";
import type { RawRecord } from "../analysis/raw-record";
import { subjectLineOf, summarise } from "../digest/documents/sessions";
import { describeFailing } from "../digest/documents/wording";
import { requestIn } from "../language/headline";
import { typedWordsOf } from "../language/own-words";
import { commitSubjects, type RecordedEvent } from "../records/event-kinds";
import { inTimeOrder } from "../records/turns";
import type { Layout } from "../store/layout";
import { requestLineOf } from "../language/shorten";
import { standingOf } from "./standing";
import { typedRequestsIn, workOf } from "./work";

/** What was wanted in a part of one session, and what came of it. */
export interface Account {
  subject: string;
  /** In one line. */
  outcome: string;
  /** In full, with the tasks that followed. */
  lines: string[];
}

const MOST = { later: 4, commits: 3, files: 3 };
/** In words. */
const TELLING_TITLE = 5;
const LONGEST = { subject: 140, outcome: 180, line: 260, name: 70 };

/** `told` are its tasks as a model has worded them, if one has. `holds` refuses a statement that someone has forgotten. */
export function accountOf(records: RawRecord[], told: Task[], holds: (text: string) => boolean, layout: Layout): Account | undefined {
  const events = inTimeOrder(records.flatMap((record) => record.events));
  // As one record, so that a task goes on from one into the next.
  const analysis = analyse({ ...records[0], events });
  const opening = typedRequestsIn(events).at(0);
  const tasks = told.length > 0 ? told : analysis.tasks;
  const asked = analysis.wanted?.text ?? (opening && requestLineOf(opening, LONGEST.subject));

  // The one that the digest gives as what was wanted leads.
  const isMain = ({ title }: Task): number => Number(title === analysis.wanted?.text);
  const [first, ...later] = tasks
    .toSorted((one, other) => isMain(other) - isMain(one))
    .filter(({ text, title }) => holds(text) && holds(title))
    .map((task) => (holds(outcomeOf(task).text) ? task : { ...task, text: task.title })) as [Task?, ...Task[]];
  // "Go with B" means little without what opened the session.
  const isTerse = first && told.length === 0 && roughWordsIn(first.title).length < TELLING_TITLE;
  const lead = isTerse && opening && requestIn(typedWordsOf(opening));
  const subject = [lead, first?.title, tasks.length === 0 && asked].find((text) => text && holds(text));
  if (!subject) return unaskedAccount(analysis, events, holds);
  const reply = analysis.ended && holds(analysis.ended.text) ? analysis.ended.text : "";
  const result = !first ? reply : subject !== first.title ? first.text : isAnswered(first) ? outcomeOf(first).text : "";
  const isReplyNews = first && reply && told.length === 0 && !tasks.some(({ text }) => text.endsWith(reply));
  const state = leftOpenIn(analysis, events, layout);
  const skipped = later.length > MOST.later ? later.length - MOST.later + 1 : 0;
  const steps = [
    ...(skipped > 0 ? [count(skipped, "more task")] : []),
    ...later.slice(skipped).map(({ text }) => text),
    ...(isReplyNews ? [`Last reply: ${reply}`] : []),
  ];
  const changes = changesIn(analysis, events);
  const totals = joined([changes, commitsIn(events), ...state]);
  return {
    subject: oneLine(subject, LONGEST.subject),
    outcome: joined([oneLine(result, LONGEST.outcome) || changes, later.length > 0 && `(${count(later.length, "more task")})`, ...state]),
    lines: [oneLine(result, LONGEST.line), ...steps.map((step) => `- ${oneLine(step, LONGEST.line)}`), totals].filter(Boolean),
  };
}

/** An account's tasks are the digest's. Only where the work stands at its end is the hand-over's to say. */
function leftOpenIn({ lastRuns }: Analysis, events: RecordedEvent[], layout: Layout): string[] {
  const work = workOf(events);
  // Its standing asks git, which is needless where nothing failed.
  const failing = work && lastRuns.some(({ worthAnAction }) => worthAnAction) && standingOf(work, [], layout).failing.at(-1)?.run;
  return [
    failing ? `${describeFailing({ command: oneLine(failing.command, LONGEST.name), text: "" })}.` : "",
    work?.isCutOff ? "Its last turn has no reply." : "",
  ];
}

/** A person's own work in the editor has no request. */
function unaskedAccount(analysis: Analysis, events: RecordedEvent[], holds: (text: string) => boolean): Account | undefined {
  const summary = summarise([analysis]);
  const [about, done, ended] = [subjectLineOf(summary), summary?.done, summary?.ended].map((line) =>
    line && holds(line.text) ? line.text : "",
  );
  const subject = about || done || commitsIn(events);
  const outcome = joined([done !== subject && done, ended, (about || done) && commitsIn(events)]);
  return subject ? { subject: oneLine(subject, LONGEST.subject), outcome, lines: [outcome] } : undefined;
}

function changesIn({ files }: Analysis, events: RecordedEvent[]): string {
  const names = [...new Set(files.map(({ text }) => posix.basename(text)))];
  const branch = events.findLast(({ type }) => type === "file")?.branch;
  const where = branch && !/^(?:main|master)$/.test(branch) ? ` on ${codeSpan(branch, LONGEST.name)}` : "";
  return names.length > 0 ? `${capitalised(describeChanged(names, MOST.files))}${where}.` : "";
}

function commitsIn(events: RecordedEvent[]): string {
  const quoted = distinct(commitSubjects(events), String).map((subject) => `“${oneLine(subject, LONGEST.name)}”`);
  return quoted.length > 0 ? `Committed ${shortList(quoted, MOST.commits)}.` : "";
}

function joined(sentences: (string | false | undefined)[]): string {
  return sentences.filter(Boolean).join(" ");
}
