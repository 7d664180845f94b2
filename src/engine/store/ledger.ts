import { appendFileSync, existsSync, readFileSync } from "node:fs";
import type { Entry } from "../../api/entry";
import { causeOf, type Warning } from "../../platform/errors";
import { fileStamp } from "../../platform/file-stamp";
import { objectIn } from "../../platform/json";
import { withLockSync } from "../../platform/lock";
import { OWNER_FILE } from "../../platform/owner-only";
import { writeWhole } from "../../platform/whole-file";
import type { Redactor } from "../redaction/redactor";
import { differOnlyByTypos, differOnlyInWording, keepsMostWords } from "../language/likeness/edits";
import { textPartOf } from "./entry-id";
import { makeLocalFolder } from "./folders";
import { NO_TITLE } from "./kindred-files";
import type { Layout } from "./layout";

export type DecisionAction = "retract" | "supersede" | "pin";

/** What someone decided about an entry whose file cannot say so. */
export interface Decision {
  /** `supersede` without `by` only keeps track of the entry. The note that replaces it says so in its own front matter. */
  action: DecisionAction | "restore";
  /** What a `restore` takes back, when that is not a `retract`. */
  undoes?: DecisionAction;
  /** The id that the winner of a contradiction had when it was settled. */
  by?: string;
  /** The one statement of the entry that lost to `by`, as the archivist words it. */
  statement?: string;
  id: string;
  time: string;
  path: string;
  /** Recognises the entry after a typo is fixed, or more is written next to it. Empty for a commit. */
  text: string;
  /** Stands for a commit's text, so that an erasure finds nothing here and leaves the decision. */
  messageHash?: string;
  /** Entries that already resembled it, and so cannot be its edited self. */
  unlike: string[];
  /** The same for a pin or a replacement, which follows larger edits. Without this list it cannot tell them from a neighbour. */
  near?: string[];
  /** For a note, what tells its file again after a rename. */
  marks?: string[];
}

/** The entries that one could be mistaken for, and the marks of its file. */
export interface Surroundings {
  others: Entry[];
  marks?: string[];
}

/** An append-only file of decisions. For each entry and action, the last one counts. */
export class Ledger {
  readonly file: string;
  warnings: Warning[] = [];
  private stamp = "";
  private inForce: Decision[] = [];

  constructor(
    private readonly layout: Layout,
    private readonly redact: Redactor,
  ) {
    this.file = layout.ledgerFile;
  }

  /** Every change to the file goes through here: a line that is appended while it is being rewritten would be lost. */
  static locked(layout: Layout, write: () => void): void {
    withLockSync(layout.localFile("ledger.lock"), write);
  }

  /** The same array for as long as the file is unchanged. */
  decisions(): Decision[] {
    try {
      const stamp = fileStamp(this.file);
      if (stamp !== this.stamp) this.read(stamp);
    } catch (error) {
      this.warnings = [
        {
          path: this.layout.pathOf(this.file),
          kind: "inaccessible",
          message: `It cannot be read, so forgotten entries may show: ${causeOf(error)}.`,
        },
      ];
    }
    return this.inForce;
  }

  /** The texts of a file that must stay entries of their own, so that a decision covers them and nothing more. */
  decidedIn(path: string): string[] {
    return this.decisions().flatMap((decision) => (decision.path === path ? [decision.text] : []));
  }

  record(
    action: DecisionAction,
    entry: Pick<Entry, "id" | "path" | "text" | "messageHash">,
    { others, marks }: Surroundings,
    time: Date,
    settled?: Pick<Decision, "by" | "statement">,
  ): void {
    const unlike = others.filter(({ id, text }) => id !== entry.id && differOnlyByTypos(entry.text, text)).map(({ id }) => id);
    const near =
      action === "retract"
        ? undefined
        : others
            .filter(({ id, layer, text }) => id !== entry.id && layer === "note" && keepsMostWords(entry.text, text))
            .map(({ id }) => id);
    const { id, path, messageHash } = entry;
    this.append({
      action,
      id,
      time: time.toISOString(),
      path,
      text: messageHash ? "" : entry.text,
      messageHash,
      unlike,
      near,
      marks,
      ...settled,
    });
  }

  restore(decision: Decision, time: Date): void {
    this.append({ ...decision, action: "restore", undoes: actionOf(decision), time: time.toISOString() });
  }

  /** Every decision as it was written, those that no longer count too. */
  history(): Decision[] {
    return this.lines()
      .flatMap((line) => parseDecision(line) ?? [])
      .map((decision) => ({ ...decision, path: this.layout.fromPortable(decision.path) }));
  }

