import * as vscode from "vscode";
import { HOSTS } from "../../agents/hosts/all";
import type { AgentHost } from "../../agents/hosts/host";
import { forUser, isForUser } from "../../agents/hosts/user-level";
import { carryOut, describeConnection, describeOutcome } from "../../agents/setup/connect";
import { refreshLauncher, type Installation } from "../../agents/setup/launcher";
import { learningTerms, noteLearningAsked, shouldOfferLearning } from "../../agents/setup/learning-choice";
import { commitWarning, otherCreations, planSetup, type SetupPlan } from "../../agents/setup/setup";
import { causeOf, MemoryError } from "../../platform/errors";
import { listInWords } from "../../platform/strings";
import { pickRoot, requireRoots } from "../roots/pick-root";
import { reportFailure } from "../feedback/report-failure";
import { startMemory } from "../roots/start";
import { assertSaved } from "../notes/open-note";
import { setProvider } from "../roots/editor-settings";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { isRecording } from "../roots/root-state";
import { inert } from "../text/plain-text";
import { ChangePreview } from "./change-preview";

interface Connecting {
  roots: MemoryRoots;
  preview: ChangePreview;
  installation: Installation;
}

export function offerConnecting(roots: MemoryRoots, context: vscode.ExtensionContext): vscode.Disposable {
  const options = {
    roots,
    preview: new ChangePreview(),
    installation: { runtime: process.execPath, runtimeDir: context.asAbsolutePath("dist") },
  };
  void reportFailure(
    refreshLauncher(options.installation).catch((error: unknown) => {
      throw new MemoryError("storage", `The launcher that connected agents use could not be updated: ${causeOf(error)}.`);
    }),
  );
  return vscode.Disposable.from(
    options.preview,
    vscode.commands.registerCommand("memory.connectAgent", () => reportFailure(changeConnection(options, false))),
    vscode.commands.registerCommand("memory.disconnectAgent", () => reportFailure(changeConnection(options, true))),
  );
}

async function changeConnection({ roots, preview, installation }: Connecting, remove: boolean): Promise<void> {
  const verb = remove ? "Disconnect" : "Connect";
  const root = await pickRoot(await requireRoots(roots), `${verb} an agent in which folder?`);
  const host = root && (await pickHost(root, remove));
  if (!root || !host) return;
  const title = titleOf(host);
  const plan = await planSetup(root.path, host, remove);
  for (const change of plan.changes) assertSaved(root, change);
  const detail = await consequences(plan, root);
  // A notification would fade while the diff is being read, and leave nothing to answer with.
  const ask = (...more: string[]): Thenable<string | undefined> =>
    vscode.window.showInformationMessage(`${verb} ${title}?`, { modal: true, detail }, verb, ...more);
  const isSettled = plan.changes.length === 0 && (!plan.startsRecording || isRecording(root));
  const answer = isSettled ? verb : await (plan.changes.length > 0 ? preview.during(`${verb} ${title}`, plan, ask) : ask());
  if (answer !== verb) return;
  for (const change of plan.changes) assertSaved(root, change);
  const current = (await roots.at(root.path)) ?? root;
  const recording = await carryOut(plan, installation, {
    setRecording: (change) => current.memory.call("setRecording", change),
    init: () => startMemory(current),
  });
  void vscode.window.showInformationMessage(describeOutcome(plan, recording));
  if (!remove) await offerLearning(host, current);
}

async function offerLearning({ name, title }: AgentHost, { settings, path }: MemoryRoot): Promise<void> {
  if (!shouldOfferLearning(name, settings, path)) return;
  const detail = `${learningTerms(name, settings)}\n\nThe setting memory.llm.provider changes this later.`;
  const answer = await vscode.window.showInformationMessage(`Learn lessons with ${title}?`, { modal: true, detail }, "Learn");
  noteLearningAsked();
  if (answer) await setProvider(name);
}

function titleOf(host: AgentHost): string {
  return isForUser(host) ? `${host.title} (all projects)` : host.title;
}

async function pickHost(
  root: MemoryRoot,
  remove: boolean,
  hosts = remove ? [...HOSTS, ...HOSTS.map(forUser)] : HOSTS,
): Promise<AgentHost | undefined> {
  const items = await Promise.all(
    hosts.map(async (host) => ({ host, label: titleOf(host), description: await describeConnection(root.path, host) })),
  );
  const choices = items.filter(({ description }) => !remove || description);
  if (choices.length === 0) return void vscode.window.showInformationMessage(inert(`No agent is connected in ${root.name}.`));
  const title = `${remove ? "Disconnect" : "Connect"} an Agent`;
  const forAll = { host: undefined, label: "For all my projects…", description: "It is recorded only where you agree" };
  const placeHolder = "Which agent? You see the change before it is made.";
  const chosen = await vscode.window.showQuickPick([...choices, ...(hosts === HOSTS ? [forAll] : [])], { title, placeHolder });
  return chosen === forAll ? pickHost(root, remove, HOSTS.map(forUser)) : chosen?.host;
}

async function consequences(plan: SetupPlan, root: MemoryRoot): Promise<string> {
  const { remove, startsRecording, changes, committable } = plan;
  const changed = changes.length > 0 && `This changes ${listInWords(changes.map(({ path }) => path))}.`;
  const recorded = startsRecording
    ? `Its prompts, commands, edits and replies, and your own commands and edits, are then recorded in ${root.memoryFolder}/raw/, with secrets masked and out of git.`
    : "It then gets your personal notes and the memory tools in every project. Its work is recorded only in those where you have agreed to recording.";
  const others = (await otherCreations(plan, () => root.memory.call("places"))).map(({ path, holds }) => `• ${path} for ${holds}`);
  const created = others.length > 0 && ["It also creates:", ...others].join("\n");
  return (remove ? [changed] : [recorded, changed, created, commitWarning(committable)]).filter(Boolean).join("\n\n");
}
