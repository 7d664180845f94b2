import * as vscode from "vscode";
import { causeOf, MemoryError } from "../../platform/errors";
import { count } from "../../platform/strings";
import { settleEach } from "../../tools/folders";
import type { Recorders } from "../capture/recorders";
import type { MemoryRoots } from "../roots/memory-roots";
import { canStart } from "../roots/root-state";
import { eraseQuestion, itemsIn, minuteChoices, describeSpan, type FolderErasure } from "./erase-text";
import { requireRoots } from "../roots/pick-root";

/** In every folder, as a pause is: what should not have been recorded may have gone to any of them. */
export async function eraseRecent(roots: MemoryRoots, recorders: Recorders): Promise<void> {
  const folders = (await requireRoots(roots)).filter((root) => !canStart(root)).map(({ path }) => path);
  if (folders.length === 0) throw new MemoryError("usage", "There is no memory to erase from.");
  const minutes = await pickMinutes();
  if (!minutes) return;
  // Fixed now, so that the span does not slide past an item while the question is up.
  const since = new Date(Date.now() - minutes * 60_000).toISOString();

  const erase = async (confirmed: boolean): Promise<FolderErasure[]> => {
    // A root may have been reopened meanwhile. One that fails does not spare the others.
    const open = (await roots.settled()).filter(({ path }) => folders.includes(path));
    const places = open.map((root) => ({ root }));
    const outcomes = await settleEach(places, async ({ root }) => {
      // An event that is still waiting would otherwise be written after the erasure.
      await recorders.of(root)?.flush();
      return root.change("erase", { since, confirmed });
    });
    return outcomes.map(({ root: { name }, result, error }) => {
      if (!result) throw new Error(`Could not erase in ${name}: ${causeOf(error)}`);
      return { name, items: result.items, left: result.left };
    });
  };

  const preview = await erase(false);
  if (itemsIn(preview) === 0) return void vscode.window.showInformationMessage(`Nothing was recorded in the ${describeSpan(minutes)}.`);
  const { message, detail } = eraseQuestion(preview, minutes);
  if (!(await vscode.window.showWarningMessage(message, { modal: true, detail }, "Erase"))) return;
  const erased = await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "Memory: erasing" }, () =>
    erase(true),
  );
  void vscode.window.showInformationMessage(`Erased ${count(itemsIn(erased), "item")}.`);
}

function pickMinutes(): Promise<number | undefined> {
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { minutes: number }>();
  const list = (typed: string): void => {
    picker.items = minuteChoices(typed).map((minutes) => ({ minutes, label: `The ${describeSpan(minutes)}`, alwaysShow: true }));
  };
  picker.title = "Erase Recent Activity";
  picker.placeholder = "Choose how far back, or type a span such as 45m, 2h or 1d";
  list("");
  return new Promise<number | undefined>((resolve) => {
    picker.onDidChangeValue(list);
    picker.onDidAccept(() => picker.selectedItems.length > 0 && resolve(picker.selectedItems[0].minutes));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => picker.dispose());
}
