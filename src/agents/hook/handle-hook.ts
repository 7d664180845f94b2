import { existsSync, realpathSync } from "node:fs";
import { isStart, sizeIn, USUAL_ROOM, type MomentRequest, type Room } from "../../api/delivery";
import { givePersonal, openRecording, type Recording } from "../../engine/recording";
import { claim, isOthersDelivery, release } from "../../platform/claims";
import { listFolder } from "../../platform/list-folder";
import { DAY_MS } from "../../platform/local-time";
import { isInside } from "../../platform/paths";
import { personalDir } from "../../platform/user-paths";
import { nativePath } from "../../platform/windows-paths";
import { findWorkspace } from "../../workspace/find-workspace";
import { inMainCheckout } from "../../workspace/worktree";
import { HOSTS } from "../hosts/all";
import type { AgentHost, HookEvent } from "../hosts/host";
import { connectedLauncher } from "./command-line";
import type { EngineRuns } from "./engine-runs";
import { momentsOf, readerOf } from "./moments";
import { eventsOf } from "./payload";

export interface HookOptions {
  runtimeDir: string;
  workspace?: string;
  now?: string;
  /** Whose file the hook is in, where the agent is connected for all projects and so may run two. */
  setIn?: { host: string; level: "user" | "project" };
}

/** How far a hook has come, which is still known when it then fails or is given up. */
export interface HookProgress {
  recording?: Recording;
  hasRecorded?: boolean;
  /** For the agent. Each part has its receipt already, so it is sent whatever happens next. */
  told?: string;
  /** The first thing that went wrong without ending the hook. */
  trouble?: unknown;
}

const DIGEST_INTERVAL_MS = 60_000;
/** For what the event that carries the playbook has to say itself. */
const KEPT_FREE = 1500;
const OWED_MS = 7 * DAY_MS;

/** Records what happened, and returns what the agent should be told. */
export async function handleHook(hook: HookEvent, options: HookOptions, progress: HookProgress): Promise<string> {
  const { host, name, moment } = hook;
  const events = eventsOf(hook);
  const moments = momentsOf(hook, events);
  if (events.length + moments.length === 0 && moment !== "stop" && moment !== "compaction") return "";
  if (options.setIn && isOthersDelivery(`${options.setIn.host} ${hook.fingerprint}`, options.setIn.level)) return "";
  const recording = (progress.recording = await recordingFor(hook, options));
  if (!recording?.hasMemory || !recording.hasAgreed) return personalOnly(hook, moments, options);
  const onTrouble = (error: unknown): void => void (progress.trouble ??= error);
  const witness = host.duplicateEvents?.includes(name) ? "notice" : "hook";
  // Looking around and what is about to happen leave nothing to record.
  if (events.length > 0 || moment === "start" || moment === "stop")
    await recording.observe(events, witness).then(({ recorded }) => (progress.hasRecorded = recorded > 0), onTrouble);
  const engine = async (): Promise<EngineRuns> =>
    new (await import("./engine-runs")).EngineRuns(options.runtimeDir, [
      `--workspace=${recording.workspace}`,
      ...(options.now ? [`--now=${options.now}`] : []),
    ]);

  const { workspace } = recording;
  if (isRepeatedStart(hook, workspace)) return "";

  const tell = (text: string): void => void (progress.told = [progress.told, text].filter(Boolean).join("\n\n"));
  const owed = startOwedAt(hook, workspace);
  if (owed) tell(await recording.give(owed, engine, onTrouble));
  for (const { failure, ...request } of moments) {
    const room = roomAfter(progress.told, request.room);
    const text = !failure || recording.hasFailed(failure) ? await recording.give({ ...request, room }, engine, onTrouble) : "";
    tell(text);
    // Where a command's notes come with its result, its failure has its say too.
    if (text && request.moment !== "command") break;
  }
  // It comes last, since a start may have waited for a digest already.
  const hasEnded = moment === "end" || (moment === "stop" && host.lacksSessionEnd && claim(`digest ${workspace}`, DIGEST_INTERVAL_MS));
  if ((moment === "start" || hasEnded) && (await recording.wantsDigest())) (await engine()).startDigest();
  return progress.told ?? "";
}

