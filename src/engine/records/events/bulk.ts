import { codeSpan } from "../../../platform/markdown";
import type { EventKind } from "./event-kind";

const HEADING = "Many files changed";

export const bulk: EventKind<{ type: "bulk"; count: number; folders: string[] }> = {
  inputs: { bulk_change: { "count!": "number", paths: "texts" } },
  role: "action",
  isStep: true,
  isEdit: true,
  headings: { [HEADING]: {} },
  texts: [],
  write({ count, folders }) {
    const where = folders.map((folder) => codeSpan(folder)).join(", ");
    return [HEADING, `${count} files${where && `, mostly in ${where}`}`];
  },
  read: ({ line, spans }) => ({ count: parseInt(line) || 0, folders: spans }),
  timeline: ({ count }) => ({ kind: "edit", text: `${count} files changed at once` }),
};
