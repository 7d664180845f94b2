import * as vscode from "vscode";
import { backlogToOffer, describeBacklog, describeLearnt, describeUnread, LEARN_REQUEST, learningOffer } from "../../api/learning-text";
import type { Backlog, LearnRun } from "../../api/lessons";
import { count } from "../../platform/strings";
import type { ChatAccess } from "../chat/chat-access";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { inert } from "../text/plain-text";
import { pickStarted } from "../roots/pick-root";
import { acknowledge, reportFailure } from "../feedback/report-failure";

export async function learn(candidates: readonly MemoryRoot[], roots: MemoryRoots, chat: ChatAccess): Promise<void> {
  const root = await pickStarted(candidates, "learn from", "Learn from the sessions of which folder?");
  if (!root) return;
  const counting = { location: vscode.ProgressLocation.Window, title: "Memory: counting unread sessions" };
  const backlog = await vscode.window.withProgress(counting, () => root.memory.call("backlog"));
  if (backlog.batches === 0) return void vscode.window.showInformationMessage(inert(`${root.name} has no unread sessions.`));
  const { "llm.provider": provider, "llm.model": model, "llm.dailyTokenLimit": cap } = root.settings;
  if (provider === "none") return explainChoices(backlog);

  const reader = `${provider === "vscode" ? "the editor's chat model" : provider}${model && ` (${model})`}`;
  const used = (root.status?.chat?.tokensToday ?? 0).toLocaleString("en");
  const detail = `They are condensed, masked and sent to ${reader}, newest first. It stops at the daily cap of ${count(cap, "token")}, of which ${used} are used.`;
  if (!(await vscode.window.showInformationMessage(`Read ${describeBacklog(backlog)}?`, { modal: true, detail }, "Learn"))) return;
  if (provider === "vscode") await chat.requestConsent();
  const run = await runWithProgress(root, roots, backlog);
  const sentences = [
    run.batches > 0 && describeLearnt(run),
    run.refused.length > 0 && `Left out ${run.refused.length} that did not pass the checks.`,
    run.problem,
    describeUnread(run.left),
  ];
  const message = inert(sentences.filter(Boolean).join(" "));
  const buttons = run.added + run.changed + run.retired > 0 ? ["Review"] : [];
  if (
    await (run.problem ? vscode.window.showWarningMessage(message, ...buttons) : vscode.window.showInformationMessage(message, ...buttons))
  )
    await vscode.commands.executeCommand("memory.reviewLessons", root.path);
}

async function explainChoices(backlog: Backlog): Promise<void> {
  const detail = `Choose a model in the setting memory.llm.provider, and it learns after each session. Or ask the agent at hand, which needs no setting: paste the request into its chat.\n\nUnread: ${describeBacklog(backlog)}.`;
  const answer = await vscode.window.showInformationMessage(
    learningOffer(backlog),
    { modal: true, detail },
    "Choose a Model",
    "Copy Request",
  );
  if (answer === "Choose a Model") await vscode.commands.executeCommand("workbench.action.openSettings", "memory.llm");
  if (answer !== "Copy Request") return;
  await vscode.env.clipboard.writeText(LEARN_REQUEST);
  acknowledge("$(copy) Copied: paste it into your agent's chat");
}

function runWithProgress(root: MemoryRoot, roots: MemoryRoots, { batches }: Backlog): Thenable<LearnRun> {
  const options = { location: vscode.ProgressLocation.Notification, title: "Learning from sessions", cancellable: true };
  return vscode.window.withProgress(options, (bar, token) => {
    token.onCancellationRequested(() => reportFailure(root.memory.call("cancelLearning")));
    // The engine has one measure of progress, which indexing may hold just now.
    bar.report({ message: `batch 1 of ${batches}` });
    let shown = 0;
    const following = roots.onDidProgress(() => {
      const progress = root.status?.progress;
      if (progress?.phase !== "learning") return;
      const share = (100 * progress.done) / progress.total;
      bar.report({ message: `batch ${progress.done + 1} of ${progress.total}`, increment: share - shown });
      shown = share;
    });
    return root.memory.call("learn").finally(() => {
      following.dispose();
      return root.refresh();
    });
  });
}

/** For the end of a message: what turning learning on would add, if it is off and sessions are unread. */
export async function offerOfLearning({ settings, memory }: MemoryRoot): Promise<string | undefined> {
  const backlog = await backlogToOffer(settings, () => memory.call("backlog"));
  return backlog && `${learningOffer(backlog)} “Memory: Learn from Sessions” says how.`;
}
