import { isCommitPath } from "../../api/commits";
import type { Entry } from "../../api/entry";
import type { Catalog } from "../index/catalog";
import { citationsIn } from "../records/citations";
import type { Redactor } from "../redaction/redactor";
import { pathsFor } from "../status/resolve-decisions";
import { textPartOf } from "../store/entry-id";
import type { Layout } from "../store/layout";
import { entryDecidedOn, type Decision, type Ledger } from "../store/ledger";
import { matcherFor } from "../text/escaped-match";
import { keepsHalfTheWords, keepsMostWords } from "../language/likeness/edits";
import type { LineSet } from "./line-set";
import { holdsText, type Selection } from "./select";

interface DecisionServices {
  layout: Layout;
  catalog: Catalog;
  ledger: Ledger;
  redact: Redactor;
}

/** A decision holds the text that its entry had then, and hashes of its neighbours. Since then, any of them may have been edited or moved. */
export function eraseDecisions(erased: LineSet, selection: Selection, services: DecisionServices): void {
  const { layout, catalog, ledger } = services;
  const holds = holdsText(selection);
  const gone = entriesIn(erased.paths, catalog).filter((entry) => erased.touches(entry));
  const [goneIds, goneHashes] = [new Set(gone.map(({ id }) => id)), new Set(gone.map(({ id }) => textPartOf(id)))];
  const goneNotes = gone.filter(({ layer }) => layer === "note");

  ledger.revise((decision) => {
    const { id, path, text, statement = "" } = decision;
    if (goneIds.has(id) || holds(statement) || citationsIn(path, text).some((source) => erased.touches(source))) return undefined;
    if (isCommitPath(path)) return decision;
    const { paths, subject } = follow(decision, services);
    if (!subject) {
      // Its entry may be on another branch, or may have changed more than a decision follows.
      const became = (now: Entry): boolean =>
        paths.includes(now.path) ? keepsHalfTheWords(text, now.text) : !catalog.has(path) && keepsMostWords(text, now.text);
      return holds(text) || goneNotes.some(became) ? undefined : withHashes(decision, (hash) => !goneHashes.has(hash));
    }
    if (goneIds.has(subject.id) || (holds(text) && layout.generatedFolderOf(path))) return undefined;
    const { others, marks = [] } = catalog.surroundingsOf(subject);
    const left = others.filter((each) => !goneIds.has(each.id));
    const standing = new Set([...left.map((each) => textPartOf(each.id)), ...marks.filter((mark) => mark.startsWith("#"))]);
    const kept = withHashes(decision, (hash) => standing.has(hash));
    if (!holds(text) && kept.marks?.length === decision.marks?.length) return kept;
    // With less to find its entry by, it is told where that is and what it says now.
    const present = (ids: string[]): string[] =>
      left.flatMap((each) => (each.id !== subject.id && ids.some((old) => old.startsWith(textPartOf(each.id))) ? each.id : []));
    return { ...kept, path: subject.path, text: subject.text, unlike: present(kept.unlike), near: kept.near && present(kept.near) };
  });
}

/** Whether the ledger has a text that its entry no longer does. */
export function outlivesInLedger(text: string, services: DecisionServices): boolean {
  const holds = matcherFor(text);
  return services.ledger.history().some((each) => holds(each.text) && !holds(follow(each, services).subject?.text ?? ""));
}

function follow(decision: Decision, { catalog, redact }: DecisionServices): { paths: string[]; subject?: Entry } {
  const paths = pathsFor(decision, { records: catalog.records, exists: (path) => catalog.has(path) });
  return {
    paths,
    subject: entryDecidedOn({ ...decision, text: redact(decision.text, { keepContacts: true }) }, entriesIn(paths, catalog)),
  };
}

function entriesIn(paths: string[], catalog: Catalog): Entry[] {
  return paths.flatMap((path) => catalog.entriesOf(path).map(({ entry }) => entry));
}

/** Someone could test a guess at an erased text against its hash. */
function withHashes(decision: Decision, isKept: (hash: string) => boolean): Decision {
  const only = (list?: string[]): string[] | undefined =>
    Array.isArray(list) ? list.map(String).filter((each) => isKept(each.startsWith("#") ? each : textPartOf(each))) : undefined;
  return { ...decision, unlike: only(decision.unlike) ?? [], near: only(decision.near), marks: only(decision.marks) };
}
