import { existsSync, readdirSync, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { runningTimeOf, type MemoryEvent, type RecordingState } from "../../api/events";
import type { Settings } from "../../api/settings";
import { contentHash } from "../../platform/hashes";
import { readJson, writeJson } from "../../platform/json-file";
import { consentDir } from "../../platform/user-paths";

/** When it began, and ended. */
export type Pause = [from: number, until?: number];
export const DURING_A_PAUSE = "during a pause";

interface SavedConsent {
  workspace: string;
  /** Missing in an answer from 0.1.0, and where the file system keeps no time of birth. The path alone then counts. */
  folder?: FolderIdentity;
  agreed?: boolean;
  paused?: boolean;
  pauses?: Pause[];
}

/**
 * This user's answer for this clone. It lives in their own configuration, where every front end sees it and no repository can put one.
 * It follows the folder through a rename.
 */
export class Consent {
  readonly file: string;

  constructor(
    private readonly workspace: string,
    private readonly settings: Pick<Settings, "enableObservations">,
  ) {
    this.file = join(consentDir(), `${contentHash(workspace)}.json`);
  }

  state(): RecordingState {
    const { agreed, paused } = this.answer() ?? {};
    if (!this.settings.enableObservations) return "off";
    return paused ? "paused" : agreed === undefined ? "unasked" : agreed ? "on" : "declined";
  }

  /** To memory in this clone, whether or not it is recording now. */
  hasAgreed(): boolean {
    return this.answer()?.agreed === true;
  }

  /** What was done during a pause must not come in later from a transcript. */
  pauses(): Pause[] {
    const pauses = this.answer()?.pauses;
    return Array.isArray(pauses) ? pauses : [];
  }

  change(change: Pick<SavedConsent, "agreed" | "paused">, time: Date): void {
    const before = this.answer();
    const after = { ...before, workspace: this.workspace, ...change };
    if (after.paused && !before?.paused) after.pauses = [...this.pauses(), [time.getTime()]];
    if (!after.paused && before?.paused) after.pauses = this.pauses().map(([from, until]) => [from, until ?? time.getTime()]);
    // An agreement that changes nothing must not race with someone's pause.
    if (JSON.stringify(before) !== JSON.stringify(after)) this.save(after);
  }

  private answer(): SavedConsent | undefined {
    const here = readJson<SavedConsent>(this.file);
    const { identity, isLasting } = identifyFolder(this.workspace) ?? {};
    if (!identity) return here;
    // Some file systems number their inodes afresh at each mount, so in the same place the time of birth is enough.
    if (here?.folder?.born === identity.born) return here;
    if (here && !here.folder) return isLasting ? this.adopt(here) : here;
    const moved = answerBeforeMove(identity, this.workspace);
    if (moved) return this.adopt(moved.answer, moved.file);
    // Another process may have just adopted it.
    if (!here) return readJson<SavedConsent>(this.file);
    // Another folder stood here. Its yes is not this one's, but its pauses still cover this path's transcripts.
    return { ...here, agreed: here.agreed ? undefined : here.agreed };
  }

  /** Files the answer under this folder's present path and identity. It holds even where that cannot be written. */
  private adopt(answer: SavedConsent, oldFile?: string): SavedConsent {
    try {
      const adopted = this.save(answer);
      if (oldFile && oldFile !== this.file) rmSync(oldFile, { force: true });
      return adopted;
    } catch {
      return answer;
    }
  }

  private save(answer: SavedConsent): SavedConsent {
    const { identity, isLasting } = identifyFolder(this.workspace) ?? {};
    const displaced = readJson<SavedConsent>(this.file)?.folder;
    // The folder that stood here may only have been moved, and will look for its answer.
    if (displaced && displaced.born !== identity?.born)
      renameSync(this.file, join(consentDir(), `${contentHash(JSON.stringify(displaced))}.json`));
    const saved = { ...answer, workspace: this.workspace, folder: isLasting ? identity : undefined };
    writeJson(this.file, saved, { durable: true });
    return saved;
  }
}

function answerBeforeMove(identity: FolderIdentity, workspace: string): { file: string; answer: SavedConsent } | undefined {
  const names = existsSync(consentDir()) ? readdirSync(consentDir()).filter((name) => name.endsWith(".json")) : [];
  for (const file of names.map((name) => join(consentDir(), name))) {
    const answer = readJson<SavedConsent>(file);
    if (!answer || !isSameFolder(answer.folder, identity)) continue;
    // A snapshot or a second mount shares the identity of a folder that is still in its place.
    const isStillThere = isSameFolder(identifyFolder(answer.workspace)?.identity, identity) && isRealPath(answer.workspace);
    if (!isStillThere || answer.workspace === workspace) return { file, answer };
  }
  return undefined;
}

/** A link left at the old path leads to the moved folder itself. */
function isRealPath(folder: string): boolean {
  return realpathSync.native(folder) === folder;
}

/** All the time that an event may tell of. It is private if any of that is. */
export function timeSpanOf(event: MemoryEvent, time: number): [start: number, end: number] {
  const { began, ended } = runningTimeOf(event, time);
  // One with no time of its own has just ended, whoever tells of it.
  if (event.time === undefined) return [time - (ended - began), time];
  return [Math.min(began, event.earliest ?? time), Math.max(ended, event.latest ?? time)];
}

/** At any moment from `start` to `end`. */
export function wasPaused(pauses: Pause[], start: number, end = start): boolean {
  return pauses.some(([from, until]) => from <= end && start < (until ?? Infinity));
}

/** A session may still end during a pause. */
export function allowedWhile(state: RecordingState, events: MemoryEvent[]): MemoryEvent[] {
  return state === "on" ? events : state === "paused" ? events.filter((event) => event?.type === "session_end") : [];
}

/** What the file system knows a folder by. A rename keeps it, and no copy, clone or archive can bring it along. */
interface FolderIdentity {
  inode: string;
  /** In nanoseconds. An inode is used again once its folder is deleted. */
  born: string;
}

/** `isLasting` is false where the time of birth is missing, or may be only the time of the last change standing in for it. */
function identifyFolder(folder: string): { identity: FolderIdentity; isLasting: boolean } | undefined {
  try {
    const { ino, birthtimeNs, ctimeNs } = statSync(folder, { bigint: true });
    return { identity: { inode: String(ino), born: String(birthtimeNs) }, isLasting: birthtimeNs > 0n && birthtimeNs !== ctimeNs };
  } catch {
    return undefined;
  }
}

function isSameFolder(one: FolderIdentity | undefined, other: FolderIdentity): boolean {
  return one?.inode === other.inode && one.born === other.born;
}
