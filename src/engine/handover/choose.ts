import { PERSON_AGENT } from "../../api/names";
import { once } from "../../platform/once";
import { currentBranch } from "../../workspace/git";
import { inAllCheckouts } from "../../workspace/worktree";
import { typedWordsOf } from "../language/own-words";
import { invocationsOf, type Invocation } from "../shell/invocation";
import { purposeOf } from "../shell/purpose";
import { Layout } from "../store/layout";
import { isQuestion } from "../text/sentences";
import type { RecentSession } from "./recent-sessions";
import { standingOf, type Standing } from "./standing";
import { workOf, type Work } from "./work";

export interface ChosenSessions {
  main: Standing;
  /** A session that came later or ran beside it, and was about something else. */
  aside?: Standing;
  /** This branch has no work, so it is another's. */
  isElsewhere?: boolean;
}

interface Here {
  layout: Layout;
  branch?: string;
  /** Unfinished work from before this time has been given up for whatever came after it. */
  since: number;
}

/** How many sessions are read: the newest, and as many that began here and changed files. Questions use up none of those. */
const MOST_READ = 8;

/** Where work was done, as far as its record says. */
interface Place {
  branch?: string;
  worktree?: string;
}

/** Finds the live task among sessions that are newest first, and reads no more of them than it must. */
export function chooseLive(sessions: RecentSession[], here: Here): ChosenSessions | undefined {
  const later: Work[] = [];
  let [newest, persons, elsewhere, pickedUp, stuck, chore]: (Standing | undefined)[] = [];
  const checkoutOf = checkoutFinder(here.layout, here.branch);
  const isHere = (place: Place): boolean =>
    (!here.branch || !place.branch || place.branch === here.branch) && checkoutOf(place) === here.layout;
  let changing = 0;
  for (const session of sessions.filter((each, at) => at < MOST_READ || isHere(each))) {
    if ((newest ?? persons) && session.time < here.since) break;
    if (newest && isLive(newest) && session.time < newest.events[0].time) break;
    const own = workOf(session.events());
    // One that has only been asked to pick up is most likely the one that is asking.
    if (!own || (own.isPickedUp && own.files.length === 0 && !own.hasCommitted && sessions.length > 1)) continue;
    if (own.files.length > 0 && isHere(session) && ++changing > MOST_READ) break;
    const isAgents = own.requests.length > 0 || own.last.agent !== PERSON_AGENT;
    const place = { branch: own.last.branch, worktree: session.worktree };
    const [isOnBranch, checkout] = [isHere(place), checkoutOf(place)];
    const work = (pickedUp && !newest && isAgents && isOnBranch && workOf([...own.events, ...pickedUp.events])) || own;
    const since = isOnBranch ? later.toReversed().flatMap(({ events }) => events.filter(({ time }) => time >= work.last.time)) : [];
    const standing = standingOf(work, since, checkout);
    if (onlyCommitted(standing) || tellsNothing(standing)) {
      if (isOnBranch) later.push(work);
      continue;
    }
    // Changes that are not committed come along to a new branch.
    const wasCarriedHere = checkout === here.layout && standing.uncommitted.length > 0;
    if (!isOnBranch && (newest ?? pickedUp ?? !wasCarriedHere)) {
      if (isAgents) elsewhere ??= { ...standing, isInOtherWorktree: checkout !== here.layout };
      continue;
    }
    if (work.isPickedUp && !newest) {
      pickedUp = standing;
      continue;
    }
    later.push(work);
    if (!isAgents) persons ??= standing.isFinished ? undefined : standing;
    else if (!newest) newest = standing;
    else if (isLive(newest)) return { main: newest, aside: isLive(standing) && standing.isOpen ? standing : undefined };
    else if (displaces(standing, chore ?? newest)) {
      if (isLive(standing)) return { main: standing, aside: newest };
      // It only saw a command fail, so half-done work before it comes first.
      stuck ??= standing;
    } else if (work.files.length > 0) {
      // Work outlasts one finished chore, whether or not questions followed that.
      if (!standing.isFinished || (chore ?? newest).files.length > 0) break;
      chore = standing;
    }
  }
  if (stuck) return { main: stuck, aside: newest };
  newest ??= pickedUp;
  const main = persons && (!newest || (newest.isFinished && persons.last.time >= newest.last.time)) ? persons : newest;
  return main ? { main } : elsewhere && { main: elsewhere, isElsewhere: true };
}

/** Only a session that is over, or that changed nothing, can have been a break from another. */
function isLive({ isFinished, files, todo }: Standing): boolean {
  return !isFinished && files.length + todo.length > 0;
}

/** Whether an earlier session is still the live one, after a question or a finished chore. */
function displaces(earlier: Standing, newest: Standing): boolean {
  if (newest.files.length > 0 || newest.hasCommitted) return earlier.uncommitted.length > 0;
  if (onlyAsked(newest) && earlier.uncommitted.length > 0) return true;
  return earlier.isOpen && earlier.files.length + earlier.todo.length + earlier.failing.length > 0 && !earlier.hasCommitted;
}

/** One question. A longer talk may be the start of new work. */
function onlyAsked({ requests, earlier, todo }: Standing): boolean {
  return earlier.length + todo.length === 0 && requests.length === 1 && isQuestion(typedWordsOf(requests[0]));
}

function tellsNothing({ requests, files, reply, isOpen }: Standing): boolean {
  return requests.length + files.length === 0 && !reply && !isOpen;
}

/** It changed no file, and did no more than look, check and commit. */
function onlyCommitted({ events, files, hasCommitted, isFinished }: Standing): boolean {
  const isChore = (part: Invocation): boolean =>
    ["git", "gh"].includes(part.program) || ["read", "probe", "check"].includes(purposeOf(part));
  return (
    isFinished &&
    hasCommitted &&
    files.length === 0 &&
    events.every((event) => event.type !== "exec" || invocationsOf(event.command).every(isChore))
  );
}

/** Finds the checkout that holds some work's files, or nothing if it is gone. The branch decides first, since a session may have moved. */
function checkoutFinder(here: Layout, branchHere: string | undefined): (place: Place) => Layout | undefined {
  const others = once(() =>
    inAllCheckouts(here.localRoot)
      .filter((folder) => folder !== here.workspace)
      .map((folder) => ({ layout: once(() => new Layout(folder, here.folder)), branch: once(() => currentBranch(folder)) })),
  );
  return ({ branch, worktree }) => {
    if (branch && branch === branchHere) return here;
    const onBranch = branch ? others().find((other) => other.branch() === branch) : undefined;
    if (onBranch) return onBranch.layout();
    return worktree === here.worktree
      ? here
      : others()
          .find(({ layout }) => layout().worktree === worktree)
          ?.layout();
  };
}
