import { OTHER_ENV_FILES } from "../../api/settings";
import { escapeRegExp } from "../../platform/strings";
import { before } from "./scan";
import { endsHarmless, mentionsIn, type Keyword, type Mention } from "./secret-keywords";

/** What the text around a string says that it is. A word that `names` it leads straight to it, as in "the key for staging is …". */
export interface Setting {
  near: Set<Keyword>;
  names: Set<Keyword>;
  /** The last word for password before it is only the topic, which is too little for a word that could be a name. */
  isTopic: boolean;
}

const REACH = { back: 240, sentence: 100, naming: 48, ahead: 100 };
const MOST_MENTIONS = 4;
const QUOTES = String.raw`[\s"'\x60*“「(\[]{0,6}`;
const IS = String.raw`(?<![a-z])(?:is|are|was|to|be|now|as|use|using|try|ist|lautet|es|est)|[:=：是为為成用填は는은—→>|│]|\sé|\s-(?:[tk]\s)?`;
const LEADS_TO_VALUE = new RegExp(`^,?${QUOTES}$|(?:${IS})${QUOTES}$|^["'\x60]\\]?(?:,|\\)\\.\\w{1,16}\\()${QUOTES}$`);
/** A name in one field and its value in another of the same object, form or element. */
const VALUE_FIELD =
  /^(?:" \{)?[^{}]*(?<![a-z])(?:value|text|default|val)["']?\s{0,12}[:=]\s?["']?$|^[^\n]{0,24}\s{0,40}<(?:value|string)>$/;
/** The sentence announces it, and the string has the next line to itself. */
const ANNOUNCES = /^[^\n]{0,100}\n(?:\s|```\w{0,12}\n|[-+>*"'`]){0,40}$/;
const OTHER_SENTENCE_OR_FIELD = /[.!?] |[。\n]|,\s?["']?[\w ]{1,40}["']?:|[|│].*[|│]/;
const NAME_FIELD = /^\\*",\s{0,40}\\*"(?:key|name|label)\\*": ?\\*"([\w .-]{1,60})/i;
export const OTHER_ENV_FILE = String.raw`(?:${OTHER_ENV_FILES.map((glob) => escapeRegExp(glob.replaceAll("*", ""))).join("|")})\b`;
const INTO_ENV_FILE = new RegExp(String.raw`^["']? ?(?:>|\| ?tee)[^\n|;&]*(?:\.env|${OTHER_ENV_FILE})`);
const NAMED_AFTERWARDS =
  /^["'`*]{0,2}\s?(?:(?:is|as|for|into|where|WHERE|ist|es|est|como|comme|als)\s|[是(（#←]|作为|\/\/|<-|-\s)[^\n.,;，。]*/;

/** Nothing if the string is called a hash, an id or the like. */
export function settingOf(text: string, start: number, end: number): Setting | undefined {
  const lead = before(text, start, REACH.back);
  if (endsHarmless(lead)) return undefined;
  const setting: Setting = { near: new Set(), names: new Set(), isTopic: false };
  const rest = text.slice(end, end + REACH.ahead);
  const endsLine = /^["'`*.,]{0,3}[ \t]*(?:$|[\r\n]|\\n)/.test(rest);
  for (const { keyword, after, isTopic } of lastMentionsIn(lead)) {
    if (keyword === "password") setting.isTopic = isTopic;
    const isAnnounced = endsLine && ANNOUNCES.test(after);
    const isField = VALUE_FIELD.test(after) && (after.match(/\n/g)?.length ?? 0) <= 4 && !/[\n,].*\bname["']?:/s.test(after);
    if (isField || isAnnounced || (after.length <= REACH.sentence && !after.includes("\n"))) setting.near.add(keyword);
    const isLedTo = after.length <= REACH.naming && LEADS_TO_VALUE.test(after) && !OTHER_SENTENCE_OR_FIELD.test(after);
    const isLabel = isAnnounced && /^(?:[^\n]{0,48}[:：])?[*"`]*\s*\n/.test(after);
    if (((isField && /^[^a-z]/.test(after.trimStart())) || isLedTo || isLabel) && !endsHarmless(after.split(/["':=\n]/, 1)[0])) {
      setting.near.add(keyword);
      setting.names.add(keyword);
    }
  }
  if (INTO_ENV_FILE.test(rest)) setting.names.add("key");
  for (const { keyword, after } of /value\W+$/i.test(lead.slice(-16)) ? mentionsIn(NAME_FIELD.exec(rest)?.[1] ?? "") : []) {
    setting.near.add(keyword);
    if (after === "") setting.names.add(keyword);
  }
  const afterwards = NAMED_AFTERWARDS.exec(rest.slice(0, REACH.naming));
  for (const { keyword } of afterwards ? mentionsIn(afterwards[0]) : []) {
    setting.near.add(keyword);
    if (/^\S{0,2}\s?(?:(?:is|as) (?:the|my|our|your) (?!commit|hash|id|fix)|是|作为)/.test(rest)) setting.names.add(keyword);
  }
  return setting;
}

/** Where keywords are dense, the nearest third of the text holds enough. */
function lastMentionsIn(lead: string): Mention[] {
  const nearest = lead.length === REACH.back ? mentionsIn(lead.slice(-REACH.back / 3)) : [];
  return (nearest.length >= MOST_MENTIONS ? nearest : mentionsIn(lead)).slice(-MOST_MENTIONS);
}
