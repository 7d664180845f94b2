import { headOfError, wordingOfFix } from "../../../api/fix-wording";
import { mayReplace } from "../../../api/lessons";
import { groupBy } from "../../../platform/grouping";
import { localTimestamp } from "../../../platform/local-time";
import { codeSpan, fenced, inline } from "../../../platform/markdown";
import { INBOX_FOLDER, RETIRED_FOLDER } from "../../../workspace/memory-folder";
import type { KnownFix } from "../../fixes/known-fix";
import { noteKeyOf, remedyIdOf } from "../../fixes/same-fix";
import type { TrackedLesson } from "../../lessons/current-lessons";
import { RECORDER } from "../../records/record-format";
import { noteFileName } from "../../store/entry-id";
import { FIX_KIND, wordingChecksum } from "../../store/parse-note";
import { frontMatter, type FieldValue } from "../../text/fields";
import type { Knowledge } from "../knowledge";
import { Document, type DocumentContext } from "./document";
import { evidenceOfFix } from "./wording";

/** A note for a person to share or delete. Unlike a digest, it is wholly theirs from the moment they touch it. */
export interface Proposal {
  id: string;
  path: string;
  text: string;
  cited: Set<string>;
  /** It contradicts a lesson that it may not replace. */
  isChallenge?: boolean;
}

/** The lessons, and the fixes of ended sessions that are likely to be needed again. */
export function proposals({ fixes }: Knowledge, lessons: TrackedLesson[], open: Set<string>, context: DocumentContext): Proposal[] {
  const taught = new Set<string | undefined>(lessons.map(({ id }) => id));
  const lasting = fixes.toReversed().filter(({ recurs, mayRecur, session }) => (recurs || mayRecur) && !open.has(session));
  // One note for each cure, and none where a lesson says it.
  const firsts = [...groupBy(lasting, ({ fix }) => noteKeyOf(fix)).values()]
    .filter((same) => !same.some(({ fix }) => taught.has(remedyIdOf(fix))))
    .map(([first]) => first);
  return [
    ...firsts.map((stored) => fixNote(stored, context)),
    ...lessons.filter(({ state }) => state !== "forgotten").map((lesson) => lessonNote(lesson, lessons, context)),
  ];
}

export function lessonNote(lesson: TrackedLesson, all: TrackedLesson[], context: DocumentContext): Proposal {
  const { text, origin, importance, quote, commands, replaces, state } = lesson;
  const earlier = all.filter(({ id }) => replaces.includes(id));
  const idsOf = (isReplaced: boolean): string[] => earlier.filter((old) => mayReplace(lesson, old) === isReplaced).map(({ id }) => id);
  const more = { origin, importance, quote, commands, supersedes: idsOf(true), contradicts: idsOf(false) };
  const body = (document: Document): string[] => [`${inline(text)} ${document.cite([lesson])}`];
  return { ...note({ ...lesson, more, isRetired: state === "retired" }, text, context, body), isChallenge: more.contradicts.length > 0 };
}

function fixNote(stored: KnownFix, context: DocumentContext): Proposal {
  const { id, command, error, files, diffs, steps, agent, time } = stored.fix;
  const { caveats, ending } = wordingOfFix(stored.fix);
  const [failure, change, proof] = evidenceOfFix(stored);
  const subject = headOfError(stored.fix.error) || `${command} fails`;
  return note(
    { id, kind: FIX_KIND, time: Date.parse(time), agent, session: stored.session, files },
    `fix ${subject}`,
    context,
    (document) => [
      `# Fix for ${codeSpan(subject, 100)}`,
      `${codeSpan(command, 200)} failed ${document.cite([failure])}${error ? ":" : "."}`,
      error && fenced(error, "text"),
      `What fixed it ${document.cite([change])}:`,
      ...diffs.flatMap(({ path, diff }, at) => [`A change to ${codeSpan(path)}`, at < 2 && diff ? fenced(diff, "diff") : ""]),
      steps.length > 0 ? fenced(steps.join("\n"), "sh") : "",
      ...caveats,
      `${ending} ${document.cite([proof])}.`,
    ],
  );
}

interface ProposalFacts {
  id: string;
  kind: string;
  time: number;
  agent: string;
  session: string;
  files: string[];
  more?: Record<string, FieldValue>;
  isRetired?: boolean;
}

function note(
  { id, kind, time, agent, session, files, more, isRetired }: ProposalFacts,
  subject: string,
  context: DocumentContext,
  body: (document: Document) => string[],
): Proposal {
  const document = new Document(`${isRetired ? RETIRED_FOLDER : INBOX_FOLDER}/${noteFileName(subject, id)}`, subject, context);
  const text = body(document).filter(Boolean).join("\n\n");
  const wording = kind === FIX_KIND ? undefined : wordingChecksum(text);
  const values = { id, kind, created: localTimestamp(new Date(time)), agent, session, generated_by: RECORDER, files, ...more, wording };
  return {
    id,
    path: document.path,
    text: `${frontMatter(values)}\n${text}\n`,
    cited: document.cited,
  };
}
