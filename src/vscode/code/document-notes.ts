import * as vscode from "vscode";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { symbolsOf } from "./document-symbols";
import { spotsOf, type Spot } from "./note-text";
import { codeAt } from "./selected-code";

const SETTLE_MS = 300;
const SYMBOL_WAIT_MS = 1500;

/** The notes on open documents. The engine is asked once for each version of a document, and not again for one that has none. */
export class DocumentNotes {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private known = new WeakMap<vscode.TextDocument, { version: number; spots: Promise<Spot[]> }>();
  private readonly retried = new WeakSet<vscode.TextDocument>();
  private timer?: NodeJS.Timeout;

  constructor(private readonly roots: MemoryRoots) {}

  async of(document: vscode.TextDocument): Promise<Spot[]> {
    const root = this.roots.containing(document.uri);
    if (!root?.status?.started) return [];
    const earlier = this.known.get(document);
    if (earlier?.version === document.version) return earlier.spots;
    // Typing moves notes but adds none. One request at a time is under way for a document.
    const spots = (earlier?.spots ?? Promise.resolve(undefined)).then((last) => (last?.length === 0 ? last : this.ask(root, document)));
    this.known.set(document, { version: document.version, spots });
    return spots;
  }

  /** A burst of changes makes one refresh. */
  refresh(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.known = new WeakMap();
      this.changed.fire();
    }, SETTLE_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.changed.dispose();
  }

  private async ask(root: MemoryRoot, document: vscode.TextDocument): Promise<Spot[]> {
    const code = codeAt(document.uri, [root]);
    // The status item reports a failing engine.
    const notes = code ? await root.memory.call("notesOn", code.request).catch(() => []) : [];
    const symbols = notes.some(({ lines }) => lines) ? await symbolsOf(document, SYMBOL_WAIT_MS) : [];
    if (!symbols) void symbolsOf(document, 60_000).then((late) => late && this.retry(document));
    return spotsOf(notes, symbols ?? []);
  }

  /** Once, so that a language server that is always slow is not asked for ever. */
  private retry(document: vscode.TextDocument): void {
    if (!this.retried.has(document)) this.refresh();
    this.retried.add(document);
  }
}
