import { ECHOERS, FETCHERS, GREPS, INTERPRETER, KILLERS, posixName, programs, REMOVERS, VIEWERS } from "../../platform/programs";
import { anyOf } from "./any-of";
import { changesRepository } from "./git-command";
import { invocationsOf, spelled, type Invocation } from "./invocation";

/**
 * `read`: only shows or filters something. `probe`: a one-off question, such as an inline script or a request.
 * `check`: a build, test or lint. `change`: alters files or the environment. `run`: any other program.
 */
export type Purpose = "read" | "probe" | "check" | "change" | "run";

const READERS = programs(
  "cd pushd popd ls ll la dir tree pwd find fd wc tr tee true false : test [ [[ cmp stat file du df ps pgrep lsof ss netstat top " +
    "which where whereis command whoami id uname date sleep wait clear cls exit history man env printenv set for basename dirname realpath readlink " +
    "journalctl dmesg code open get-item get-process get-command test-path " +
    "select-object select where-object sort-object measure-object tee-object out-string out-null out-host out-file format-table format-list",
  VIEWERS,
  ECHOERS,
);
const CHANGERS = programs(
  "rmdir mv cp mkdir touch ln chmod chown patch tar unzip source . unset ulimit sysctl createdb dropdb createuser " +
    "initdb ssh-add copy move setx move-item copy-item new-item set-content start-service restart-service",
  REMOVERS,
  KILLERS,
);
const ASKS = anyOf(
  /^git (?:status|log|diff|show|blame|grep|ls-\w+|rev-parse|describe|reflog|shortlog)(?: |$)/,
  /^git (?:remote(?: -v)?$|branch(?: -[avr]+| --show-current)?$|stash (?:list|show)|config (?:--get|--list|-l))/,
  /^(?:docker|podman|docker-compose|kubectl|systemctl)(?: compose)? (?:ps|logs|images|inspect|get|describe|status)(?: |$)/,
  /^(?:npm|pnpm|yarn|pip3?|brew|apt|gh \w+) (?:ls|list|view|info|show|why|outdated|freeze|search)(?: |$)/,
  /^go (?:doc|list|env(?! -w))(?: |$)|^gofmt -[ld] (?!.*-w)/,
  / (?:--version|--help)$|^(?:node|npm|go|java|ruby|php|docker) (?:-v|-?version)$/,
);
const CLIENTS = programs("ping nc dig nslookup ssh psql mysql sqlite3 redis-cli pg_isready", FETCHERS);
/** An interpreter that is given its code inline, or none. */
const INLINE_CODE = /^\S+(?: --(?!test)\S+)*(?: (?:-[cep]|--eval|-)(?: |$)|$)/;
const MUTATING_PROBE = /\b(?:create|alter|drop|grant|truncate|insert into|delete from|update \w+ set|flushall|flushdb)\b|^psql .*-f /i;
const CHECKERS = programs(
  "tsc vue-tsc vitest jest mocha ava playwright cypress eslint biome prettier stylelint depcruise webpack esbuild rollup pytest unittest tox nox " +
    "mypy pyright ruff flake8 pylint black rspec rubocop phpunit make cmake ninja ctest bazel gcc g++ cc clang clang++ rustc javac mvn mvnw " +
    "gradle gradlew msbuild golangci-lint shellcheck invoke-pester",
);
const REWRITES =
  / --(?:fix|write)(?: |$)|^(?:ruff format|cargo fmt|go fmt|gofmt -w|black|\w+ (?:run )?(?:format|fmt|lint:fix))(?!.* --check)(?: |$)/;
