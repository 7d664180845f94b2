import { readFileSync, statSync } from "node:fs";
import type { Given, MomentRequest, Receipt } from "../../api/delivery";
import type { Settings } from "../../api/settings";
import type { RecordServices } from "../handover/recent-sessions";
import { withoutForeignText } from "../language/own-words";
import { LONGEST_TEXT } from "../language/terms";
import { isSameSession, passesIsolation, sessionSeenBy } from "../store/isolation";
import type { Layout } from "../store/layout";
import { COMMITS_WAIT_MS, explainedStamp, ownCommitTest } from "./explained";
import { scopeOf } from "./packages";
import { readPrepared } from "./prepared";
import { knownOf } from "./subject-gate";
import { distinctWordCount, subjectWordsIn } from "./subject-words";
import { Subjects, type SubjectSource } from "./subjects";
import { onSubject } from "./wording";

interface PromptSources extends RecordServices {
  settings: Settings;
  now: () => Date;
  /** Brings what is prepared up to date. A hook waits no longer than this. */
  prepare(withinMs?: number): Promise<void>;
}

/** A prompt with fewer words of substance is a chore. */
const LEAST_WORDS = 2;
/** In characters. The tags that a host puts around a prompt may be long. */
const LONGEST_READ = 100_000;

/** Gives nothing unless memory knows the very subject of the prompt. */
export async function atPrompt(request: MomentRequest, sources: PromptSources): Promise<((had: Receipt[]) => Given) | undefined> {
  const { layout, settings } = sources;
  const { text = "", session, room } = request;
  const words = subjectWordsIn(withoutForeignText(text.slice(0, LONGEST_READ)).trim().slice(0, LONGEST_TEXT));
  if (distinctWordCount(words) < LEAST_WORDS) return undefined;
  const current = (): Subjects | undefined => Subjects.beside(readPrepared(layout, settings), layout);
  const [saved, history] = [current(), explainedStamp(sources)];
  const subjects = saved?.header.history === history ? saved : await sources.prepare(saved && COMMITS_WAIT_MS).then(current);
  if (!subjects) return undefined;

  const isInScope = scopeOf(request, layout);
  const only = sessionSeenBy(session, sources);
  const mayGive = (candidate: SubjectSource): boolean => {
    // It may have been reverted since.
    if (candidate.kind === "commit") return subjects.header.history === history;
    if (isSameSession(candidate.session, session)) return false;
    return passesIsolation(only, candidate) && isInScope(candidate);
  };
  const isOwn = ownCommitTest(session, sources);
  const found = knownOf(words, subjects, mayGive).filter((each) =>
    each.kind === "commit" ? !isOwn(each.passages[0].text) : isStillThere(each, layout),
  );
  const told = found.filter(({ kind }) => kind !== "note");
  const isOutdated =
    session !== undefined &&
    told.length > 0 &&
    (await import("./own-last-word")).hasOwnLastWord({ told, prompt: words, session }, subjects, sources);
  const known = isOutdated ? found.filter(({ kind }) => kind === "note") : found;
  if (known.length === 0) return undefined;
  return (had) => {
    const ids = new Set(had.flatMap(({ items }) => items.map(({ id }) => id)));
    return onSubject(
      known.map((candidate) => ({ ...candidate, passages: candidate.passages.filter(({ id }) => !ids.has(id)) })),
      room,
    );
  };
}

/** No stamp covers the records, and a person may have deleted or edited one. One that has only grown still holds the words. */
function isStillThere({ path, changed, passages }: SubjectSource, layout: Layout): boolean {
  if (changed === undefined) return true;
  const file = layout.fileOf(path);
  const stats = layout.contains(file) ? statSync(file, { throwIfNoEntry: false }) : undefined;
  if (!stats?.isFile() || stats.ctimeMs === changed) return stats?.ctimeMs === changed;
  const record = readFileSync(file, "utf8");
  return passages.every(({ text }) => text.split("\n").every((line) => record.includes(line.trim())));
}
