import { anyWordOf } from "../scan";
import { CHINESE_SECRET_WORDS, PASSWORD_WORD } from "../secret-keywords";

/**
 * How much a name says about its value. A `password` or `secret` name is enough by itself. A `token` is as often a
 * piece of text, so its value must look the part too.
 */
export type NameClass = "password" | "secret" | "token";

const KEY_QUALIFIER = anyWordOf(`
  api access secret private signing encryption master license licence account shared auth app client subscription
  service role admin session hmac jwt webhook deploy`);
const TOKEN_QUALIFIER = anyWordOf(`
  api access refresh auth oauth bearer session security private secret personal bot id csrf xsrf app client admin
  github gh gitlab npm slack vault registry deploy`);
const SALT_QUALIFIER = anyWordOf("session password hash auth cookie token key secret signing encryption jwt");
const SUFFIX = `(?:_${anyWordOf("\\d+ base value data prod production dev staging test live old new confirmation b64 base64")}|\\d{1,2})?$`;

/** Finds the end of each name that `classifyName` may know, from the word that makes it one. */
export const NAME_END = new RegExp(
  `(?:pass|pw|secret|token|key|auth|credential|sig|psk|sess|salt|pepper)[\\w-]*|${CHINESE_SECRET_WORDS.password}|${CHINESE_SECRET_WORDS.key}`,
  "gi",
);

const COMMON_NAMES = new Map<string, NameClass>([
  ["password", "password"],
  ["secret", "secret"],
  ["--token", "secret"],
  ["token", "token"],
]);
const CLASSES: [NameClass, RegExp][] = [
  [
    "password",
    new RegExp(
      `(?:${PASSWORD_WORD}|(?:db|user|admin|root|smtp|mail|ssh|ftp|redis|mysql|proxy|auth|require|key|store)_?(?:pass|pwd?)|${CHINESE_SECRET_WORDS.password})${SUFFIX}`,
    ),
  ],
  [
    "secret",
    new RegExp(
      `(?:secret|(?:^|_)${KEY_QUALIFIER}_?key|(?:^|_)${TOKEN_QUALIFIER}_?token|(?:^|_)${SALT_QUALIFIER}_(?:salt|pepper)|^_auth|preshared_?key)${SUFFIX}`,
    ),
  ],
  [
    "token",
    new RegExp(
      `(?:token|(?:^|_)(?:pass|pwd|auth|credentials?|sig|psk|salt|pepper)|amz_signature|(?:jsession|phpsess)id|${CHINESE_SECRET_WORDS.key})${SUFFIX}`,
    ),
  ],
];
const NOT_SECRET =
  /(?:^|_)(?:public|pub|publishable|page|next|continuation|cancellation|[eb]os|pad|unk|per|no|has|is|use|show|ask|skip|allow)_/;
const KEY_VARIABLE = new RegExp(`_key${SUFFIX}`);
const VARIABLE = /^[A-Z][A-Z\d_]*$/;
const SECRET_VARIABLE = /(?:^|_)(?:PASSWORD|SECRET|TOKEN|API_KEY)_(?:[A-Z\d]+_)?[A-Z\d]+$/;
const DESCRIBES = /_(?:ID|FILE|PATH|DIR|UR[LI]|NAME|ARN|TYPE|ENDPOINT|ADDRESS|HEADER|PREFIX|VERSION|HASH|SHA\d*)$/;

export function classifyName(name: string): NameClass | undefined {
  return COMMON_NAMES.get(name) ?? classifyByWords(name);
}

function classifyByWords(name: string): NameClass | undefined {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/^-+/, "")
    .replace(/[.-]/g, "_")
    .toLowerCase();
  if (NOT_SECRET.test(words)) return undefined;
  const found = CLASSES.find(([, pattern]) => pattern.test(words))?.[0];
  if (!VARIABLE.test(name)) return found;
  // Environment variables are seldom about anything but credentials when they use these words.
  if (/_(?:PASS|PWD)$/.test(name)) return "password";
  if (/TOKEN$|(?:^|_)(?:SALT|PEPPER)$/.test(name)) return "secret";
  if (!found && KEY_VARIABLE.test(words)) return "token";
  return found ?? (SECRET_VARIABLE.test(name) && !DESCRIBES.test(name) ? "token" : undefined);
}