  /** For an erasure. Takes out for good the decisions for which `change` gives nothing. What an erased entry replaced stands again. */
  revise(change: (decision: Decision) => Decision | undefined): void {
    if (!existsSync(this.file)) return;
    this.layout.assertOwn(this.file);
    Ledger.locked(this.layout, () => {
      const decisions = this.history();
      const changed = decisions.map(change);
      const erasedIds = new Set<string | undefined>(decisions.filter((_, at) => !changed[at]).map(({ id }) => id));
      const lines = changed.flatMap((decision) => (decision && !erasedIds.has(decision.by) ? this.lineOf(decision) : []));
      writeWhole(this.file, lines.join("\n"));
    });
  }

  private append(decision: Decision): void {
    makeLocalFolder(this.layout);
    this.layout.assertOwn(this.file);
    // The leading break ends any line that a killed writer left unfinished.
    Ledger.locked(this.layout, () => appendFileSync(this.file, `\n${this.lineOf(decision)}`, { ...OWNER_FILE, flush: true }));
  }

  private lineOf(decision: Decision): string {
    const path = this.layout.localFolderOf(decision.path) ? this.layout.portable(decision.path) : decision.path;
    return JSON.stringify({ ...decision, path });
  }

  /** A rule that was added since masks the entry anew, and changes its id. Its text must still be recognised. */
  private asSeenNow(decision: Decision): Decision {
    const { layout, redact } = this;
    let masked: string | undefined;
    return {
      ...decision,
      path: layout.fromPortable(decision.path),
      // Masking is slow to start, and a search mostly needs the id alone.
      get text(): string {
        return (masked ??= redact(decision.text, { keepContacts: true }));
      },
    };
  }

  private lines(): string[] {
    this.layout.assertContains(this.file);
    const lines = fileStamp(this.file) ? readFileSync(this.file, "utf8").split("\n") : [];
    return lines.filter((line) => line.trim());
  }

  private read(stamp: string): void {
    const lines = this.lines();
    const decisions = lines.flatMap((line) => parseDecision(line) ?? []);
    const latest = new Map(decisions.map((decision) => [`${decision.id} ${actionOf(decision)}`, decision]));
    this.inForce = [...latest.values()].filter(({ action }) => action !== "restore").map((decision) => this.asSeenNow(decision));
    this.stamp = stamp;
    const damaged = lines.length - decisions.length;
    this.warnings = damaged > 0 ? [{ path: this.layout.pathOf(this.file), message: `Damaged lines are passed over: ${damaged}.` }] : [];
  }
}

/** The entry that a decision is about now: the same one, or the one that it became by a small edit or a move. */
export function entryDecidedOn(decision: Decision, entries: Entry[]): Entry | undefined {
  const candidates = entries.filter(({ id }) => !decision.unlike.includes(id));
  return (
    candidates.find(({ id }) => id === decision.id) ??
    candidates.find(({ text }) => text === decision.text) ??
    candidates.find((each) => !isListed(each, decision.unlike, decision) && differOnlyByTypos(decision.text, each.text)) ??
    editedSelf(decision, candidates)
  );
}

/** A pin stays when a value changes. A replaced entry with a new value has been put right, and stands again. */
function editedSelf(decision: Decision, candidates: Entry[]): Entry | undefined {
  const { near, marks, path, text: was } = decision;
  if (!Array.isArray(near)) return undefined;
  // Where only the words tie a file to the old one, another value may be another note.
  const isEdit = (now: Entry): boolean =>
    (actionOf(decision) === "pin" && (now.path === path || marks?.[0] !== NO_TITLE) ? keepsMostWords : differOnlyInWording)(was, now.text);
  const edits = candidates.filter((each) => each.layer === "note" && !isListed(each, near, decision) && isEdit(each));
  return edits.length === 1 ? edits[0] : undefined;
}

/** A rename changes all of an id but the part that comes from the text. */
function isListed({ id, path }: Entry, ids: string[], decision: Decision): boolean {
  return path === decision.path ? ids.includes(id) : ids.some((each) => each.startsWith(textPartOf(id)));
}

function actionOf({ action, undoes = "retract" }: Decision): DecisionAction {
  return action === "restore" ? undoes : action;
}

function parseDecision(line: string): Decision | undefined {
  const decision = objectIn(line.trim()) as Decision;
  const whole = [decision.action, decision.id, decision.path, decision.text].every((field) => typeof field === "string");
  return whole && Array.isArray(decision.unlike) ? decision : undefined;
}
