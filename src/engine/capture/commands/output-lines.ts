/**
 * `error`: says what went wrong. `complaint`: probably does, but has no tool's mark. `test`: names a failing test.
 * `failure` and `success`: a tool's summary. `frame`: a place in the project. `noise`: never worth keeping.
 */
export type LineKind = "error" | "complaint" | "test" | "failure" | "success" | "frame" | "noise" | "text";

export interface Line {
  text: string;
  kind: LineKind;
}

const LONGEST_LINE = 300;
/** Of a longer output, this many lines are read from each end. */
const MOST_LINES = 20_000;

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"));

const FRAME = anyOf(/^at .*(?::\d+\)?(?: \{)?|\))$/, /^File ".*", line \d+/, /^(?:❯|-->) \S*(?: \S+)?:\d+:\d+$/, /^\S+\.\w+:\d+(?::\d+)?(?::| \+0x\w+|: in \S+|: \w+(?:Error|Exception))?$/);
const LIBRARY = /node_modules|\bnode:|(?:site|dist)-packages|[/\\]lib[/\\]python\d|<frozen |\(<anonymous>\)|\(index \d+\)|\/rustc\/|\.cargo\/registry|\/go[^/]*\/(?:src\/(?:runtime|testing)|pkg\/mod)\/|^at (?:java|jdk|sun|org\.(?:junit|springframework|apache|gradle)|System)\b|\/gems\//;
const NOISE = anyOf(
  /^[\s!-/:-@[-`{-~\u2500-\u259f⎯]*$/,
  /^(?:[✓✔√]|ok \d|PASS\b|--- (?:PASS|SKIP)|=== (?:RUN|PAUSE|CONT))| \.\.\. ok$| PASSED\b|^(?:\S+ )?[.sxFE]+ +\[ *\d+%\]$/,
  /[█▓▒░━⠁-⣿]|\[[=#>. -]{8,}\]|\d%\s*[|[]|^⎯+\[\d/,
  /^(?:Compiling|Checking|Downloading|Downloaded|Collecting|Fetching|Resolving|Receiving|Unpacking|Updating|Locking|Using cached|Requirement already|Progress:|go: downloading) /,
  /^npm (?:warn|WARN|notice|timing|http)|^npm (?:error|ERR!)(?:$| A complete log| Log files| (?:errno|syscall|path|cwd|workspace|location) )|^> \S+@\S+ \S+$|^Node\.js v\d|^throw (?:err|er|error|e);|^Start at |^Duration +\d|^RUN +v\d/,
  /^note: run with `RUST_BACKTRACE|^For more information about|^(?:platform \w+ -- |rootdir:|plugins:|cachedir:|configfile:)|^=+ (?:test session starts|FAILURES|ERRORS|short test summary info) =+$|^⎯+ .* ⎯+$|^make(?:\[\d+\])?: (?:Entering|Leaving)|^\.\.\. \d+ (?:more|lines matching)/,
);
const FAILURE = anyOf(
  /^(?:(?:Tests?|Test Files|Test Suites|Errors):? +|=+ |test result: FAILED.*|)(?:\d+ \w+[,|] ?)*[1-9]\d* (?:failed|failing|errors?)\b(?: ?[,|(;.]| in \d| generated|$)/,
  /^(?:\[[^\]]*\] |[\d: APM]+ - )?Found [1-9]\d* errors?\b|^✖ \d+ problems? \([1-9]|^[#ℹ] fail [1-9]|^\d+ examples?, [1-9]\d* failure|Tests run: \d+, (?:Failures: [1-9]|Failures: 0, Errors: [1-9])/,
  /^FAIL(?:$|\t)|^FAILED \((?:failures|errors)|^test result: FAILED|BUILD FAIL(?:URE|ED)|^Build FAILED|^Failed to compile|compiled with \d+ errors?|^exit status [1-9]|^Exit code:? [1-9]|^!+ Interrupted/,
  /^g?make(?:\[\d+\])?: \*\*\* \[|^error: (?:could not compile|aborting due|test failed|failed to push)|^collect2: error|ELIFECYCLE|^error Command failed|^npm (?:error|ERR!) (?:code \d|command |Lifecycle|Test failed)|app crashed - waiting|^FAIL +Tests failed|^Traceback \(most recent/,
);
const SUCCESS = anyOf(
  /^(?:(?:Tests?|Test Files|Test Suites):? +|=+ |)(?:\d+ \w+[,|] ?)*\d+ (?:passed|passing)\b|^test result: ok|^ok\s+\S+\s+(?:\d|\(cached)|^OK(?: \(|$)|^[#ℹ] (?:pass \d|fail 0)|^\d+ examples?, 0 failures/,
  /Found 0 errors|BUILD SUCCESS|^Build succeeded|[Cc]ompiled successfully|\bbuilt in \d|^Finished .*target|^All checks passed|^Success(?::|fully )|^(?:added|removed|changed) \d+ packages?|^up to date|^PASS +Waiting|clean exit - waiting|build finished/,
);
const TEST = /^(?:FAIL(?:ED)?:? +\S|--- FAIL: |not ok \d|[×✕✗✖] (?!failing tests)|● (?!Console)|test \S+ \.\.\. FAILED|_{3,} .+ _{3,}$|ERROR:? \S+(?: \(\S+\)|\.py\S*)$)/;
const ERROR = anyOf(
  /^(?:E +|Uncaught |Caused by: |Exception in thread ".*" |\[cause\]: |error: ')?[\w.$]*(?:Error|Exception|Exit|Interrupt|Timeout|DoesNotExist)(?: \[\w+\])?(?:: |$)/,
  /^(?:[\w./\\-]+: |\[[^\]]*\] )?(?:error|Error|ERROR|fatal|FATAL|Fatal|panic|PANIC)(?: error| ERROR)?(?:\[\w+\]| [A-Z]+\d+)?: +\S/,
  /[\d)](?::| -) (?:fatal )?error\b ?(?:[A-Z]+\d+)?:|^\d+:\d+ +error |^\S+\.go:\d+:\d+: |^\S+\.py:\d+:\d+: [A-Z]+\d+ /,
  /^E {2,}\S|^npm (?:error|ERR!) \S|^(?:✘ )?\[ERROR\] \S|^thread '.*panicked at|^assertion .*failed|^g?make(?:\[\d+\])?: \*\*\* |^Makefile:\d+: \*\*\*|^CONFLICT \(|^! \[(?:remote )?rejected\]|^curl: \(\d+\)|^ERR_PNPM|^Error response from daemon|^Cannot connect to the Docker/,
  /: command not found|^\S+: (?:line )?\d+: \S+: not found$|is not recognized as (?:an internal|the name|a name)|undefined reference to|^Segmentation fault|^Killed$|^\S+: No module named|^\S[^'"`]*: (?:Permission denied|No such file or directory)/,
);
const COMPLAINT = /\b(?:errors?|fail(?:s|ed|ure)?|fatal|cannot|can't|could ?n[o']t|unable to|not found|no such|denied|refused|timed? ?out|invalid|missing|unexpected|unknown|unrecognized|does not exist|already (?:exists|in use)|not (?:set|defined|installed|allowed|permitted|supported)|out of memory|no space left|exceeded)\b(?![./\\]\w)|_test\.go:\d+: /i;
const QUOTED_CODE = /^(?:> *)?\d+ *[|│]|^(?:\S+: )?(?:warning|note|help|hint|WARN(?:ING)?)\b|^\d+:\d+ +warning |\b(?:0|no|without) (?:errors?|fail)/;

export function kindOf(line: string): LineKind {
  const text = line.trim();
  if (SUCCESS.test(text) && !FAILURE.test(text)) return "success";
  if (NOISE.test(text)) return "noise";
  if (FRAME.test(text)) return LIBRARY.test(text) ? "noise" : "frame";
  if (FAILURE.test(text)) return "failure";
  if (TEST.test(text)) return "test";
  if (ERROR.test(text)) return "error";
  return COMPLAINT.test(text) && !QUOTED_CODE.test(text) ? "complaint" : "text";
}

/** The lines of plain output that are not blank. Cutting them bounds what any pattern can cost. */
export function linesOf(output: string): Line[] {
  const all = output.split("\n");
  if (all.length > 2 * MOST_LINES) all.splice(MOST_LINES, all.length - 2 * MOST_LINES);
  const lines: Line[] = [];
  for (const whole of all) {
    const text = whole.length > LONGEST_LINE ? `${whole.slice(0, LONGEST_LINE - 1).replace(/[\ud800-\udbff]$/, "")}…` : whole.trimEnd();
    if (text) lines.push({ text, kind: kindOf(text) });
  }
  return lines;
}
