import { existsSync, rmSync, statSync } from "node:fs";
import type { UnsavedText } from "../../../api/events";
import type { Settings } from "../../../api/settings";
import { splitLines } from "../../../platform/decode-text";
import { TRANSIENT_FILES, type Layout } from "../../store/layout";
import { PathFilter } from "../../store/path-filter";
import { withCaptureLock } from "../capture-lock";
import type { Consent } from "../consent";
import { SaltedSet } from "./salted-set";
import { lineKey, WithheldText } from "./withheld-text";
import { described, linesIn, recordableFiles } from "./workspace-files";

interface PauseServices {
  layout: Layout;
  settings: Settings;
  consent: Consent;
}

/** Of a file that there was no room for, every line counts as new if the file changes. */
const BASELINE_BYTES = 8 << 20;
/** Some file systems tick every two seconds. */
const CLOCK_SLACK_MS = 2000;

/** Call it once the pause is in force. Notes which lines there are, so that the new ones can be told from them at its end. */
export async function noteLinesBeforePause({ layout, settings }: PauseServices, pausedAt: number): Promise<void> {
  rmSync(layout.localFile(TRANSIENT_FILES.beforePause), { force: true });
  const baseline = new SaltedSet(layout.localFile(TRANSIENT_FILES.beforePause));
  const files = await recordableFiles(layout, settings["capture.exclude"]);
  let room = BASELINE_BYTES;
  for (const file of files.sort((one, other) => other.changedAt - one.changedAt)) {
    if (file.size > room) continue;
    room -= file.size;
    const lines = await linesIn(file);
    const changedAt = statSync(file.file, { throwIfNoEntry: false })?.ctimeMs ?? Infinity;
    if (Math.floor(changedAt) <= pausedAt) for (const key of lines.flatMap((line) => lineKey(line) ?? [])) baseline.add(key);
  }
  await withCaptureLock(layout, () => baseline.save());
}

/** Call it before the pause ends. It goes by the disk alone, so it matters neither who wrote a line nor whether an editor was open. */
export async function withholdPausedLines({ layout, settings, consent }: PauseServices): Promise<void> {
  const [from, until] = consent.pauses().at(-1) ?? [];
  if (from === undefined || typeof until === "number" || !existsSync(layout.localMemoryDir)) return;
  const baseline = new SaltedSet(layout.localFile(TRANSIENT_FILES.beforePause));
  const written: [string, string[]][] = [];
  for (const file of await recordableFiles(layout, settings["capture.exclude"])) {
    if (file.changedAt >= from - CLOCK_SLACK_MS) written.push([file.path, newAmong(await linesIn(file), baseline)]);
  }
  await withhold(layout, written);
  rmSync(layout.localFile(TRANSIENT_FILES.beforePause), { force: true });
}

/** Text that is only in an editor may be saved long after the pause, and by another window. */
export async function withholdUnsaved(texts: UnsavedText[], { layout, settings, consent }: PauseServices): Promise<void> {
  const [from, until] = consent.pauses().at(-1) ?? [];
  if (from === undefined || !existsSync(layout.localMemoryDir)) return;
  const filter = new PathFilter(layout, settings["capture.exclude"]);
  const baseline = new SaltedSet(layout.localFile(TRANSIENT_FILES.beforePause));
  const written: [string, string[]][] = [];
  for (const { path, text, since } of texts) {
    if (since > (until ?? Infinity) || (path !== "" && filter.reasonToSkip(path))) continue;
    const [file] = await described(layout.workspace, path);
    const saved = new Set(file ? await linesIn(file) : []);
    const unsaved = splitLines(text).filter((line) => !saved.has(line));
    written.push([path, newAmong(unsaved, baseline)]);
  }
  await withhold(layout, written);
}

function newAmong(lines: string[], baseline: SaltedSet): string[] {
  return lines.flatMap((line) => lineKey(line) ?? []).filter((key) => !baseline.has(key));
}

async function withhold(layout: Layout, written: [path: string, lines: string[]][]): Promise<void> {
  const files = written.filter(([, lines]) => lines.length > 0);
  if (files.length === 0) return;
  await withCaptureLock(layout, () => {
    const withheld = new WithheldText(layout);
    for (const [path, lines] of files) {
      withheld.addFile(path);
      for (const line of lines) withheld.addLine(line);
    }
    withheld.save();
  });
}
