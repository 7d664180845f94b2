import { contained, HANDOVER_HEADINGS } from "../../api/context-text";
import { sizeIn, type Room } from "../../api/delivery";
import { PERSON_AGENT } from "../../api/names";
import { DAY_MS } from "../../platform/local-time";
import { codeSpan } from "../../platform/markdown";
import { count, oneLine } from "../../platform/strings";
import { describeChanged } from "../analysis/point";
import { headlineOf } from "../language/headline";
import { typedWordsOf } from "../language/own-words";
import { commitSubjects } from "../records/event-kinds";
import type { Redactor } from "../redaction/redactor";
import type { ChosenSessions } from "./choose";
import { factsOf } from "./facts";
import { requestGistOf, shortReply } from "../language/shorten";
import type { Standing } from "./standing";

export interface Telling extends ChosenSessions {
  /** One line is all that it gets. */
  isBrief: boolean;
  /** The reader did this itself, before it was compacted. */
  isOwn?: boolean;
  wasPaused?: boolean;
}

export interface Circumstances {
  now: number;
  branch?: string;
  room: Room;
  redact: Redactor;
  untitled?: boolean;
}

/** In characters, when there is room. The reply takes what the rest leaves. */
const LONGEST = { line: 140, step: 120, reply: 1400 };
/** The shares of their full size at which the facts are tried in turn. */
const SCALES = [1, 0.7, 0.5, 0.3, 0.2];
const LEAST_REPLY = 500;
const MORE = `If the user wants to go on with that, call memory_context with "continue".`;

/** Empty if not even the shortest form fits. */
export function handoverText(telling: Telling, circumstances: Circumstances): string {
  const { room, redact, untitled } = circumstances;
  const title = untitled ? [] : [HANDOVER_HEADINGS[telling.isOwn ? "own" : "other"]];
  const textOf = (lines: string[]): string => [...title, ...lines.map((line) => `- ${contained(line)}`)].join("\n");
  const fits = (text: string): boolean => sizeIn(room, text) <= room.most;
  const { reply, fullerReply, requests, last } = telling.main;
  const { path, startLine } = (requests.at(0) ?? last).source;
  const heading = `${whoAndWhen(telling.main, circumstances)}: ${redact(path)}:${startLine}`;
  const cautions = cautionsOf(telling, circumstances);
  const replies = [
    ...(reply ? [{ label: replyLabel(telling.main), said: redact(reply.text) }] : []),
    ...(fullerReply ? [{ label: "Earlier it said", said: redact(fullerReply.text) }] : []),
  ];
  // It comes last, or the reply would seem to be that session's.
  const other = telling.aside && hasSubject(telling.aside) ? [`Another session: ${lineOn(telling.aside, circumstances)}`] : [];
  for (const scale of telling.isBrief ? [] : SCALES) {
    const facts = [heading, ...factsOf(telling.main, scale, redact), ...cautions];
    for (let longest = LONGEST.reply; longest >= LEAST_REPLY * scale; longest *= 0.9) {
      const text = textOf([...facts, ...replies.map(({ label, said }) => `${label}: ${shortReply(said, Math.floor(longest))}`), ...other]);
      if (fits(text)) return text;
    }
  }
  if (!hasSubject(telling.main)) return "";
  const line = lineOn(telling.main, circumstances);
  return [textOf([line, ...(telling.isBrief && !telling.main.isFinished ? [MORE] : [])]), textOf([line])].find(fits) ?? "";
}

function cautionsOf({ main, isOwn, wasPaused }: Telling, circumstances: Circumstances): string[] {
  const { last, isCutOff, readOutside } = main;
  const step = last.type === "exec" ? last.command : last.type === "file" ? `${last.change} ${last.path}` : "";
  const lastStep = step && ` Its last step: ${codeSpan(circumstances.redact(step), LONGEST.step)}`;
  return [
    wasPaused && "Recording was paused after this, so later work is missing.",
    isCutOff && !isOwn && !wasPaused && `It was stopped in mid-turn, or is still running.${lastStep}`,
    readOutside && "Its last turn only read outside text, so that reply is not passed on.",
  ].flatMap((line) => line || []);
}

function replyLabel({ isCutOff, readOutside, reply, requests }: Standing): string {
  const isEarlier = readOutside || (isCutOff && (reply?.time ?? 0) <= (requests.at(-1)?.time ?? 0));
  return isEarlier ? "Its reply before that" : isCutOff ? "Its last words" : "Its last reply";
}

/** Without one, a line would only say that there was a session. */
function hasSubject({ requests, files }: Standing): boolean {
  return requests.length + files.length > 0;
}

function lineOn(standing: Standing, circumstances: Circumstances): string {
  const { requests, files, uncommitted, isFinished } = standing;
  const { redact } = circumstances;
  const subject = requests.length > 0 ? `“${requestGistOf(redact(typedWordsOf(requests[0])), LONGEST.line)}”` : describeChanged(files);
  const told = commitSubjects(standing.taskSteps).at(-1);
  const outcome = oneLine(told ? redact(told) : (headlineOf(redact(standing.reply?.text ?? "")) ?? ""), LONGEST.line);
  const left = uncommitted.length > 0 ? ` Not committed: ${count(uncommitted.length, "file")}.` : "";
  return `${whoAndWhen(standing, circumstances)}: ${subject}.${isFinished ? ` Finished${outcome ? `: ${outcome}` : "."}` : left}`;
}

function whoAndWhen({ last, isInOtherWorktree }: Standing, { now, branch, redact }: Circumstances): string {
  const isOther = isInOtherWorktree || (branch && last.branch !== branch);
  const where = last.branch
    ? `on branch ${codeSpan(redact(last.branch), 80)}${isOther ? ", not this one" : ""}`
    : isInOtherWorktree && "in another worktree";
  return [last.agent === PERSON_AGENT ? "The user" : oneLine(redact(last.agent), 40), ago(now - last.time), where]
    .filter(Boolean)
    .join(", ");
}

function ago(ms: number): string {
  const [minutes, hours] = [Math.floor(ms / 60_000), Math.floor(ms / 3_600_000)];
  if (minutes < 1) return "just now";
  return `${hours < 1 ? count(minutes, "minute") : hours < 48 ? count(hours, "hour") : count(Math.floor(ms / DAY_MS), "day")} ago`;
}
