import type { Why, WhyCommit, WhyEdit, WhyItem } from "../../api/why";
import { fixedText, OTHER_WORK, remarksOf, startsOtherWork, wordingOfWhy } from "../../api/why-text";
import { withoutTicks } from "../../platform/markdown";
import { oneLine } from "../../platform/strings";
import { inert } from "../text/plain-text";
import { readable } from "../text/statement-text";

/** A quick pick drops plain spaces at the start of a row. */
const INDENT = "\u2003\u2002";
const ICONS: Record<WhyItem["kind"], string> = {
  commit: "git-commit",
  uncommitted: "circle-large-outline",
  request: "comment",
  edit: "diff",
  lesson: "mortar-board",
  note: "note",
};

export interface WhyRow {
  label: string;
  description?: string;
  detail?: string;
  isHeading?: true;
  /** What Enter opens. */
  place?: { path: string; startLine: number };
  commit?: WhyCommit;
  widens?: true;
}

/** Each change, with the requests behind it and their edits set in under it. */
export function whyRows(why: Why): WhyRow[] {
  const rows = why.items.flatMap((item, at): WhyRow[] => [
    ...(startsOtherWork(why.items, at) ? [{ label: OTHER_WORK, isHeading: true as const }] : []),
    ...rowsOf(item),
  ]);
  const remarks = remarksOf(why).map((remark) => ({ label: `$(info) ${inert(withoutTicks(remark))}` }));
  return [...rows, ...remarks, ...(why.lines ? [{ label: "$(history) History of the whole file", widens: true as const }] : [])];
}

function rowsOf(item: WhyItem): WhyRow[] {
  const { title, facts, details, isNested, isDoubted } = wordingOfWhy(item);
  const depth = Number(isNested);
  if (item.kind === "edit") return item.edits.map((edit) => ({ ...editRow(edit, depth), description: inert(facts) }));
  const icon = isDoubted ? "warning" : ICONS[item.kind];
  if (item.kind === "request") {
    const asked = { ...row(depth, icon, title, item.reply && details[0]), description: inert(facts), place: item };
    return [asked, ...item.edits.map((edit) => editRow(edit, depth + 1))];
  }
  const own = { ...row(0, icon, "cautions" in item ? readable(title) : title, details[0]), description: inert(facts) };
  return [item.kind === "commit" ? { ...own, commit: item } : "path" in item ? { ...own, place: item } : own];
}

function editRow(edit: WhyEdit, depth: number): WhyRow {
  return { ...row(depth, ICONS.edit, edit.text, fixedText([edit])), place: edit };
}

function row(depth: number, icon: string, title: string, detail: string | undefined): WhyRow {
  const margin = INDENT.repeat(depth);
  return { label: `${margin}$(${icon}) ${inert(oneLine(title, 200))}`, detail: detail && margin + inert(oneLine(detail, 400)) };
}