/** Nothing is recorded or made in the project. */
async function personalOnly(hook: HookEvent, moments: MomentRequest[], options: HookOptions): Promise<string> {
  if (listFolder(personalDir()).length === 0) return "";
  const [workspace] = workspacesNear(hook.folders, options.workspace);
  if (isRepeatedStart(hook, workspace)) return "";
  const request = startOwedAt(hook, workspace) ?? moments.find(({ moment }) => isStart(moment));
  return request ? givePersonal(workspace, request) : "";
}

/** A host may run two hooks for one start. */
function isRepeatedStart({ host: { startStamp }, moment, payload, fingerprint }: HookEvent, workspace: string): boolean {
  return isStart(moment) && startStamp !== undefined && startStamp in payload && !claim(`start ${workspace} ${fingerprint}`);
}

/** Where the agent may be working, the nearest first. It may have wandered out of its project. */
export function workspacesNear(folders: string[], given?: string): string[] {
  const projects = HOSTS.map(projectOf);
  const nearby = [...folders, ...projects, process.cwd()].flatMap((folder) => (folder && existsSync(folder) ? folder : []));
  return given ? [nativePath(given)] : [...new Set(nearby.map((folder) => findWorkspace(folder)))];
}

function projectOf({ projectVariable }: AgentHost): string | undefined {
  return projectVariable && nativePath(process.env[projectVariable] ?? "");
}

/** A hook may be set for every project. Where there is no memory, none is made. */
async function recordingFor({ host, folders }: HookEvent, { workspace, now }: HookOptions): Promise<Recording | undefined> {
  const isExpected = (folder: string): boolean => connectedLauncher(folder, host) !== undefined;
  let unagreed: Recording | undefined;
  const project = workspace ? undefined : projectOf(host);
  for (const candidate of workspacesNear(folders, workspace)) {
    if (project && existsSync(project) && !isPartOf(findWorkspace(project), candidate)) continue;
    const recording = await openRecording({ workspace: candidate, now, isExpected });
    if (recording?.hasAgreed) return recording;
    // A later one is the project's own, where an earlier one may be a repository inside it.
    unagreed = recording ?? unagreed;
  }
  return unagreed;
}

/** A session is its project's, with the worktrees and whatever is inside. Another project's yes does not cover it. */
function isPartOf(project: string, folder: string): boolean {
  if (project === folder) return true;
  const [outer, inner] = [project, folder].map((each) => realpathSync.native(each));
  return isInside(outer, inner) || isInside(inMainCheckout(outer), inMainCheckout(inner));
}

/** Where no start follows a compaction, its warning is noted, and the reader's next prompt or call stands in. Gives the start that this event owes, once. */
function startOwedAt(hook: HookEvent, workspace: string): MomentRequest | undefined {
  const { host, moment, session, subagent } = hook;
  if (!(host.lacksStartAfterCompaction || host.lastCompaction) || !session) return undefined;
  const key = JSON.stringify(["compacted", workspace, session, subagent]);
  const takesContext = ["start", "prompt", "before", "tool"].includes(moment);
  const found = takesContext && host.lastCompaction?.(hook);
  if (moment === "compaction" || (found && claim(key + found, OWED_MS))) claim(key, OWED_MS);
  // A start that does come gives the playbook itself.
  if (!takesContext || !release(key, OWED_MS) || moment === "start") return undefined;
  const { most, unit } = host.room ?? USUAL_ROOM;
  return { ...readerOf(hook), room: { most: most - KEPT_FREE, unit }, moment: subagent ? "subagent" : "start", hasLostContext: true };
}

function roomAfter(told = "", room = USUAL_ROOM): Room {
  return { ...room, most: room.most - sizeIn(room, told && `${told}\n\n`) };
}
