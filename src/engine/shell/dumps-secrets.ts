import { maskOf } from "../redaction/masks";
import { everyInvocationOf, programName, spelled, type Invocation } from "./invocation";
import { filesOf, VIEWERS } from "./purpose";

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
const REMOTES = /^(?:docker|podman|docker-compose|kubectl|oc|ssh|heroku|npm|xargs)$/;
const PRINTERS = /^(?:echo|printf|print|write-host|write-output|\$.*)$/;
const INTERPRETERS = /^(?:node|deno|bun|tsx|python[\d.]*|py|ruby|perl|php)$/;
const VARIABLE = /(?:\$\{?(?:env:)?|%|\benv\.|\benv(?:iron)?(?:\.get\(|\[|\()["'])(\w+)/gi;
/** Wider than the names that masking trusts: a wrong guess here costs one output, and there it garbles good text. */
const MAY_HOLD_A_SECRET =
  /token|secret|passw|(?:^|_)(?:pass|pat|dsn|auth)(?:_|$)|_pwd|key(?:_|$)|credential|cookie|(?:database|db|redis|mongo\w{0,2})_ur[il]|connection_?string/i;
const WHOLE_ENVIRONMENT = /\b(?:process\.env|os\.environ)(?![\w[]|\.(?!items|copy))|\bENV\.(?:to_h|each|inspect)/;

/** Whether the output must not be kept. Redaction knows the shapes of secrets, and these commands print ones that have no shape. */
export function dumpsSecrets(command: string, isSecretFile: (path: string) => boolean): boolean {
  const isSecret = (word: string): boolean => {
    if (word === "" || word.length > 1000 || word.startsWith("-")) return false;
    const path = word.replaceAll("\\", "/");
    return /^\/proc\/[^/]+\/environ$/.test(path) || isSecretFile(path) || (path.includes("*") && isSecretFile(path.replaceAll("*", "")));
  };
  const dumps = (invocation: Invocation): boolean => {
    const { program, args, words, reads, input } = invocation;
    const text = spelled(invocation);
    if (DUMPS.some((pattern) => pattern.test(text)) || reads.some(isSecret)) return true;
    if (/^\[(?:system\.)?environment\]::getenvironmentvariable/.test(program)) return true;
    if (VIEWERS.has(program)) return filesOf(invocation).some(isSecret) || namesSecret(input);
    if (program === "git")
      return /\b(?:show|diff|log|blame|grep)\b/.test(text) && args.some((arg) => isSecret(arg.slice(arg.indexOf(":") + 1)));
    if (program === "find") return args.some((arg) => VIEWERS.has(arg)) && args.some(isSecret);
    if (PRINTERS.test(program)) return words.some(namesSecret);
    if (INTERPRETERS.test(program))
      return [...args, input].some((code) => WHOLE_ENVIRONMENT.test(code) || (/print|log|^process/.test(code) && namesSecret(code)));
    return false;
  };
  // Where the other side's command starts depends on options that we do not know, so each place is tried.
  const dumpsRemotely = ({ program, args }: Invocation): boolean =>
    REMOTES.test(program) &&
    (program === "ssh" || program === "xargs" || args.includes("exec") || args.includes("run")) &&
    args.slice(0, 30).some((arg, at) => {
      const start = arg.includes(" ") ? arg : [programName(arg), ...args.slice(at + 1, at + 30)].join(" ");
      return everyInvocationOf(start.slice(0, 2000)).some(dumps);
    });
  return everyInvocationOf(command).some((invocation) => dumps(invocation) || dumpsRemotely(invocation));
}

function namesSecret(text: string): boolean {
  for (const [, name] of text.matchAll(VARIABLE)) if (MAY_HOLD_A_SECRET.test(name)) return true;
  return false;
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
