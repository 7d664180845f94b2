import { distinct } from "../../core/grouping";
import { localTimestamp } from "../../core/local-time";
import { fenced } from "../../core/strings";
import { newLastingId } from "../../store/entry-id";
import { codeSpan, inline, yamlText } from "../../text/markdown";
import { slugOf } from "../../text/slug";
import type { FiledFix } from "../fix-book";
import type { Knowledge } from "../knowledge";
import { keyOf, timeOf, type Group } from "../point";
import { Document, type Shelving } from "./document";
import type { Relations } from "./relations";
import { standingOf } from "./standing";
import { errorLine, evidenceOfFix } from "./wording";

export const GENERATOR = "workspace-memory";

/** A note for a person to share or delete. Unlike a digest, it is wholly theirs from the moment they touch it. */
export interface Proposal {
  id: string;
  path: string;
  text: string;
  cited: Set<string>;
}

/** What will still matter next month, from sessions that have ended. */
export function proposals({ fixes, findings }: Knowledge, relations: Relations, open: Set<string>, shelving: Shelving): Proposal[] {
  const lastingFixes = fixes.toReversed().filter(({ routine, session }) => !routine && !open.has(session));
  const kindOf = (group: Group): string | undefined =>
    group.find(({ lasting }) => lasting)?.lasting ?? (standingOf(group, false).status === "confirmed" ? "concepts" : undefined);
  const lastingFindings = findings.filter(
    (group) => kindOf(group) && !relations.isDisputed(group) && group.some(({ session }) => !open.has(session)),
  );
  return [
    ...distinct(lastingFixes, (filed) => JSON.stringify([errorLine(filed), filed.fix.diffs, filed.fix.steps])).map((filed) =>
      fixNote(filed, shelving),
    ),
    ...lastingFindings.map((group) => {
      const [{ text, agent, session }] = group;
      const facts = { id: newLastingId(keyOf(group)), kind: kindOf(group) as string, time: timeOf(group), agent, session, files: [] };
      return note(facts, keyOf(group), shelving, (document) => [`${inline(text)} ${document.cite(group)}`]);
    }),
  ];
}

function fixNote(filed: FiledFix, shelving: Shelving): Proposal {
  const { id, command, error, files, diffs, steps, agent, time } = filed.fix;
  const [failure, change, proof] = evidenceOfFix(filed);
  const subject = errorLine(filed) || `${command} fails`;
  return note(
    { id, kind: "fixes", time: Date.parse(time), agent, session: filed.session, files },
    `fix ${subject}`,
    shelving,
    (document) => [
      `# Fix for ${codeSpan(subject, 100)}`,
      `${codeSpan(command, 200)} failed ${document.cite([failure])}${error ? ":" : "."}`,
      error && fenced(error, "text"),
      `What fixed it ${document.cite([change])}:`,
      ...diffs.flatMap(({ path, diff }, at) => [`A change to ${codeSpan(path)}`, at < 2 && diff ? fenced(diff, "diff") : ""]),
      steps.length > 0 ? fenced(steps.join("\n"), "sh") : "",
      filed.manyFiles ? "Many files changed at once, as in a checkout or an install." : "",
      `${filed.isPartial ? "That error was then gone, and after further changes" : "Then"} it passed ${document.cite([proof])}.`,
    ],
  );
}

interface NoteFacts {
  id: string;
  kind: string;
  time: number;
  agent: string;
  session: string;
  files: string[];
}

function note(
  { id, kind, time, agent, session, files }: NoteFacts,
  subject: string,
  shelving: Shelving,
  body: (document: Document) => string[],
): Proposal {
  const document = new Document(`knowledge_base/inbox/${slugOf(subject) || "note"}-${id.slice(0, 6)}.md`, subject, shelving);
  const fields = Object.entries({ id, kind, created: localTimestamp(new Date(time)), agent, session, generated_by: GENERATOR }).map(
    ([key, value]) => `${key}: ${yamlText(value)}`,
  );
  const list = files.length > 0 ? ["files:", ...files.map((file) => `  - ${yamlText(file)}`)] : [];
  return {
    id,
    path: document.path,
    text: `---\n${[...fields, ...list].join("\n")}\n---\n\n${body(document).filter(Boolean).join("\n\n")}\n`,
    cited: document.cited,
  };
}
