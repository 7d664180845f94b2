import type { Parts } from "../parts";
import { inline } from "../text/markdown";
import type { Analysis } from "./analyse";
import { describeFix } from "./documents/wording";
import { FixBook, type FiledFix } from "./fix-book";
import type { Point } from "./point";
import { RecordShelf } from "./record-shelf";

export type SurveyParts = Pick<Parts, "layout" | "sources" | "catalog" | "standing" | "ledger" | "upkeep" | "reader" | "settings">;

export interface Survey {
  shelf: RecordShelf;
  book: FixBook;
  /** Without those that someone marked wrong. Oldest first. */
  fixes: FiledFix[];
  /** The analyses without the statements that someone has forgotten in a digest or insight. */
  analyses: () => Analysis[];
}

/** Reads what the records say now, and writes nothing. */
export async function survey(parts: SurveyParts): Promise<Survey> {
  const { layout, catalog, ledger, upkeep } = parts;
  const [reader] = await Promise.all([parts.reader(), upkeep.sync()]);
  const shelf = new RecordShelf({ ...parts, reader });
  const book = new FixBook(layout, shelf);
  const retractions = ledger.decisions().filter(({ action }) => action === "retract");
  const forgottenStatements = retractions.filter(({ path }) => /(^|\/)(digest|insights|inbox)\//.test(path)).map(({ text }) => text);
  const isForgotten = (text: string): boolean => forgottenStatements.some((statement) => statement.replace(/^- (\[.\] )?/, "").startsWith(inline(text)));
  const isWrong = (filed: FiledFix): boolean =>
    retractions.some(({ id }) => id === filed.fix.id) || Boolean(catalog.records.get(catalog.ownerOf(filed.fix.id) ?? "")?.retracted) || isForgotten(describeFix(filed));
  const kept = (points: Point[]): Point[] => points.filter(({ text }) => !isForgotten(text));
  return {
    shelf,
    book,
    fixes: book.fixes.filter((filed) => !isWrong(filed)),
    analyses: () => shelf.analyses.map((each) => ({ ...each, findings: kept(each.findings), uncertainties: kept(each.uncertainties), actions: kept(each.actions) })),
  };
}
