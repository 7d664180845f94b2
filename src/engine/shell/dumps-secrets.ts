import { ECHOERS, INTERPRETER, VIEWERS } from "../../platform/programs";
import { maskOf } from "../redaction/masks";
import { classifyName } from "../redaction/rules/secret-names";
import { spelled, type Invocation } from "./invocation";

const DUMPS = [
  /^(?:env|printenv)(?: |$)|^(?:set|export|declare|typeset|get-variable)$|^(?:export|declare|typeset) -[pxg]+(?: \w+)*$/,
  /^(?:get-childitem|gci|dir|ls|get-item|gi|get-content|gc|cat) (?:-\w+ )*env:/i,
  /^(?:docker|podman|docker-compose)(?: \S+){0,3} (?:inspect|config)\b/,
  /^gh auth (?:token|status .*(?:-t|--show-token))|^git (?:credential\S* (?:fill|get)|config .*(?:--list|-l)\b)|^(?:npm|pnpm|yarn) (?:token|config (?:ls|list|get .*(?:auth|token)))/,
  /^(?:kubectl|oc) (?:.*\bget (?=.*\bsecrets?\b)(?=.*(?:-o|--output|--template))|config view .*--raw|create token)|^helm get (?:values|all|manifest)/,
  /^aws .*\b(?:get-secret-value|get-login-password|get-session-token|assume-role|create-access-key|export-credentials|configure get)|^aws .* --with-decryption/,
  /^gcloud .*(?:print-\w+-token|secrets versions access)|^az .*(?:get-access-token|secret show|keys list|create-for-rbac)/,
  /^(?:vault (?:read|kv get|token|login|print)|op (?:read|item get)|bw (?:get|list|unlock)|pass show|security find-\w+-password|secret-tool lookup)\b/,
  /^(?:doppler secrets|heroku (?:config|auth:token)|terraform (?:output|state (?:pull|show))|ansible-vault view)\b/,
  /^(?:(?:sops|gpg|age) (?:.* )?(?:-d|--decrypt|decrypt|--export-secret-keys)|openssl (?:rand|genrsa|genpkey)|systemctl show-environment|direnv (?:export|dump)|get-secret|ps (?:aux)?ew*)(?:[ :]|$)/,
];
const VARIABLE = /(?:\$\{?(?:env:)?|%|\benv\.|\benv(?:iron)?(?:\.get\(|\[|\()["'])(\w+)/gi;
/** Beyond the names that masking trusts: a wrong guess here costs one output, and there it garbles good text. */
const MAY_HOLD_A_SECRET =
  /token|secret|passw|(?:^|_)(?:pass|pat|dsn|auth)(?:_|$)|_pwd|key(?:_|$)|credential|cookie|(?:database|db|redis|mongo\w{0,2})_ur[il]|connection_?string/i;
const WHOLE_ENVIRONMENT = /\b(?:process\.env|os\.environ)(?![\w[]|\.(?!items|copy))|\bENV\.(?:to_h|each|inspect)/;

/** Whether it prints the environment or a vault. Redaction knows the shapes of secrets, and these commands print ones that have no shape. */
export function dumpsSecrets(invocation: Invocation): boolean {
  const { program, args, words, input } = invocation;
  const text = spelled(invocation);
  if (DUMPS.some((pattern) => pattern.test(text)) || /^\[(?:system\.)?environment\]::getenvironmentvariable/.test(program)) return true;
  if (VIEWERS.has(program)) return namesSecret(input);
  // PowerShell prints a bare variable.
  if (ECHOERS.has(program) || program.startsWith("$")) return words.some(namesSecret);
  const printsSecret = (code: string): boolean => WHOLE_ENVIRONMENT.test(code) || (/print|log|^process/.test(code) && namesSecret(code));
  return INTERPRETER.test(program) && [...args, input].some(printsSecret);
}

function namesSecret(text: string): boolean {
  // To a shell, `$PWD` is the folder.
  const names = Array.from(text.matchAll(VARIABLE), ([, name]) => name).filter((name) => name.toUpperCase() !== "PWD");
  return names.some((name) => classifyName(name) !== undefined || MAY_HOLD_A_SECRET.test(name));
}

/** `path:12:text`, `path-12-text` and `path:text`, as grep prints a match and the lines around it. */
const MATCH = /^((?:[A-Za-z]:)?[\w./\\@~-]{1,300}?)(:\d+:|-\d+-|:(?![\s\d]))(?=.*=|\S{16})(.+)/gm;
const MATCHED_VARIABLE = /^\s*(?:export )?[\w.]{1,80} ?= ?/;

/** A search of a whole folder prints lines of files that are never recorded. Which file matched stays, and which variable. */
export function withoutSecretMatches(output: string, isSecretFile: (path: string) => boolean): string {
  const verdicts = new Map<string, boolean>();
  return output.replace(MATCH, (line, path: string, place: string, content: string) => {
    if (!verdicts.has(path)) verdicts.set(path, /[./]/.test(path) && isSecretFile(path));
    const name = MATCHED_VARIABLE.exec(content)?.[0] ?? "";
    // Base64 ends in a sign too.
    return verdicts.get(path) ? `${path}${place}${/^=*$/.test(content.slice(name.length)) ? "" : name}${maskOf("secret")}` : line;
  });
}
