import type { Layer } from "../../api/entry";
import { factsLine, LAYER_LABELS } from "../../api/labels";
import { formatBytes } from "../../api/limits";
import { describeCounts, describeReach, describeStage } from "../../api/profiles";
import { DEFAULT_PROFILE } from "../../api/settings";
import type { Status } from "../../api/status";
import { describeMs } from "../../platform/local-time";
import { withoutTicks } from "../../platform/markdown";
import { count } from "../../platform/strings";
import { canAgree, canPause, hasOwnSession, isPaused, isRecording, type RootState } from "../roots/root-state";
import { outdatedAgents, recordingGaps } from "./recording-gaps";
import {
  CHOOSE_MODEL,
  DIGEST,
  modeRemedy,
  openSetting,
  REBUILD,
  REMEDIES,
  RESUME_RECORDING,
  SHOW_LOG,
  START_RECORDING,
  warningRemedy,
  type StatusAction,
  type StatusRow,
} from "./remedies";
import { chatLineOf, FEW_WARNINGS, modelLineOf, recordingLineOf, searchingLine, STOPPED, summaryOf } from "./status-text";

export interface StatusGroup {
  title: string;
  rows: StatusRow[];
}

const SIDEBAR: StatusAction = { title: "Show in the sidebar", command: "memory.notes.focus" };
const LAYER_ACTIONS: Record<Exclude<Layer, "commit">, StatusAction> = {
  note: { title: "Search the notes", command: "memory.search", text: "layer:note " },
  insights: SIDEBAR,
  digest: DIGEST,
  raw: { title: "Erase recent activity…", command: "memory.eraseRecent" },
};
const SEARCH_COMMITS: StatusAction = { title: "Search the commits", command: "memory.search", text: "layer:commit " };
const TIMELINE: StatusAction = { title: "Show the timeline", command: "memory.showTimeline" };
/** The status view itself answers this one. */
export const DETAILS: StatusAction = { title: "Show sizes and timings", command: "memory.showStatus" };

export function statusGroups(root: RootState): StatusGroup[] {
  const { status, failure } = root;
  const unavailable = {
    icon: failure ? "error" : "sync",
    fact: failure ? STOPPED : "Opening…",
    detail: failure,
    action: SHOW_LOG,
  };
  if (!status) return [{ title: "Engine", rows: [unavailable] }];
  const warnings = { title: "Warnings", rows: [...gapRows(root), ...warningRows(status)] };
  const groups = status.started
    ? [
        warnings,
        { title: "Search", rows: modeRows(root, status) },
        { title: "Recording", rows: recordingRows(root) },
        { title: "Spending", rows: [chatRow(root, status)] },
        { title: "In memory", rows: holdingRows(status) },
      ]
    : [warnings, { title: "Memory", rows: [{ icon: "add", fact: summaryOf(root), action: REMEDIES.start }] }];
  return groups.filter(({ rows }) => rows.length > 0);
}

/** What `DETAILS` opens. */
export function detailGroups({ status }: RootState): StatusGroup[] {
  if (!status?.started) return [];
  return [
    { title: `${formatBytes(status.storage.totalBytes)} on disk`, rows: sizeRows(status) },
    { title: "Profile", rows: profileRows(status) },
  ];
}

function gapRows(root: RootState): StatusRow[] {
  return [...recordingGaps(root), ...outdatedAgents(root)].map(({ fact, cause, remedy }) => ({
    icon: "warning",
    fact,
    detail: cause,
    action: remedy,
  }));
}

function warningRows({ warnings }: Status): StatusRow[] {
  const shown = warnings.slice(0, FEW_WARNINGS);
  const rows = shown.map((warning): StatusRow => {
    const [what, ...more] = withoutTicks(warning.message).split(/(?<=\.) /);
    return {
      icon: "warning",
      fact: what,
      detail: factsLine([warning.path, more.join(" ")]),
      action: warningRemedy(warning),
    };
  });
  const rest = warnings.length - shown.length;
  return rest > 0 ? [...rows, { icon: "warning", fact: count(rest, "more warning"), action: SIDEBAR }] : rows;
}

