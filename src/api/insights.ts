interface Insight {
  /** Its list in `insights/`: the file's name, its title, its codicon in the sidebar, and how many it holds. */
  name: string;
  title: string;
  icon: string;
  most: number;
  /** Its heading in a digest. */
  section: string;
  /** The headings, in lower case, under which an agent's own record states it. */
  headings: RegExp;
}

export const TO_DO = String.raw`\bto-?dos?\b|待[办辦]`;
export const NEXT_STEPS = String.raw`\b(?:next steps?|action items?|follow-?ups?)\b|下一步|${TO_DO}`;
/** Introduces what is still to be done. It is in lower case. */
export const ACTION_LABEL = new RegExp(String.raw`${NEXT_STEPS}|\brecommendations?\b|后续`);

/** What is learned from records. Analysis, the status filter, documents, the sidebar and erasing all follow from this table. */
export const INSIGHTS = {
  findings: {
    name: "key_findings",
    title: "Key findings",
    icon: "star-empty",
    most: 5,
    section: "Findings",
    headings:
      /^((key|main|preliminary|initial|final) )?(findings?|conclusions?|decisions?|takeaways?|root causes?)\b|^(关键发现|主要发现|发现|初步结论|结论)/,
  },
  uncertainties: {
    name: "open_questions",
    title: "Open questions",
    icon: "question",
    most: 10,
    section: "Uncertainties",
    headings: /^(uncertaint(y|ies)|open questions?|unknowns?)\b|^(不确定|待确认|待验证|疑问)/,
  },
  actions: {
    name: "action_items",
    title: "Action items",
    icon: "checklist",
    most: 15,
    section: "Next steps",
    headings: new RegExp(`^((suggested|recommended) )?(${ACTION_LABEL.source})`),
  },
} satisfies Record<string, Insight>;

export type InsightKind = keyof typeof INSIGHTS;
export const INSIGHT_KINDS = Object.keys(INSIGHTS) as InsightKind[];
/** Every kind but findings stays open until a later report settles it, or a person ticks it. */
export const OPEN_KINDS = INSIGHT_KINDS.filter((kind) => kind !== "findings");

export function byInsight<Value>(valueOf: (kind: InsightKind) => Value): Record<InsightKind, Value> {
  return Object.fromEntries(INSIGHT_KINDS.map((kind) => [kind, valueOf(kind)])) as Record<InsightKind, Value>;
}

/** Ends the status of a key finding that repeats a lesson. */
export const FROM_A_LESSON = " From a lesson.";

/** The first section of a session's digest. */
export const SUMMARY_HEADING = "Summary";
