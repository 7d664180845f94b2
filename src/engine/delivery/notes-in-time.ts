import type { FixLeads, FixResult } from "../../api/archive";
import { isStart, type Moment, type PreparedNote } from "../../api/delivery";
import { claim, isClaimed } from "../../platform/claims";
import { TimedOut } from "../../platform/errors";
import { within } from "../../platform/waiting";
import { isDigestDue } from "../digest/due";
import type { HandoverServices } from "../handover/handover";
import { Storage } from "../index/storage";
import type { Redactor } from "../redaction/redactor";
import { readExplained } from "./explained";
import { readPrepared } from "./prepared";

/** What needs the index, which a hook has another process do. */
export interface EngineCalls {
  prepareNotes(request: { digest: boolean }): Promise<PreparedNote[]>;
  fix(error: string, session?: string, found?: FixLeads): Promise<FixResult>;
}

export interface HookServices extends HandoverServices {
  redactPersonal: Redactor;
  engine: () => Promise<EngineCalls>;
  /** One part has failed or was too slow. The rest is still given, and the person is told. */
  onTrouble: (error: unknown) => void;
}

const WAIT_MS = 4000;
/** A session with no playbook is worth nearly the hook's whole time. */
const START_WAIT_MS = 6500;
const LEFT_ALONE_MS = 60_000;

type Notes = PreparedNote[] | undefined;

/** The best notes that a hook can have in its time. */
export async function notesInTime(moment: Moment, services: HookServices): Promise<PreparedNote[]> {
  const { layout, settings } = services;
  // A rule that was said a minute ago belongs in the playbook.
  const digest = moment === "start" && isDigestDue(services);
  const saved = readPrepared(layout, settings)?.notes;
  // After a pull, the first prompt would not wait for the new commits.
  if (saved && !digest && (moment !== "start" || readExplained(services))) return saved;
  if (!saved && isStart(moment)) return firstPlaybook(digest, services);
  return (await prepareInTime(digest, services)) ?? saved ?? [];
}

/** For a moment that reads what is saved. */
export async function catchUp(services: HookServices, withinMs?: number): Promise<void> {
  const preparing = prepareInTime(false, services);
  await (withinMs ? within(withinMs, preparing) : preparing);
}

/** Hooks say nothing for a while after a prepare that was slow, failed or could not be saved, so that they do not each wait for one. */
async function prepareInTime(digest: boolean, services: HookServices): Promise<Notes> {
  const key = JSON.stringify(["left alone", services.layout.workspace, digest]);
  if (isClaimed(key, LEFT_ALONE_MS)) return undefined;
  const notes = await within(WAIT_MS, prepare(digest, services));
  if (!notes || !new Storage(services.layout).isWritable()) claim(key, LEFT_ALONE_MS);
  return notes;
}

/** If the digest is slow or fails, the notes are prepared without it. */
async function firstPlaybook(digest: boolean, services: HookServices): Promise<PreparedNote[]> {
  const digesting = digest ? prepare(true, services) : Promise.resolve(undefined);
  const notes = async (): Promise<Notes> => {
    const digested = await within(WAIT_MS, digesting);
    if (digested) return digested;
    const plain = prepare(false, services);
    return Promise.race([plain, digesting.then((late) => late ?? plain)]);
  };
  const inTime = await within(START_WAIT_MS, notes());
  if (!inTime) services.onTrouble(new TimedOut("The playbook was not ready in time."));
  return inTime ?? [];
}

async function prepare(digest: boolean, { engine, onTrouble }: HookServices): Promise<Notes> {
  try {
    return await (await engine()).prepareNotes({ digest });
  } catch (error) {
    onTrouble(error);
    return undefined;
  }
}
