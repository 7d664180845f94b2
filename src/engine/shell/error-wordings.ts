// How errors of each kind are worded. Which line of an output is the error is for line-kind.ts to say.
import { anyOf } from "./any-of";

/** Words that say something went wrong, in a line with no tool's mark. */
export const COMPLAINT = new RegExp(
  String.raw`(?<![\w-])(?:errors?|fail(?:s|ed|ure)?|fatal|cannot|can't|could ?n[o']t|unable to|not found|no such|denied|refused|timed? ?out|invalid|` +
    String.raw`missing|unexpected|unknown|unrecognized|does not exist|already (?:exists|in use)|out of memory|no space left|exceeded|` +
    String.raw`not (?:set|defined|installed|allowed|permitted|supported))\b(?![./\\]\w)|_test\.go:\d+: `,
  "i",
);
/** In a person's prose, a piece of a name such as `TypeError` or `ECONNREFUSED` is enough too. */
export const TELLS_OF_ERROR = anyOf(COMPLAINT, /error|exception|fail|fatal|panic|cannot|unable|not found|denied|refused|invalid|错误|报错/);

export const NO_SUCH_COMMAND = anyOf(
  /(?:^|: )[Cc]ommand not found|^\S+: (?:line )?\d+: \S+: not found$|^\S*sh: \S+: not found$/,
  /is not recognized as (?:an internal|the name|a name)/,
);
/** The command line was wrong, and says nothing about the project. */
export const MISTYPED = anyOf(
  /is not a git command|^usage:/im,
  NO_SUCH_COMMAND,
  /(?:unknown|unrecognized|invalid|unexpected|no such|bad) (?:sub)?(?:command|option|argument|flag)/,
  /Missing script|No rule to make target '[^']*'\. |No test files found|file or directory not found|(?:\bcd|can't open file).*No such file/,
  /Could not read package\.json|no makefile found|could not find `Cargo\.toml`/,
);

const NO_SUCH_MODULE = /[Cc]annot find (?:module|package)|No module named|Could not resolve/;
/** Gives the name that was imported. */
export const MISSING_IMPORT = new RegExp(
  String.raw`(?:${NO_SUCH_MODULE.source}|resolve import|Failed to load url|no required module provides package) ['"]?([^\s'";]+)`,
);
/** A package or a program, and no file of the project's own. */
export const NOT_INSTALLED = anyOf(
  new RegExp(String.raw`(?:${NO_SUCH_MODULE.source}) ['"]?[@\w]`, "im"),
  NO_SUCH_COMMAND,
  /not locate executable|node_modules.\.bin|go\.sum/,
);
export const CANNOT_CONNECT = /refused|(?:could ?n[o']t|cannot|failed to|unable to) connect/i;
export const PORT_IN_USE = /already in use/i;
export const NO_SUCH_TABLE = /(?:relation|column|table) .* does(?: not|n't) exist|no such (?:table|column)|pending migration/i;
export const UNSET_VARIABLE = /environment variable|\b[A-Z]+_[A-Z_]+ is not set|[Mm]issing [A-Z]+_[A-Z_]+/;
/** Something outside the code is wrong. A missing import may well be the code's fault. */
export const SURROUNDINGS = anyOf(
  /\bE(?:CONN\w+|ADDR\w+|ACCES|PERM|NOSPC|MFILE|NOMEM|NOTFOUND|RESOLVE|TIMEDOUT|NOENT|BADENGINE)\b|ERR_(?:REQUIRE_ESM|DLOPEN|OSSL|UNKNOWN_FILE)/i,
  /time(?:d )?out|deadline|deadlock|out of memory|no space|too many (?:open|conn|clients)|denied|certificate/,
  /environment variable|is not set|NODE_MODULE_VERSION|(?:database|role) .* does not exist|no such file/,
  CANNOT_CONNECT,
  PORT_IN_USE,
  NO_SUCH_TABLE,
  NO_SUCH_COMMAND,
);

export const ASSERTION = /assert|expect|\bwant/i;
export const FAILED_TEST = anyOf(ASSERTION, /\bFAIL|not ok/);

/** A compiler's or a linter's line, by a mark that no other line has. */
export const DIAGNOSTIC =
  /[\d)](?::| -) (?:fatal )?error\b ?(?:[A-Z]+\d+)?:|^\d+:\d+ +error |^\S+\.go:\d+:\d+: |^\S+\.py:\d+:\d+: [A-Z]+\d+ /;
/** A mistake in code that was just typed. */
export const SLIP = anyOf(
  /SyntaxError|IndentationError|syntax error|Transform failed|PARSE_ERROR|^error: expected/m,
  DIAGNOSTIC,
  /\bTS\d{4,5}\b|error\[E\d+\]|\.(?:go|py):\d+:\d+: |^[A-Z]+\d{3} /,
  /ReferenceError|NameError|AttributeError|cannot import name|is not a (?:function|constructor)|does not provide an export|[Nn]ot ?[Ii]mplemented/,
);
/** Of an error and its command: punctuation alone may cure it. */
export const ABOUT_PUNCTUATION = /syntax|pars(?:e|ing)|unexpected|expected ['"`]?[;,]|\blint|semicolon|quotes/i;
/** A formatter can cure it. */
export const ABOUT_LAYOUT = /\bformat(?:ted|ter|ting)\b|reformat|prettier|code style|not sorted/i;