const WRITES_A_FILE = /\bopen\([^)]*,\s*['"][wa]b?['"]|\.write_(?:text|bytes)\(|\b(?:write|append)File(?:Sync)?\(/;
const CHECK_WORD = /(?:^|[^a-z])(?:tests?|specs?|e2e|build|compile|lint|check|typecheck|verify|vet|clippy|validate)(?![a-z])|^npm t$/i;
const CHANGE_WORD =
  /(?:^|[ :/_-])(?:install|uninstall|reinstall|add|remove|update|upgrade|sync|tidy|dedupe|rebuild|link|migrate|migrations?|makemigrations|seed|generate|codegen|setup|bootstrap|init|reset|clean|prune|restore|up|down|restart|stop|pull|login|apply|use|activate|enable|venv)(?![a-z])/i;
const CHANGES = anyOf(
  /^(?:npm|pnpm|bun) (?:i|ci|rm|config set)(?: |$)|^yarn$|^go (?:get|mod|env -w) /,
  /^(?:docker|podman|docker-compose)(?: compose)? (?:run (?:.* )?-d|start|rm|kill)(?: |$)/,
  /^(?:systemctl|service|brew services|pg_ctl|pg_ctlcluster) .*(?:start|reload)\b/,
  /^find .* -delete|^xargs (?:-\S+ )*(?:rm|kill|sed)\b/,
);

/** A formatter, or a linter that mends what it finds. */
export function isFormatter(invocation: Invocation): boolean {
  return REWRITES.test(spelled(invocation));
}

export function purposeOf(invocation: Invocation): Purpose {
  const { program, args, writes, assignments } = invocation;
  if (!program) return assignments.length > 0 ? "change" : "read";
  const text = spelled(invocation);
  if (ASKS.test(text) && writes.length === 0) return "read";
  if (CHANGERS.has(program) || editsInPlace(invocation) || changesRepository(invocation) || CHANGES.test(text) || REWRITES.test(text))
    return "change";
  if (READERS.has(posixName(program))) return writes.length > 0 ? "change" : "read";
  const isProbe = CLIENTS.has(program) || (INTERPRETER.test(program) && INLINE_CODE.test(text));
  if (isProbe && WRITES_A_FILE.test(`${args.join(" ")}\n${invocation.input}`.slice(0, 20_000))) return "change";
  if (isProbe) return /sql|redis/.test(program) && MUTATING_PROBE.test(text) ? "change" : "probe";
  if (program === "git" || program === "gh") return "run";
  // The first words name the task. Later ones are its subject, as in `pytest -k install`.
  const task = [program, ...args.filter((arg) => !arg.startsWith("-")).slice(0, 3)].map((word) => word.slice(-120)).join(" ");
  const isChecker = CHECKERS.has(args[0] === "-m" ? args[1] : program);
  const change = isChecker && !/^(?:make|mvn|gradle|playwright)/.test(program) ? -1 : task.search(CHANGE_WORD);
  const check = task.search(CHECK_WORD);
  if (change >= 0 && args.some((arg) => /^--(?:check|dry-?run)$/.test(arg))) return "check";
  if (change >= 0 && (check < 0 || (change < check && !/^clean/.test(args[0])))) return "change";
  return isChecker || check >= 0 || args.includes("--test") ? "check" : "run";
}

/** Whether any part of a line has it. */
export function hasPurpose(line: string, purpose: Purpose): boolean {
  return invocationsOf(line).some((part) => purposeOf(part) === purpose);
}

/** Whether it is `sed` or `perl`, told to rewrite its files. */
export function editsInPlace({ program, args }: Invocation): boolean {
  // Only switches that take no value can stand before the `i`, which leaves out Perl's `-Ilib` and `-Mstrict`.
  return /^(?:sed|perl)$/.test(program) && args.some((arg) => /^-(?:[\dEalnprsuwz]*i|-in-place)/.test(arg));
}

/** Whether it does an editor's work: in place, or by sending a viewer's text to a file. */
export function editsText(invocation: Invocation): boolean {
  return editsInPlace(invocation) || (VIEWERS.has(invocation.program) && invocation.writes.length > 0);
}

/** Whether it fetches text that strangers may have written. */
export function readsOutside(invocation: Invocation): boolean {
  const text = spelled(invocation);
  if (FETCHERS.has(invocation.program)) return !/\b(?:localhost|127\.0\.0\.1)\b|\[::1\]/.test(text);
  return /^gh (?:api|\w+ view) /.test(text);
}

/** Whether it hands the work on, as a push does. */
export function shipsWork(invocation: Invocation): boolean {
  return /^(?:git (?:push|merge)|gh pr (?:create|merge))(?: |$)/.test(spelled(invocation));
}

/** The first operand of `grep` is a pattern, as in `grep credentials README.md`. A number is an option's value, unless it is that pattern. */
export function fileOperandsOf({ program, args }: Pick<Invocation, "program" | "args">): string[] {
  const hasPattern = GREPS.has(program) || /^(?:sed|awk|jq)$/.test(program);
  const isValue = (arg: string, at: number): boolean => /^\+?\d*$/.test(arg) && (!hasPattern || /^-\w*[ABCm]$/.test(args[at - 1] ?? ""));
  const operands = args.filter((arg, at) => !arg.startsWith("-") && !isValue(arg, at));
  const included = args.filter((arg) => arg.startsWith("--include=")).map((arg) => arg.slice("--include=".length));
  return hasPattern ? operands.slice(1).concat(included) : operands;
}

/** The files that `cat`, `grep` or their like are given, as they are written. */
export function filesViewed(invocation: Invocation): string[] {
  return VIEWERS.has(invocation.program) ? [...fileOperandsOf(invocation), ...invocation.reads] : [];
}
