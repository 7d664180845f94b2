import { ENTRY_ACTION_NAMES } from "../../api/curation";
import { MOMENTS } from "../../api/delivery";
import { LESSON_ACTION_NAMES } from "../../api/learning-text";
import { LESSON_STATES } from "../../api/lessons";
import { checkFields, maybeText, oneOf, optional, text, texts, whole, type FieldCheck } from "../../platform/check-fields";
import { MemoryError } from "../../platform/errors";
import { REMEDIES } from "../status/remedies";
import type { HostFunctions } from "./messages";

type Shape<Request> = { [Field in keyof Request]-?: FieldCheck };

const lessonState = oneOf(LESSON_STATES);

const SHAPES: { [Name in keyof HostFunctions]: Shape<NonNullable<Parameters<HostFunctions[Name]>[0]>> | Record<string, never> } = {
  state: {},
  results: { query: text, limit: whole, folder: maybeText, layer: maybeText, agent: maybeText, since: maybeText },
  agents: { folder: maybeText },
  sources: { folder: text, id: text },
  page: { folder: text, reference: text },
  lessons: { folder: text, state: lessonState },
  citedLines: { folder: text, path: text, startLine: whole, endLine: whole, about: text },
  actOnLesson: { folder: text, id: text, state: lessonState, action: oneOf(LESSON_ACTION_NAMES) },
  editLesson: { folder: text, id: text, text },
  context: { folder: text, query: text, maxTokens: optional(whole) },
  hosts: {},
  preview: { folder: text, moment: oneOf(Object.keys(MOMENTS)), agent: text, text },
  given: { folder: text, limit: whole },
  timeline: {
    folder: text,
    since: maybeText,
    until: maybeText,
    file: maybeText,
    agent: maybeText,
    session: maybeText,
    kinds: optional(texts),
    limit: optional(whole),
  },
  sessions: { folder: text, agent: maybeText, file: maybeText, session: maybeText, since: maybeText, until: maybeText },
  requests: { folder: text, sessions: texts },
  steps: { folder: text, session: text, path: text, startLine: whole },
  activity: { folder: text, agent: maybeText, file: maybeText, session: maybeText },
  profiles: { folder: text },
  keepCompared: { compared: texts },
  trial: { folder: text, profile: text, query: text },
  setProfile: { folder: text, profile: text },
  open: { folder: text, path: text, line: whole },
  follow: { folder: text, from: text, link: text },
  act: { folder: text, id: text, action: oneOf(ENTRY_ACTION_NAMES) },
  remedy: { folder: text, remedy: oneOf(Object.keys(REMEDIES)) },
  copy: { text },
};

/** The page shows untrusted text, so only listed calls get through, with only their listed fields. */
export function checkRequest(name: string, request: unknown): object {
  if (!Object.hasOwn(SHAPES, name)) throw new MemoryError("usage", `The panel has no call "${name}".`);
  return checkFields((request ?? {}) as Record<string, unknown>, SHAPES[name as keyof HostFunctions]);
}
