import { readClaim } from "./reading";
import { ACTION, CONCLUSION, CONVENTION, DECISION, DEPENDENT, NARRATION, ORDER, PLEASANTRY, SECTIONS, UNCERTAINTY } from "./remark-cues";
import { sentencesIn, type Sentence } from "./sentences";
import { wordsIn } from "./words";

export interface Remark {
  kind: "finding" | "uncertainty" | "action";
  text: string;
  lasting?: "decisions" | "conventions";
}

type Role = "user" | "assistant";

const MOST_REMARKS = 5;
const LONGEST_REMARK = 300;
const HEADLINE_WORDS = 30;

/** The few sentences of a chat message that are worth keeping and make sense alone, in the order said. */
export function remarksIn(text: string, role: Role): Remark[] {
  const remarks = [...new Map(sentencesIn(text).flatMap((sentence) => remarkOf(sentence, role) ?? []).map((remark) => [remark.text, remark])).values()];
  const rank = ({ kind, lasting }: Remark): number => (lasting ? 0 : kind === "finding" ? 1 : 2);
  const kept = new Set(remarks.toSorted((one, other) => rank(one) - rank(other)).slice(0, MOST_REMARKS));
  return remarks.filter((remark) => kept.has(remark));
}

/** One line for what a request wants or a reply reports. */
export function headlineOf(text: string): string | undefined {
  const telling = sentencesIn(text).filter(({ text: said }) => !NARRATION.test(said) && readClaim({ text: said.replace(PLEASANTRY, "") }).terms.size >= 2);
  const line = telling[0]?.text.replace(/[:：]$/, "");
  if (line === undefined) return undefined;
  const end = Math.min(wordsIn(line.slice(0, 1000))[HEADLINE_WORDS]?.start ?? Infinity, LONGEST_REMARK - 1);
  const cut = line.slice(0, end).trim().split(" ").slice(0, HEADLINE_WORDS).join(" ");
  return cut === line ? line : `${cut}…`;
}

function remarkOf({ text, heading, listed, checkbox }: Sentence, role: Role): Remark | undefined {
  if (text.length > LONGEST_REMARK || checkbox === "done" || /[:：]$/.test(text) || NARRATION.test(text) || DEPENDENT.test(text)) return undefined;
  const section = checkbox ? "action" : SECTIONS.find(([, pattern]) => pattern.test(heading))?.[0];
  if (/[?？]$/.test(text) && section !== "uncertainty") return undefined;
  if (readClaim({ text }).terms.size < (section || DECISION.test(text) ? 2 : 3)) return undefined;
  const prose = text.replace(/`[^`]*`|"[^"]*"/g, "X");
  if (UNCERTAINTY.test(prose) || section === "uncertainty") return { kind: "uncertainty", text };
  if (ACTION.test(prose) || (section === "action" && listed)) return { kind: "action", text };
  if (DECISION.test(prose)) return { kind: "finding", text, lasting: "decisions" };
  if (CONVENTION.test(prose) || (role === "user" && ORDER.test(prose))) return { kind: "finding", text, lasting: "conventions" };
  return CONCLUSION.test(prose) || section === "finding" ? { kind: "finding", text } : undefined;
}
