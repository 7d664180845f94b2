/** The headings of a context, in order. */
export const SECTIONS = {
  pinned: "## Long-term notes and insights",
  relevant: "## Relevant notes and digests",
  summary: "## Latest session",
  raw: "## Raw excerpts",
} as const;
export type Section = keyof typeof SECTIONS;
