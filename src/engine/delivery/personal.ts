import { isStart, USUAL_ROOM, type Given, type MomentRequest, type PreparedNote } from "../../api/delivery";
import type { Settings } from "../../api/settings";
import { clip } from "../../platform/strings";
import type { Redactor } from "../redaction/redactor";
import { isCopiedInto, standingPersonalNotes } from "../store/personal-notes";
import { listField } from "../text/fields";
import { commandWordsOf } from "./triggers";
import { briefing, SILENCE } from "./wording";

const LONGEST = 1200;

/** Never saved with a workspace's prepared notes, so an edit or an erasure holds everywhere at once. */
export function personalNotes(redact: Redactor): PreparedNote[] {
  return standingPersonalNotes(redact).map(({ fields, entry: { id, text } }) => ({
    id,
    text: text.length > LONGEST ? `${clip(text, LONGEST)} (more in the entry ${id})` : text,
    section: "personal",
    commands: listField(fields, "commands")?.flatMap((command) => commandWordsOf(command)),
  }));
}

export function afterPersonal(personal: PreparedNote[], notes: PreparedNote[]): PreparedNote[] {
  return [...personal, ...notes.filter(({ text, words = text }) => !isCopiedInto(personal, words))];
}

/** All that is given where the person has not agreed to memory. */
export function personalBriefing({ moment, room = USUAL_ROOM }: MomentRequest, settings: Settings, redact: Redactor): Given {
  return isStart(moment) && settings[`give.${moment}`] ? briefing(personalNotes(redact), SILENCE, room, { reminds: false }) : SILENCE;
}
