import { MASKED } from "./masks";
import { looksGenerated } from "./randomness";
import { anyWordOf } from "./scan";
import type { Value } from "./values";

const NON_VALUE = anyWordOf(`
  true false yes no on off null nil none undefined empty unset unknown required optional missing invalid expired default
  enabled disabled hidden masked redacted filtered omitted include omit same-origin inherit read write always never auto
  prompt ask stdin env todo tbd n/a ok string str text number int integer bool boolean bytes any object value example
  placeholder bearer basic await new async function self this [01]`);
const SECRET_NOUN = "(?:pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?|cookies?|auth)s?";
const PLACEHOLDERS = [
  new RegExp(`^(?:${MASKED}|${NON_VALUE}$|[^a-z0-9]*$)`, "i"),
  // $TOKEN, ${TOKEN}, $(command), {{token}}, %TOKEN%, <your-key>. A hash such as $2b$10$… is none of these.
  /^\\?(?:\$(?:[{(]|env:|[A-Z_][A-Z\d_]*(?![a-z$])|[a-z_][A-Za-z_]*\d?(?![\w$])|\d$)|[#%]?\{|%[A-Za-z_]\w*%|%[sv(]|<|\[[^\]]*\]$)/,
  /\{\{[\w/|. -]+\}\}|^\^[A-Z]+\^$|^(?:your|my|some|insert|enter|replace|example|dummy|fake|sample)[-_ ][a-z_ -]*$|[-_]here$|x{5}|\*{3}|\.{3}|…|^x+$/i,
  // A name for a secret is not one: `password=user_password`, `"token": "Access token"`.
  new RegExp(`^(?:[a-z_. -]*[_. -])?${SECRET_NOUN}$`, "i"),
  /^[a-z][A-Za-z]*(?:Password|Secret|Token|Key)$/,
  /^(?:process\.env|import\.meta|os\.(?:environ|getenv)|ENV\[|env[.:(]|secrets\.|var\.|vault:|op:\/\/|arn:aws:)/,
  /^(?:~|\.\.?)\/|^(?:\/[a-z.][a-z\d_.-]*){2}|^[A-Z]:\\|^path\/to|^(?:https?|file):\/\//,
];
const CODE = /^[&*!(]{0,2}[A-Za-z_]+\d{0,3}(?:(?:\??\.|::|->)[A-Za-z_]+\d{0,3}!?)*(?:[([]|(?:\??\.|::|->)[A-Za-z_]+!?$)/;

/** Whether a value stands for a secret without being one: a variable, a template, a type, a path or a piece of code. */
export function isPlaceholder(value: Pick<Value, "head" | "quoted">): boolean {
  const standsIn = PLACEHOLDERS.some((pattern) => pattern.test(value.head)) || (!value.quoted && CODE.test(value.head));
  return standsIn && !looksGenerated(value.head);
}
