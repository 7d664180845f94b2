import * as vscode from "vscode";
import { ACTION_LABELS, mayActOn } from "../../api/curation";
import { actOnce } from "../feedback/act-once";
import { forgetEntry } from "../code/entry-actions";
import { reportFailure } from "../feedback/report-failure";
import { NotePreview } from "../notes/note-preview";
import { openNote } from "../notes/open-note";
import type { MemoryRoots } from "../roots/memory-roots";
import { REMEDIES } from "../status/remedies";
import { completions, filterChoices, parseQuery, withFilter } from "./query-filters";
import { searchRoots, type RootHit } from "./search-roots";
import { closeHitIn, filterRows, searchRows, searchTitle, type SearchRow, type RowAction } from "./search-rows";

const MORE_STEP = 20;
const TITLE = "Search Memory";
const FILTER: vscode.QuickInputButton = { iconPath: new vscode.ThemeIcon("filter"), tooltip: "Filter" };
const FORGET: vscode.QuickInputButton = { iconPath: new vscode.ThemeIcon(ACTION_LABELS.forget.icon), tooltip: ACTION_LABELS.forget.label };

type Item = SearchRow & vscode.QuickPickItem;

/** "Memory: Search". It lives from `show` until the quick pick hides. */
export class SearchPicker {
  private readonly picker = vscode.window.createQuickPick<Item>();
  private readonly preview = new NotePreview();
  private found: RootHit[] = [];
  private chosen?: RootHit;
  private limit?: number;
  private choosingFilter = false;
  /** Grows with every reason to search again, so that an answer can tell that it is stale. */
  private revision = 0;
  private searching = false;
  /** The row to leave the cursor on, when the list changes under an unchanged query. */
  private keptRow?: number;
  /** The text that the rows answer. */
  private listed?: string;
  /** The text on which Enter was pressed before its rows were there. */
  private entered?: string;
  private closing?: Promise<void>;
  private subscriptions?: vscode.Disposable;

  constructor(private readonly roots: MemoryRoots) {}

  show(query: string): void {
    const { picker } = this;
    // Otherwise the editor lifts labels that hold the typed text above better hits. The typings leave this property out.
    Object.assign(picker, { sortByLabel: false });
    picker.title = TITLE;
    picker.placeholder = "Ask a question or type keywords, in any language";
    picker.matchOnDetail = true;
    picker.buttons = [FILTER];
    picker.value = query;
    this.subscriptions = vscode.Disposable.from(
      picker,
      this.roots.onDidChange(() => this.update()),
      picker.onDidChangeValue(() => this.restart(false)),
      picker.onDidTriggerButton(() => this.restart(!this.choosingFilter)),
      picker.onDidChangeActive(([item]) => {
        if (item?.action?.type === "open") this.preview.show(item.action.root.uriOf(item.action.hit.path), item.action.hit);
      }),
      picker.onDidAccept(() => reportFailure(this.accept())),
      picker.onDidTriggerItemButton(
        ({ item: { action } }) =>
          action?.type === "open" &&
          reportFailure(actOnce(action.root, action.hit.id, "forget", () => forgetEntry(action.root, action.hit))),
      ),
      picker.onDidHide(() => this.close()),
    );
    picker.show();
    this.restart(false);
  }

  /** Resolves once the editors are as they should be left. */
  close(): Promise<void> {
    return (this.closing ??= reportFailure(this.finish()));
  }

  private restart(choosingFilter: boolean): void {
    this.choosingFilter = choosingFilter;
    this.limit = this.keptRow = undefined;
    if (choosingFilter || this.entered !== this.picker.value) this.entered = undefined;
    this.revision++;
    void reportFailure(this.search());
  }

  private update(): void {
    const { items, activeItems } = this.picker;
    const [active, best] = [items.indexOf(activeItems[0]), items.findIndex(({ action }) => action?.type === "open")];
    // A cursor that was never moved follows the best hit.
    if (!this.searching) this.keptRow = active > Math.max(best, 0) ? active : undefined;
    this.revision++;
    void reportFailure(this.search());
  }

  /** One search at a time, so that fast typing never queues work in the engine. */
  private async search(): Promise<void> {
    if (this.searching) return;
    this.searching = this.picker.busy = true;
    try {
      for (let answered = 0; answered !== this.revision && !this.closing;) {
        answered = this.revision;
        const text = this.picker.value;
        const { title, rows } = await this.answer(text);
        if (text !== this.picker.value || this.closing) continue;
        const best = text === this.entered ? closeHitIn(rows) : undefined;
        [this.listed, this.entered] = [text, undefined];
        if (best) await this.act(best);
        else this.render(title, rows);
      }
    } finally {
      this.searching = this.picker.busy = false;
    }
  }

  private async answer(text: string): Promise<{ title: string; rows: SearchRow[] }> {
    const choices = filterChoices(this.found.map(({ hit }) => hit));
    const request = parseQuery(text);
    const unfinished = completions(text, choices);
    if (unfinished.length > 0 && !this.choosingFilter) return { title: TITLE, rows: filterRows(unfinished) };
    if (this.choosingFilter || request.query.trim() === "") return { title: TITLE, rows: filterRows(choices) };
    const findings = await searchRoots(await this.roots.ready(), { ...request, limit: this.limit, typing: true });
    this.found = findings.found;
    return { title: searchTitle(findings), rows: searchRows(findings) };
  }

  private render(title: string, rows: SearchRow[]): void {
    const { picker, keptRow } = this;
    picker.title = title;
    picker.keepScrollPosition = keptRow !== undefined;
    picker.items = rows.map((row) => ({
      ...row,
      alwaysShow: true,
      buttons: row.action?.type === "open" && mayActOn(row.action.hit, row.action.root.status?.started) ? [FORGET] : [],
    }));
    const active = keptRow ?? rows.findIndex(({ action }) => action?.type === "open");
    // The editor merges quick updates, so a row that was chosen for the last list would otherwise be chosen in this one.
    picker.activeItems = picker.items.slice(Math.max(active, 0), Math.max(active, 0) + 1);
  }

  /** Rows for an earlier text count only if the user has gone to one. Otherwise Enter is meant for the best hit that is to come. */
  private async accept(): Promise<unknown> {
    const { value, items, selectedItems } = this.picker;
    // The editor may not have had any row yet.
    const action = selectedItems.length > 0 ? selectedItems[0].action : closeHitIn(items);
    const isPicked =
      selectedItems.length > 0 && action?.type === "open" && action !== items.find((item) => item.action?.type === "open")?.action;
    if (value === this.listed || isPicked) return this.act(action);
    this.entered = value;
  }

  private async act(action?: RowAction): Promise<unknown> {
    switch (action?.type) {
      case "open":
        this.chosen = action;
        return this.close();
      case "more":
        this.limit = this.found.length + MORE_STEP;
        return this.update();
      case "filter":
        this.picker.value = withFilter(this.picker.value, action.token);
        return this.restart(false);
      case "remedy":
        // These two open a list of their own. After the others, this one shows what is found then.
        if (action.remedy === "folder" || action.remedy === "status") await this.close();
        return vscode.commands.executeCommand(REMEDIES[action.remedy].command, action.folder);
    }
  }

  private async finish(): Promise<void> {
    this.subscriptions?.dispose();
    if (!this.chosen) return this.preview.end();
    const uri = this.chosen.root.uriOf(this.chosen.hit.path);
    await this.preview.end(uri);
    await openNote(uri, this.chosen.hit.matchLine, { preview: false });
  }
}
