import { USUAL_ROOM, type Handover, type HandoverRequest, type MomentRequest, type Room } from "../../api/delivery";
import type { Settings } from "../../api/settings";
import { DAY_MS } from "../../platform/local-time";
import { currentBranch } from "../../workspace/git";
import type { Consent } from "../capture/consent";
import { saidInTest, type Withdrawn } from "../status/withdrawn";
import { isAgent, isSameSession, passesIsolation, sessionSeenBy } from "../store/isolation";
import { Ledger } from "../store/ledger";
import { chooseLive } from "./choose";
import { recentSessions, type RecentSession, type RecordServices } from "./recent-sessions";
import { handoverText, type Telling } from "./wording";

export interface HandoverServices extends RecordServices {
  settings: Settings;
  consent: Consent;
  now: () => Date;
}

interface Occasion extends HandoverRequest, Pick<MomentRequest, "hasLostContext" | "wasCleared"> {
  /** Someone asked, so work that is old or on another branch is better than silence. */
  isAsked?: boolean;
  room?: Room;
}

/** For how long work is told unasked. In full, it outlasts a long weekend. */
const LIFE_MS = { finished: DAY_MS, full: 4 * DAY_MS, open: 14 * DAY_MS };
/** A record from further in the future would stay the newest for good. */
const CLOCK_SLACK_MS = 3_600_000;

/** A hand-over's share of what a host passes on. */
export function handoverRoom(room = USUAL_ROOM): Room {
  return { ...room, most: Math.floor(room.most / 5) };
}

/** Where work stopped, straight from the newest records. `withdrawn` is missing where the notes could not be read. */
export function handoverOf(occasion: Occasion, services: HandoverServices, withdrawn?: Withdrawn): Handover {
  const { layout, consent, redact } = services;
  const now = services.now().getTime();
  if (!withdrawn && new Ledger(layout, redact).decisions().some(({ action }) => action !== "pin")) return { text: "" };
  const recent = recentSessions(services, withdrawn).filter(
    ({ time }) => time <= now + CLOCK_SLACK_MS && (occasion.isAsked || now - time < LIFE_MS.open),
  );
  const sessions = readableBy(occasion, recent, services);
  if (sessions.length === 0) return { text: "" };
  const branch = currentBranch(layout.workspace);
  const chosen = chooseLive(sessions, { layout, branch, since: now - LIFE_MS.full });
  if (!chosen) return { text: "" };

  const { events, last, requests, isFinished, isOpen, isCutOff } = chosen.main;
  const [age, isOwn] = [now - last.time, isReader(last, occasion) && !occasion.wasCleared];
  const wasPaused = consent.pauses().some(([from]) => from >= last.time);
  // A pause cuts a record short, so it is no sign that the turn was.
  const wasOnlyTalk = events.every(({ type }) => type === "message") && (!isOpen || (isCutOff && wasPaused));
  const isFaded = age > LIFE_MS.finished && (isFinished || wasOnlyTalk || chosen.isElsewhere);
  const isNothing = isFinished && (requests.length === 0 || chosen.isElsewhere || occasion.wasCleared);
  if (!occasion.isAsked && !isOwn && (isFaded || isNothing)) return { text: "" };
  const isBrief = !isOwn && (isFinished || (!occasion.isAsked && (occasion.wasCleared || chosen.isElsewhere || age > LIFE_MS.full)));
  const wasSaid = saidInTest(withdrawn?.statements ?? []);
  const todo = age < LIFE_MS.open ? chosen.main.todo.filter((item) => !wasSaid(redact(item))) : [];
  const telling: Telling = {
    ...chosen,
    main: { ...chosen.main, todo },
    isBrief: isBrief && !(occasion.isAsked && requests.length === 0),
    isOwn,
    wasPaused,
  };
  const text = handoverText(telling, { now, branch, redact, room: occasion.room ?? handoverRoom(), untitled: occasion.untitled });
  if (!text) return { text };
  return {
    text,
    agent: redact(last.agent),
    session: redact(last.session),
    branch: last.branch && redact(last.branch),
    time: new Date(last.time).toISOString(),
    finished: isFinished,
    source: (requests.at(0) ?? last).source,
  };
}

function isReader(each: { agent: string; session: string }, { agent, session }: Occasion): boolean {
  return isSameSession(each.session, session) && isAgent(agent, each.agent);
}

function readableBy(occasion: Occasion, recent: RecentSession[], services: HandoverServices): RecentSession[] {
  const only = sessionSeenBy(occasion.session, services);
  const visible = recent.filter((each) => passesIsolation(only, each));
  const own = visible.find((each) => isReader(each, occasion));
  if (occasion.wasCleared) return visible;
  if (occasion.hasLostContext) return own ? [own] : [];
  // A session that is resumed knows all up to its own last step. One that asks has just recorded its question.
  return visible.filter((each) => each !== own && (occasion.isAsked || each.time > (own?.time ?? 0)));
}
