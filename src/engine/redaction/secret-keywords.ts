import { anyWordOf, scanMatches } from "./scan";

/** A `login` is followed by a name as often as by a password, and a `key` is random where a `password` need not be. */
export type Keyword = "password" | "login" | "key";

/** These count in prose, and as the name of a setting. */
export const PASSWORD_WORD = "pass_?(?:word|wort|wd|phrase|code)";
export const CHINESE_SECRET_WORDS = { password: "密[码碼]|口令", key: "[密秘私金][钥鑰]|令牌|權杖|授权码" };

/** Keys that find a thing, and open nothing. */
const LOOK_UP = "primary|foreign|partition|sort|row|object|cache|idempotency|public";
const WORDS: Record<Keyword, string> = {
  password: String.raw`
    \w*${PASSWORD_WORD}s? pwd? pass(?=\s?[:=/]|\sis\s) pass(?<=user.{1,40}pass) pass(?=\s{0,40}$)(?<=^\s{0,4}pass) pass(?<=(?:db|admin|root|smtp|mail)\spass) psk kennwort contrase[ñn]a senha mot\sde\spasse mdp wachtwoord
    l[öo]senord has[łl]o heslo salasana [şs]ifre\S{0,3} parola kata\ssandi mật\skhẩu парол\S{1,2} ${CHINESE_SECRET_WORDS.password} パスワード 비밀번호 비번`,
  login: String.raw`
    log(?:ged|ging)?\s?(?:in|on|into) sign(?:ed)?\s?in credentials? creds auth authenticat(?:e|ion) connect(?:ion)? pdo vpn
    zugangsdaten identifiants credenciales логин 登[录錄入陆] [账帐帳][号號户] 凭[证据] ログイン 로그인`,
  key: String.raw`
    \w*(?:secret|token|apikey)s? (?:access|auth|app|private|license|master)?key(?<!(?:${LOOK_UP})\skey)s? (?:2\s?fa|mfa|t?otp)\sseed (?:recovery|backup)\scodes? bearer pat dsn appid licen[sc]e \w*schlüssel clave chave chiave cl[ée] clef jeton
    secreto segredo sleutel klucz ключ\S{0,2} токен\S{0,2} секрет\S{0,2} ${CHINESE_SECRET_WORDS.key} キー トークン シークレット 키 토큰`,
};
const [PASSWORD, LOGIN, KEY] = Object.values(WORDS).map((words) => anyWordOf(words.replaceAll(String.raw`\w*`, "[a-z]{0,12}")));
const KEYWORD = new RegExp(`(?:(?<![a-z])|(?=[^a-z]))(?:(${PASSWORD})|(${LOGIN})|${KEY})(?:(?![a-z])|(?<=[^a-z]))`, "g");

const HARMLESS = anyWordOf(String.raw`
  u?u?ids? guid sid identifier sha\d* md5 h1 hash(?:es|ed)? digest checksum integrity fingerprint thumbprint etag commits? revision rev ref
  branch tag version build trace span request job run session container image public pub publishable site cache idempotency primary
  foreign partition page cursor continuation nonce address tx file path folder base64 ssh\s(?:rsa|ed25519) nistp\d+ (?:gpg|pgp|rsa|eddsa)\skey signingkey \$2[aby]\$\d\d cid 提交 哈希 公钥 版本`);
const ENDS_HARMLESS = new RegExp(
  String.raw`(?:(?<![a-z])|(?=[^a-z]))${HARMLESS}(?: key)?(?: (?:is|was|of|at|value))?[^a-z\d\n\x7f,;.]{0,8}$|;base64,$|(?:page|next|continuation) token[^a-z\d]{0,8}$`,
);

const GOES_ON = anyWordOf(
  "is was are be for of to on in at from with as and or i we you it that which should will has set now again here value [a-z]+(?:ed|ly|day)",
);
const TOPIC = new RegExp(String.raw`^passwords? (?!${GOES_ON}\b)[a-z]+ [^"'\x60:=]*$|^[^\n"']*; `);

export interface Mention {
  keyword: Keyword;
  /** The words between it and the end of the text. */
  after: string;
  /** It only says what the sentence is about, as in "password reset on …", or its clause is over. */
  isTopic: boolean;
}

/** In order. Names count as the words that they are made of: `dbPassword`, `API_KEY`. */
export function mentionsIn(text: string): Mention[] {
  const words = wordsOf(text);
  const mentions: Mention[] = [];
  // `matchAll` would copy this long pattern for each call.
  scanMatches(words, KEYWORD, ({ 1: password, 2: login, index }, end) => {
    const keyword = password ? "password" : login ? "login" : "key";
    mentions.push({ keyword, after: words.slice(end), isTopic: keyword === "password" && TOPIC.test(words.slice(index, index + 120)) });
  });
  return mentions;
}

/** Whether the text ends by calling what follows a hash, an id or the like. */
export function endsHarmless(text: string): boolean {
  return ENDS_HARMLESS.test(wordsOf(text.slice(-48)));
}

function wordsOf(text: string): string {
  const plain = text.includes("\\") ? text.replace(/\\+[nr]/g, "\n").replace(/\\+t?/g, "") : text;
  return plain.replace(/(?=[A-Z])(?:(?<=[a-z\d])|(?<=[A-Z])(?=.[a-z]))|[_-](?<=[A-Za-z\d].)(?=[A-Za-z])/g, " ").toLowerCase();
}
