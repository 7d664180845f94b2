import { headOfError } from "../../api/fix-wording";
import type { WhyEdit, WhyWork } from "../../api/why";
import { changedLines, signedLines } from "../../platform/diff-format";
import { groupBy } from "../../platform/grouping";
import { DAY_MS } from "../../platform/local-time";
import { proseOf } from "../../platform/markdown";
import { capitalised, oneLine } from "../../platform/strings";
import type { KnownFix } from "../fixes/known-fix";
import { requestLineOf } from "../language/shorten";
import { isWorded } from "../text/code-line";
import type { Committing, ExplainedEdit } from "./recorded-work";

const LONGEST = 600;
const MOST_EDITS = 5;

type Tie = Pick<WhyWork, "commit" | "linkedBy">;

/** One item for each request, or for a session's edits that have none. Newest first. */
export function workItems(edits: ExplainedEdit[], tie: Tie, fixes: KnownFix[]): WhyWork[] {
  const groups = groupBy(edits.toReversed(), ({ turn, source }) => `${source.path} ${turn.request?.source.startLine}`);
  return Array.from(groups.values(), (group) => {
    const listed = group.slice(0, MOST_EDITS).map((edit) => describeEdit(edit, fixes));
    return workItem(group[0], listed, tie);
  });
}

export function workItem(event: ExplainedEdit | Committing, edits: WhyEdit[], tie: Tie): WhyWork {
  const { request, followUp, reply } = event.turn;
  const { time, agent, session, source } = request ?? event;
  return {
    kind: request ? "request" : "edit",
    time: new Date(time).toISOString(),
    text: request ? requestLineOf(request, LONGEST) : edits[0].text,
    followUp: followUp && requestLineOf(followUp, LONGEST),
    reply: request && reply && oneLine(proseOf(reply.text), LONGEST),
    agent,
    session,
    path: source.path,
    startLine: source.startLine,
    edits,
    ...tie,
  };
}

function describeEdit(edit: ExplainedEdit, fixes: KnownFix[]): WhyEdit {
  const [added, removed] = [changedLines(edit.diff, "+"), changedLines(edit.diff, "-")];
  const telling = [...added, ...removed].find(isWorded);
  const change = capitalised(edit.change) + (telling ? ` +${added.length} −${removed.length}: ${oneLine(telling, 140)}` : "");
  const fix = fixes.find((known) => isPartOf(edit, known))?.fix;
  return {
    text: edit.from ? `Renamed from ${edit.from}` : change,
    fixed: fix && { command: fix.command, error: headOfError(fix.error) },
    path: edit.source.path,
    startLine: edit.source.startLine,
  };
}

/** The edit may be in another agent's record than the failure and the passing run, and then its diff is what ties it to them. */
function isPartOf({ path, diff, source, time }: ExplainedEdit, known: KnownFix): boolean {
  // The time comes first, since all else of a fix must be read.
  if (known.time < time || known.time > time + DAY_MS || !known.fix.files.includes(path)) return false;
  const [failedAt, passedAt] = [known.sources.failure, known.sources.proof].map((each) =>
    each.path === source.path ? each.startLine : undefined,
  );
  if (failedAt !== undefined || passedAt !== undefined)
    return source.startLine > (failedAt ?? 0) && source.startLine < (passedAt ?? Infinity);
  const changed = signedLines(diff).join("\n");
  return changed !== "" && known.fix.diffs.some((each) => signedLines(each.diff).join("\n").includes(changed));
}
