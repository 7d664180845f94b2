import type { ReportSecret } from "../masks";
import { randomnessOf, type Randomness } from "../randomness";
import { before, scanMatches } from "../scan";
import { endsHarmless, mentionsIn } from "../secret-keywords";
import { settingOf } from "../surroundings";

const RUN = /(?:\\[nrt])?([\w+/][\w+/.~%-]{11}[\w+/.~%-]*)/g;
const PADDING = /^={1,2}(?![\w"'$])|^={1,2}(?=["'](?!\w))/;
const BASE64 = /^[A-Za-z\d+/]+$/;
const PATH_WORDS = /(?:^|\/)[A-Z]?[a-z]{3,}\/(?:[^/]*\/)?[A-Z]?[a-z]{3,}(?:\/|$)|^\/(?:tmp|var|home|usr|Users)\//;
/** A longer run is data, such as an image. */
const LONGEST = { judged: 128, unannounced: 200, any: 8192 };
const URL_SO_FAR = /\/\/[^\s"'<>]*$/;
/** Where an address is itself the credential: a hook, a link sent by e-mail, or a key in place of a resource. */
const SECRET_URL = /hook|rpc|reset|invite|magic|verify|token|secret|key|bot\d+:$|[?&]code=$|\/v\d\/$/i;
/** Words and a generated suffix, as pods, builds and caches are named. */
const RESOURCE_NAME = /^[a-z]{2,12}-(?:[a-z]{2,12}\d{0,2}-){0,6}[\da-f]{7,16}(?:-[a-z\d]{5})?$/;
const BARE_KEY = /(?:^|[\n{,(<]|<\w+ )[\s\\"'+-]*key[\\"']*\s?[:=][\s\\"'{]*$/i;

/** Strings that look generated. The less random one looks, the more its surroundings must say. */
export function findRandomStrings(text: string, report: ReportSecret): void {
  scanMatches(text, RUN, ([, found], runEnd) => {
    if (found.length > LONGEST.any || !/\d|[a-z][A-Z]/.test(found)) return;
    const start = runEnd - found.length;
    let length = found.length;
    while (found[length - 1] === ".") length--;
    const run = found.slice(0, length);
    if (run.includes("/") && !isBase64(run)) return findInPath(text, start, run, report);
    const end = start + length + (PADDING.exec(text.slice(start + length, start + length + 4))?.[0].length ?? 0);
    const randomness = randomnessOf(run.slice(0, LONGEST.judged).replace(/%[\dA-F]{2}/g, ""));
    if (randomness && !/^sha\d+-/.test(run) && isSecret(text, start, end, randomness)) report(start, end, "secret");
  });
}

function isBase64(run: string): boolean {
  return BASE64.test(run) && !PATH_WORDS.test(run) && !/[\da-f]{20}/.test(run) && randomnessOf(run.slice(0, LONGEST.judged)) !== undefined;
}

function isSecret(text: string, start: number, end: number, randomness: Randomness): boolean {
  const setting = settingOf(text, start, end);
  if (!setting) return false;
  const lead = before(text, start, 200);
  if (/[?&]\w{1,40}=$/.test(lead) && URL_SO_FAR.test(lead))
    return (
      setting.names.size > 0 ||
      (randomness === "opaque" && end - start <= LONGEST.judged && !/\b(?:list|state)=$/.test(lead)) ||
      (randomness !== "hash" && /code=$/.test(lead))
    );
  if (randomness === "hash") return setting.names.size > 0 && !isRowKey(lead);
  if (setting.names.size > 0) return true;
  const isIdentifier = /^[a-z]{2,8}_[A-Za-z\d]{12,28}$/.test(text.slice(start, end)) && !setting.near.has("key");
  if (setting.near.size > 0 && !isIdentifier && !RESOURCE_NAME.test(text.slice(start, end))) return true;
  return randomness === "opaque" && (standsAlone(text, start, end) || encodesSecret(text.slice(start, end)));
}

/** Rows, caches and lists have keys too, and theirs are hashes and UUIDs. */
function isRowKey(lead: string): boolean {
  return BARE_KEY.test(lead) && !/credential|auth|secret|api/i.test(lead.slice(-48));
}

/** Not printed like a digest, nor a line of a block of Base64. */
function standsAlone(text: string, start: number, end: number): boolean {
  if (
    end - start > LONGEST.unannounced ||
    (text[end - 1] === "=" && !/["']/.test(text[end] ?? "")) ||
    /^(?:Qm|AAAA)/.test(text.slice(start, start + 4))
  )
    return false;
  const isInBlock = /(?:[\w+/]{60}|-----)(?:\r?\n|\\n)[ +-]{0,12}$/.test(before(text, start, 80));
  return !isInBlock && !(end - start >= 60 && /^(?:\r?\n|\\n)[ +-]{0,12}[\w+/]{60}/.test(text.slice(end, end + 80)));
}

function encodesSecret(run: string): boolean {
  const decoded = Buffer.from(run.slice(0, 400), "base64").toString("latin1");
  return /^[ -~\s]+$/.test(decoded) && (/:\/\/[^\s:/]*:[^\s@]+@/.test(decoded) || mentionsIn(decoded).length > 0);
}

/** A random part of a file's path is a name. So is one of a URL, unless the URL says otherwise. */
function findInPath(text: string, start: number, run: string, report: ReportSecret): void {
  scanMatches(run, /[^/]{20}[^/]*/g, ({ 0: part, index }) => {
    const randomness = randomnessOf(part.slice(0, LONGEST.judged));
    const url = randomness && URL_SO_FAR.exec(before(text, start + index, 200))?.[0];
    if (!url || endsHarmless(url)) return;
    const keyword = randomness === "hash" ? url.split("/").slice(-2).join("/") : url;
    if (SECRET_URL.test(`/${keyword}`)) report(start + index, start + index + part.length, "secret");
  });
}
