import { isStart, USUAL_ROOM, type Given, type MomentRequest, type PreparedNote } from "../../api/delivery";
import type { Settings } from "../../api/settings";
import { groupBy } from "../../platform/grouping";
import { clip } from "../../platform/strings";
import type { Redactor } from "../redaction/redactor";
import { copyAmong, standingPersonalNotes } from "../store/personal-notes";
import { listField } from "../text/fields";
import { commandWordsOf } from "./triggers";
import { briefing, SILENCE } from "./wording";

const LONGEST = 1200;

/** They are never saved with a workspace's prepared notes, so an edit or an erasure holds everywhere at once. */
export function afterPersonal(notes: PreparedNote[], redact: Redactor): PreparedNote[] {
  const personal = standingPersonalNotes(redact);
  const byCopy = groupBy(notes, ({ text, words = text }) => copyAmong(personal, words));
  const leading = personal.map((note): PreparedNote => {
    const { id, text } = note.entry;
    const originals = byCopy.get(note) ?? [];
    const commands = listField(note.fields, "commands")?.flatMap((command) => commandWordsOf(command)) ?? [];
    return {
      id,
      text: text.length > LONGEST ? `${clip(text, LONGEST)} (more in the entry ${id})` : text,
      section: "personal",
      // A copy comes wherever its original would have.
      commands: [...commands, ...originals.flatMap(({ commands = [] }) => commands)],
      files: originals.flatMap(({ files = [] }) => files),
      errors: originals.flatMap(({ errors = [] }) => errors),
    };
  });
  return [...leading, ...(byCopy.get(undefined) ?? [])];
}

/** All that is given where the person has not agreed to memory. */
export function personalBriefing({ moment, room = USUAL_ROOM }: MomentRequest, settings: Settings, redact: Redactor): Given {
  return isStart(moment) && settings[`give.${moment}`] ? briefing(afterPersonal([], redact), SILENCE, room, { reminds: false }) : SILENCE;
}
