import { z } from "zod";

const line = z.coerce.number().int().positive();

/** One workspace of a benchmark: its memory files, and questions with the lines that answer them. */
export const SUITE = z.object({
  files: z.record(z.string(), z.string()),
  queries: z.array(
    z.object({
      query: z.string(),
      now: z.string().optional(),
      group: z.string().optional(),
      /** For `--chat`. A list is an answer in several parts, and null says that the memory holds none. */
      answer: z.union([z.string(), z.number(), z.array(z.string()).min(1)]).nullish(),
      gold: z.array(z.object({ path: z.string(), start: line, end: line })),
    }),
  ),
});

export type Suite = z.infer<typeof SUITE>;
export type Question = Suite["queries"][number];