function modeRows(root: RootState, { mode, reason, progress, profile }: Status): StatusRow[] {
  const fact = searchingLine(mode);
  const rows: StatusRow[] = [{ icon: "search", fact, detail: progress ? undefined : reason, action: modeRemedy(root) ?? CHOOSE_MODEL }];
  if (profile !== DEFAULT_PROFILE) rows.push({ icon: "settings", fact: `Using the profile ${profile}`, action: CHOOSE });
  if (!progress) return rows;
  const stop = { title: progress.phase === "downloading" ? "Cancel the download" : "Pause indexing", command: "memory.pauseIndexing" };
  return [{ icon: "sync", fact: modelLineOf(root) ?? "", action: canPause(root) ? stop : SHOW_LOG }, ...rows];
}

function recordingRows(root: RootState): StatusRow[] {
  const row = (icon: string, action: StatusAction): StatusRow => ({ icon, fact: recordingLineOf(root) ?? "", action });
  const state = isRecording(root)
    ? row("record", { title: "Pause recording", command: "memory.pauseRecording" })
    : isPaused(root)
      ? row("debug-pause", RESUME_RECORDING)
      : canAgree(root)
        ? row("circle-slash", START_RECORDING)
        : row("circle-slash", openSetting("Open the setting", "memory.enableObservations"));
  const end = { icon: "terminal", fact: "Your session is open", action: { title: "End session", command: "memory.endSession" } };
  return hasOwnSession(root) ? [state, end] : [state];
}

function chatRow(root: RootState, { chat }: Status): StatusRow {
  const action = openSetting(chat ? "Change the cap" : "Choose a chat model", "memory.llm");
  return { icon: "sparkle", fact: chatLineOf(root) ?? "No chat model, so nothing is spent", detail: chat?.problem, action };
}

function holdingRows({ layers, storage, personalNotes = 0 }: Status): StatusRow[] {
  const row = (amount: number, fact: string, icon: string, action: StatusAction): StatusRow[] =>
    amount > 0 ? [{ icon, fact, action }] : [];
  const { note, raw, commit } = layers;
  return [
    ...row(note.files, `Notes, lessons and docs in ${count(note.files, "file")}`, "library", LAYER_ACTIONS.note),
    ...row(personalNotes, count(personalNotes, "personal note"), "person", SIDEBAR),
    ...row(raw.files, `${count(raw.files, "record")} of past work`, "history", TIMELINE),
    ...row(commit.entries, count(commit.entries, "commit message"), LAYER_LABELS.commit.icon, SEARCH_COMMITS),
    { icon: "database", fact: `${formatBytes(storage.totalBytes)} on disk`, action: DETAILS },
  ];
}

function sizeRows({ layers, storage, model }: Status): StatusRow[] {
  const byLayer = Object.entries(LAYER_ACTIONS).map(([layer, action]) => {
    const { icon, many } = LAYER_LABELS[layer as Layer];
    const { files, entries, bytes } = layers[layer as Layer];
    const size = files > 0 ? `${formatBytes(bytes)}, ${count(entries, "entry", "entries")} in ${count(files, "file")}` : "none";
    return { icon, fact: `${many}: ${size}`, action };
  });
  const embedded = model ? `, for ${count(model.embedded, "entry", "entries")}, from the ${model.name} model` : "";
  const vectors = storage.vectorBytes > 0 ? formatBytes(storage.vectorBytes) + embedded : "none";
  return [
    ...byLayer,
    { icon: "database", fact: `Index: ${formatBytes(storage.indexBytes)}`, action: REBUILD },
    { icon: "symbol-array", fact: `Vectors: ${vectors}`, action: CHOOSE_MODEL },
  ];
}

const CHOOSE: StatusAction = { title: "Choose a profile", command: "memory.chooseProfile" };
const COMPARE: StatusAction = { title: "Compare profiles", command: "memory.compareProfiles" };

function profileRows({ profile, holdings, entries, timings }: Status): StatusRow[] {
  const owed = holdings?.pending ? `, with ${count(holdings.pending, "entry", "entries")} yet to take in` : "";
  const detail = holdings && `Holds ${describeCounts(holdings)}${owed}. Searches ${describeReach(holdings, entries)}`;
  const stages = Object.entries(timings).map(([stage, { count: runs, mean, max }]) => ({
    icon: "watch",
    fact: `${describeStage(stage)}: ${describeMs(mean)} on average, at most ${describeMs(max)}, in ${count(runs, "run")}`,
    action: COMPARE,
  }));
  return [{ icon: "settings", fact: `Profile: ${profile}`, detail, action: CHOOSE }, ...stages];
}
