import { readFileSync, statSync } from "node:fs";
import type { Settings } from "../../api/settings";
import { contentHash } from "../../platform/hashes";
import { readJson } from "../../platform/json-file";
import { historyStamp } from "../../workspace/commits";
import { recordFile, Sessions } from "../capture/sessions";
import { withheldStamp } from "../capture/withheld/withheld-text";
import { Storage } from "../index/storage";
import { isSameSession } from "../store/isolation";
import type { Layout } from "../store/layout";
import { PREPARED_FILES, recipeOf, stampOfFiles } from "./prepared";

/** A commit that says why, as a hook gives it. */
export interface Explanation {
  id: string;
  time: string;
  /** Masked. The subject, and on a second line the body. */
  text: string;
  /** The first that it changed. */
  files: string[];
  /** Those of them at which it is given. */
  givenAt: string[];
  /** A note challenges it, and nobody has settled which holds. */
  disputed?: true;
}

/** All that a hook needs of git's history, so that it starts no git. */
export interface Explained {
  stamp: string;
  /** Older commits were left for the archivist's next run. */
  isPartial: boolean;
  /** Git failed. Until this time, hooks do without commits and do not ask it again. */
  retryAt?: number;
  /** The commits that were forgotten, corrected or challenged. The last two can end with no change to the ledger, so the stamp does not cover them. */
  doubtedIds?: string;
  /** Newest first. */
  commits: Explanation[];
}

interface Place {
  layout: Layout;
  settings: Settings;
}

/** New commits must not cost a hook all the rest, so they get only a part of its time. */
export const COMMITS_WAIT_MS = 700;
/** Of a body, this much in a record shows that the session has had it. */
const OPENING = 30;

/** Empty where there is no history to read. */
export function explainedStamp({ layout, settings }: Place): string {
  const most = settings["git.maxCommits"];
  const history = most > 0 ? historyStamp(layout.workspace) : "";
  return (
    history &&
    contentHash([recipeOf(layout, settings), most, history, withheldStamp(layout), stampOfFiles(layout, [layout.ledgerFile])].join())
  );
}

/** Gives nothing if the history, or a decision, has changed since. */
export function readExplained(place: Place, stamp = explainedStamp(place)): Explained | undefined {
  if (!stamp) return { stamp, isPartial: false, commits: [] };
  const explained = new Storage(place.layout).read([PREPARED_FILES.explained], readJson<Explained>);
  return explained?.stamp === stamp && Date.now() < (explained.retryAt ?? Infinity) ? explained : undefined;
}

/** A test of whether the session wrote or read a commit's message itself, as far as its open record shows. `recentSessions` would start git. */
export function ownCommitTest(
  session: string | undefined,
  { layout, settings, now }: Place & { now: () => Date },
): (text: string) => boolean {
  let records: string[] | undefined;
  const read = (): string[] =>
    new Sessions(layout, settings, now).listed().flatMap((each) => {
      const file = isSameSession(each.session, session) && recordFile(layout, each.record);
      const isOwn = file && layout.contains(file) && statSync(file, { throwIfNoEntry: false })?.isFile();
      return isOwn ? readFileSync(file, "utf8") : [];
    });
  return (text) => (records ??= read()).some((record) => record.includes(text.slice(text.indexOf("\n") + 1).slice(0, OPENING)));
}
