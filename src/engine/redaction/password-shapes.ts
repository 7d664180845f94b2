import { isPlaceholder } from "./placeholders";
import { looksRandom, oddness } from "./randomness";

/** Whether a value could not be a word of a sentence, a number or a version. */
export function looksLikePassword(head: string): boolean {
  if (
    head.length < 6 ||
    /\s|^v?\d+(?:[.,:/~-]\d+)*[A-Za-z%+]{0,2}$|^\d+-[a-z]+$|^(?:sha|md|aes|rsa|argon|pbkdf|base|utf|oauth|ed|[hre]s)-?\d+[a-z-]{0,4}\d{0,3}$/i.test(
      head,
    )
  )
    return false;
  return /[A-Za-z]/.test(head) && (/\d|[!@#$%^&*][A-Za-z]/.test(head) || looksRandom(head));
}

/** A `weak` password, such as `hunter22`, could be a name. A `strong` one seldom is, and an `evident` one needs no word beside it. */
export function passwordStrength(word: string): "evident" | "strong" | "weak" | undefined {
  if (isEvidentPassword(word)) return "evident";
  if (!looksLikePassword(word) && !/^[A-Za-z]{6,}[!@#$%*]{1,3}$/.test(word)) return undefined;
  // Paths, addresses, calls, versions, dates, colours, flags and format strings.
  if (/^[-.]|[/(){}[\]]|\.[A-Za-z]{2}|\d\.\d|@v?\d$|^@[a-z-]+$|\d{4}-\d\d|^#[\da-f]{3,8}$|%[sdvw]|&\w+$(?<!\d)/.test(word))
    return undefined;
  if (isPlaceholder({ head: word, quoted: true })) return undefined;
  const hasSymbol = /[!@#$%^&*?]/.test(word);
  if (!hasSymbol && /^[A-Z\d_-]+$|^[\da-f]{7,12}$|^[\da-f-]{20,}$/.test(word)) return /^[A-Z]{4,}\d{3,}$/.test(word) ? "weak" : undefined;
  if (!hasSymbol && /^\d?(?:[A-Z][a-z]{3,}\d?)*[A-Z][a-z]{3,}$/.test(word)) return undefined;
  const isMixed = /[a-z]/.test(word) && /[A-Z]/.test(word);
  const isStrong = hasSymbol
    ? /\d/.test(word) || (isMixed && oddness(word) >= 0.35)
    : isMixed && (/^[A-Za-z]+[-_]?\d{3,}[a-z]{0,2}$/.test(word) || oddness(word) >= 0.5);
  return isStrong && word.length >= 8 ? "strong" : "weak";
}

/** What a rule of "a capital, a digit and a symbol" makes people choose, or what a password manager makes. */
function isEvidentPassword(word: string): boolean {
  if (/^[A-Z][a-z]{3,}(?:\d{2,}[a-z]{0,3}[!@#$%&*][!@#$%&*?]{0,2}[A-Za-z\d]{0,2}|[!@$*]\d{3,}!?)$/.test(word)) return true;
  const hasAllKinds = [/[a-z]/, /[A-Z]/, /\d/, /[!#^*@]/].every((kind) => kind.test(word));
  return hasAllKinds && /^[A-Za-z\d!#^*@$%&]{12,40}$/.test(word) && oddness(word) >= 0.55;
}

/** Whether a word has the look of a password by itself. */
export function isStrongPassword(word: string): boolean {
  return (passwordStrength(word) ?? "weak") !== "weak";
}

/** Types and algorithms have a power of two in their names. */
export const BIT_SIZE = "(?:8|16|32|64|128|256|512)";
const ENDS_IN_A_SIZE = new RegExp(`\\D${BIT_SIZE}$`);

/** The commonest kind of password. */
export function isWordAndNumber(word: string): boolean {
  return /^[A-Za-z]{5,}\d{2,}$/.test(word) && !ENDS_IN_A_SIZE.test(word);
}
