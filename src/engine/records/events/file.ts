import { codeSpan } from "../../../platform/markdown";
import { codeBlock, headingFor, type EventKind } from "./event-kind";

type FileChange = { type: "file"; change: "edited" | "created" | "deleted" | "renamed"; path: string; from?: string; diff: string };

const FIELDS = { "path!": "text", from: "text", diff: "text", before: "text", after: "text" } as const;

export const file: EventKind<FileChange, "change"> = {
  inputs: { edit_file: FIELDS, write_file: FIELDS, delete_file: FIELDS, rename_file: { "path!": "text", "from!": "text" } },
  role: "action",
  isStep: true,
  isEdit: true,
  headings: {
    "File edited": { change: "edited" },
    "File created": { change: "created" },
    "File deleted": { change: "deleted" },
    "File renamed": { change: "renamed" },
  },
  // A diff is screened and erased by its lines, without their marks.
  texts: [],
  write: (event) => [
    headingFor(file.headings, event),
    [event.from, event.path].flatMap((path) => (path ? codeSpan(path) : [])).join(" → "),
    codeBlock(event.diff, "diff"),
  ],
  read: ({ spans, code }) => (spans.length > 0 ? { path: spans[spans.length - 1], from: spans.at(-2), diff: code.diff ?? "" } : undefined),
  timeline: ({ change, path, from }) => ({
    kind: "edit",
    text: `${from ? `${codeSpan(from)} renamed to` : change} ${codeSpan(path)}`,
    files: from ? [path, from] : [path],
  }),
};

export function isLockFile(path: string): boolean {
  return /(\.lockb?|-lock\.(json|ya?ml)|go\.sum)$/i.test(path);
}
