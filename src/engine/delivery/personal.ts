import { isStart, USUAL_ROOM, type Given, type MomentRequest, type PreparedNote } from "../../api/delivery";
import type { Settings } from "../../api/settings";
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
  const leading = personal.map(({ fields, entry: { id, text } }): PreparedNote => ({
    id,
    text: text.length > LONGEST ? `${clip(text, LONGEST)} (more in the entry ${id})` : text,
    section: "personal",
    commands: listField(fields, "commands")?.flatMap((command) => commandWordsOf(command)),
  }));
  return [...leading, ...notes.filter(({ text, words = text }) => !copyAmong(personal, words))];
}

/** All that is given where the person has not agreed to memory. */
export function personalBriefing({ moment, room = USUAL_ROOM }: MomentRequest, settings: Settings, redact: Redactor): Given {
  return isStart(moment) && settings[`give.${moment}`] ? briefing(afterPersonal([], redact), SILENCE, room, { reminds: false }) : SILENCE;
}
