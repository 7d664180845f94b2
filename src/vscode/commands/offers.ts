import * as vscode from "vscode";
import { listInWords } from "../../platform/strings";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { canStart, isRecording, isUnasked } from "../roots/root-state";
import { inert } from "../text/plain-text";
import { offerToRepair, offerToRestore } from "./backups";
import { reportFailure } from "../feedback/report-failure";
import { pickAndStart } from "../roots/start";

const NEVER_OFFER = "neverOfferToStart";

/** The roots that a question was about, which may have been reopened while it was up. */
type Asked = () => Promise<MemoryRoot[]>;

export function whatIsRecorded({ memoryFolder }: MemoryRoot): string {
  return `Recording keeps terminal commands with some of their output, diffs of changed files and @memory chats. Secrets are masked, and the records, in ${memoryFolder}/raw/, stay out of git.`;
}

/** Asks each question once for a folder. That it was asked is kept by the editor, so dismissing it is neither a yes nor a reason to ask again. */
export function makeOffers(roots: MemoryRoots, state: vscode.Memento): vscode.Disposable {
  const once = (name: string, applies: (root: MemoryRoot) => boolean, ask: (about: MemoryRoot[], asked: Asked) => Promise<void>): void => {
    const keyOf = (root: MemoryRoot): string => `${name}:${root.path}`;
    const about = roots.all.filter((root) => applies(root) && !state.get(keyOf(root)));
    for (const root of about) void state.update(keyOf(root), true);
    if (about.length > 0)
      void reportFailure(ask(about, async () => (await roots.ready()).filter((root) => about.map(keyOf).includes(keyOf(root)))));
  };
  const [wiped, checked] = [new Set<string>(), new WeakSet<MemoryRoot>()];
  return roots.onDidChange(() => {
    for (const root of roots.all.filter(({ status }) => status)) {
      const current: Asked = async () => (await roots.ready()).filter(({ path }) => path === root.path);
      if (!root.status?.vanished) wiped.delete(root.path);
      else if (!wiped.has(root.path) && wiped.add(root.path)) void reportFailure(offerToRestore(root, current));
      if (isRecording(root) && !checked.has(root) && checked.add(root)) void reportFailure(warnOfDocker(root));
    }
    if (!roots.all.every((root) => root.status ?? root.failure)) return;
    if (!state.get(NEVER_OFFER))
      once(
        "offeredToStart",
        (root) => canStart(root) && !root.status?.vanished,
        (about, asked) => offerToStart(about, asked, state),
      );
    once(
      "offeredToRepair",
      ({ status }) => status?.mixedWithProject === true,
      async (_, asked) => offerToRepair(await asked()),
    );
    once("offeredToRecord", (root) => !canStart(root) && isUnasked(root), offerToRecord);
  });
}

async function offerToStart(about: MemoryRoot[], asked: Asked, state: vscode.Memento): Promise<void> {
  const mayRecord = about.every(isUnasked);
  const offer = `Start a memory in ${namesOf(about, "or")}? Notes are kept as Markdown in ${about[0].memoryFolder}/, and a search model is downloaded once.`;
  const answer = mayRecord
    ? await vscode.window.showInformationMessage(
        inert(`${offer} ${whatIsRecorded(about[0])}`),
        "Start and Record",
        "Notes Only",
        "Not Here",
        "Never Ask",
      )
    : await vscode.window.showInformationMessage(inert(offer), "Start Memory", "Not Here", "Never Ask");
  if (answer === "Never Ask") await state.update(NEVER_OFFER, true);
  if (answer === "Start and Record") await pickAndStart(await asked(), "agree");
  if (answer === "Notes Only") await pickAndStart(await asked(), "decline");
  if (answer === "Start Memory") await pickAndStart(await asked());
}

async function offerToRecord(about: MemoryRoot[], asked: Asked): Promise<void> {
  const answer = await vscode.window.showInformationMessage(
    inert(`Record your work in ${namesOf(about, "and")}? ${whatIsRecorded(about[0])}`),
    "Record",
    "Don't Record",
  );
  if (answer) await Promise.all((await asked()).map((root) => root.change("setRecording", answer === "Record" ? "agree" : "decline")));
}

async function warnOfDocker(root: MemoryRoot): Promise<void> {
  const caution = await root.memory.call("dockerCaution").catch(() => undefined);
  if (caution) void vscode.window.showWarningMessage(inert(caution));
}

function namesOf(roots: MemoryRoot[], joint: string): string {
  return listInWords(
    roots.map((root) => root.name),
    joint,
  );
}
