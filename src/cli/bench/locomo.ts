import { z } from "zod";
import { DEFAULT_FOLDER } from "../../api/settings";
import { MemoryError } from "../../platform/errors";
import { hourOfDay, MONTH_NAMES } from "../../platform/local-time";
import { oneLine } from "../../platform/strings";
import type { Question, Suite } from "./suite";

export const LOCOMO = z.object({
  conversation: z.record(z.string(), z.unknown()),
  qa: z.array(
    z.object({
      question: z.string(),
      answer: z.union([z.string(), z.number()]).nullish(),
      evidence: z.array(z.string()),
      category: z.number(),
    }),
  ),
});
const TURNS = z.array(z.object({ speaker: z.string(), dia_id: z.string(), text: z.string(), blip_caption: z.string().optional() }));
const MONTHS = MONTH_NAMES.map((name) => name.toLowerCase());

/** Each session becomes a record with a section for each turn. Questions are asked at the time of the last session. */
export function fromLocomo({ conversation, qa }: z.infer<typeof LOCOMO>): Suite {
  const files: Suite["files"] = {};
  const turns = new Map<string, Question["gold"][number]>();
  const times = [];
  for (const key of Object.keys(conversation).filter((each) => /^session_\d+$/.test(each))) {
    const time = timeOf(key, conversation[`${key}_date_time`]);
    // In UTC, unlike a record's name, so that the data set is the same in every time zone.
    const path = `${DEFAULT_FOLDER}/raw/chat/${time.slice(0, 19).replace(/[-:]/g, "").replace("T", "_")}_${key}.md`;
    const lines = ["---", `timestamp: ${time}`, "---", ""];
    for (const { speaker, dia_id: id, text, blip_caption: photo } of TURNS.parse(conversation[key])) {
      turns.set(id, { path, start: lines.length + 1, end: lines.length + 4 });
      const said = oneLine(photo ? `${text} (shares ${photo})` : text).replace(/^[#`~<=-]/, "\\$&");
      lines.push(`## ${oneLine(speaker)}`, "", said, "");
    }
    files[path] = lines.join("\n");
    times.push(time);
  }
  const now = times.sort().at(-1);
  const queries = qa.map(({ question, answer, evidence, category }) => {
    // A few labels hold two turns, or a stray colon.
    const ids = new Set(Array.from(evidence.join(" ").matchAll(/D:?(\d+):0*(\d+)/g), ([, session, turn]) => `D${session}:${turn}`));
    return {
      query: question,
      now,
      group: `category ${category}`,
      answer: expected(answer, category),
      gold: [...ids].flatMap((id) => turns.get(id) ?? []),
    };
  });
  return { files, queries };
}

/** As LoCoMo's own scorer reads them: 1 is a list, 3 may give its reason after a semicolon, and 5 has no answer. */
function expected(answer: string | number | null | undefined, category: number): Question["answer"] {
  if (category === 5) return null;
  if (answer === undefined || answer === null) return undefined;
  return category === 1 ? String(answer).split(",") : category === 3 ? String(answer).split(";")[0] : answer;
}

/** "1:56 pm on 8 May, 2023", taken as UTC. */
function timeOf(session: string, written: unknown): string {
  const [, hour, minute, half, day, month, year] =
    /^(\d+):(\d+) ([ap])m on (\d+) (\w+),? (\d{4})$/.exec(String(written).toLowerCase()) ?? [];
  if (!MONTHS.includes(month)) throw new MemoryError("usage", `${session}_date_time is not a time like "1:56 pm on 8 May, 2023".`);
  return new Date(Date.UTC(+year, MONTHS.indexOf(month), +day, hourOfDay(+hour, half), +minute)).toISOString();
}
