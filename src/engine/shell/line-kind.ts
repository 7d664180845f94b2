import { anyOf } from "./any-of";
import { COMPLAINT, DIAGNOSTIC, NO_SUCH_COMMAND } from "./error-wordings";

/**
 * `error`: says what went wrong. `complaint`: probably does, but has no tool's mark. `test`: names a failing test.
 * `failure` and `success`: a tool's summary. `frame`: a place in the project. `noise`: never worth keeping.
 */
export type LineKind = "error" | "complaint" | "test" | "failure" | "success" | "frame" | "noise" | "text";

const FRAME = anyOf(
  /^at .*(?::\d+\)?(?: \{)?|\))$/,
  /^File ".*", line \d+/,
  /^(?:at )?\S+\.\w+(?::\d+:\d+)? [\w/]+ +(?:FIXABLE +)?━+…?$/,
  /^(?:❯|-->) \S*(?: \S+)?:\d+:\d+$/,
  /^(?:node:\S+|\S+\.\w+):\d+(?::\d+)?(?::| \+0x\w+|: in \S+|: \w+(?:Error|Exception))?$/,
);
const LIBRARY = anyOf(
  /node_modules|\bnode:|\(<anonymous>\)|\(index \d+\)/,
  /(?:site|dist)-packages|[/\\]lib[/\\]python\d|<frozen /,
  /\/rustc\/|\.cargo\/registry|\/src\/(?:runtime|testing)\/\w+\.go|\/pkg\/mod\/|\/gems\//,
  /^at (?:java|jdk|sun|org\.(?:junit|springframework|apache|gradle)|System)[./]/,
);
const NOISE = anyOf(
  // Rules, carets and brackets
  /^[\s!-/:-@[-`{-~\u2500-\u259f⎯…]*$|^⎯+(?:\[\d| .* ⎯+$)/,
  // Passing tests
  /^(?:[✓✔√]|ok \d|\((?:pass|skip)\) |\? .*\[no test files\]|PASS\b|--- (?:PASS|SKIP)|=== (?:RUN|PAUSE|CONT)|# Subtest)| \.\.\. ok$| PASSED\b|^(?:\S+ )?[.sxFE]+ +\[ *\d+%\]$/,
  // Progress
  /[█▓▒░━⠁-⣿]|\[[=#>. -]{8,40}\]|\d% ?[|[]|\blevel=(?:info|debug)\b/,
  /^(?:Compiling|Checking|Download(?:ing|ed)|Collecting|Fetching|Resolving|Receiving|Unpacking|Updating|Locking) /,
  /^(?:Using cached|Requirement already|Progress:|go: downloading) /,
  /^(?:⭐ +Run|✅ +Success -|🐳|🚀 +Start|🏁 +Job succeeded)|^exitcode '\d+': failure$/,
  // What tools print around any error
  /^npm (?:warn|WARN|notice|timing|http)|^npm (?:error|ERR!)(?:$| A complete log| Log files| (?:errno|syscall|path|cwd|workspace|location) )/,
  /^> \S+@\S+ \S+$|^Node\.js v\d|^throw (?:err?|error|e|new ERR_\w+\(.*);|^Emitted 'error' event|^Require stack:|^\.\.\. \d+ (?:more|lines)/,
  /^(?:errno|syscall|address|port|requireStack|generatedMessage|operator|failureType|duration_ms|stack): /,
  /^(?:Start at|Duration|Time:) +\d|^RUN +v\d|^❯ \S+ \(\d+ tests?|^[#ℹ] duration_ms|^[-+] (?:Expected|Received)$/,
  /^note: (?:run with `RUST_BACKTRACE|Some details are omitted)|^stack backtrace:|^\d+: (?:_*rust|<?(?:core|std|alloc)::)|^For more information about/,
  /^(?:platform \w+ -- |rootdir:|plugins:|cachedir:|configfile:)|^=+ (?:test session starts|FAILURES|ERRORS|short test summary info) =+$/,
  /^make(?:\[\d+\])?: (?:Entering|Leaving)/,
);
const FAILURE = anyOf(
  /^(?:(?:Tests?|Test Files|Test Suites|Errors):? +|=+ )?(?:\d+ \w+[,|] ?)*[1-9]\d* (?:fail|failed|failing|errors?)(?: ?[,|(;.=]| in \d| generated|$)/,
  /^Found [1-9]\d* errors?\b(?! \(\d+ fixed, 0 remaining)|^✖ \d+ problems? \([1-9]|^[#ℹ] fail [1-9]|^!+ (?:Interrupted|stopping)/,
  /^\d+ examples?, [1-9]\d* failure|Tests run: \d+, (?:Failures: [1-9]|Failures: 0, Errors: [1-9])/,
  /^FAIL(?:$|\t| +Tests failed)|^FAILED \((?:failures|errors)|^test result: FAILED|^Traceback \(most recent/,
  /BUILD FAIL(?:URE|ED)|^Build FAILED|^Failed to compile|compiled with \d+ errors?|^error during build|^\[ERROR\] COMPILATION/,
  /^g?make(?:\[\d+\])?: \*\*\* \[|^error: (?:could not compile|aborting due|test failed)|^collect2: error|app crashed - waiting/,
  /ELIFECYCLE|^error Command failed|^npm (?:error|ERR!) (?:code \d|command |Lifecycle|Test failed)|^Error: (?:Job .* failed|Process completed)/,
  /^error: script ".*" exited with|^ERROR:? +(?:command finished with error|run failed)|^× Some \w+ were emitted|^\d+ tests? failed:$/,
  /^(?:❌ +Failure - |🏁 +Job failed)/,
  /^(?:[Ee]xit|EXIT|rc)(?: code| status)?[:= ] ?[1-9]\d*$/,
);
const SUCCESS = anyOf(
  /^(?:(?:Tests?|Test Files|Test Suites):? +|=+ )?(?:\d+ \w+[,|] ?)*\d+ (?:passed|passing)\b|^\d+ pass$|^0 fail$|^\d+ examples?, 0 failures/,
  /^test result: ok|^ok\s+\S+(?:\s+(?:\d|\(cached)|$)|^OK(?: \(|$)|^[#ℹ] (?:pass \d|fail 0)|^All checks passed|^(?:Found )?0 errors/,
  /BUILD SUCCESS|^Build succeeded|[Cc]ompiled successfully|\bbuilt in \d|^Finished .*target|^Success(?::|fully )/,
  /^(?:added|removed|changed) \d+ packages?|^up to date|^PASS +Waiting|clean exit - waiting|build finished/,
);
const TEST = anyOf(
  /^(?:FAIL(?:ED)?:? +\S|--- FAIL: |\(fail\) |# Unhandled error between tests|not ok \d|[×✕✗✖] (?!failing tests|\d+ problems?)|● (?!Console))/,
  /^(?:test \S+ \.\.\. FAILED|_{3,} .+ _{3,}$|ERROR:? \S+(?: \(\S+\)|\.py\S*)$)/,
);

/** Of a line that `TEST` matches. A runner names one test in several ways: alone, after its file and suite, or before its error. */
export function testName(line: string): string {
  const name = line
    .replace(/^(?:FAIL(?:ED)?:?|--- FAIL:|\(fail\)|not ok \d+ -|test(?= \S+ \.\.\.)|_{3,}) +/, "")
    .replace(/ (?:\.\.\. FAILED|_{3,}|- .*)$/, "");
  return name.split(/ [>›] |::|\.(?=test_)/).at(-1) ?? name;
}

/** Whether such a line goes on to its error, as pytest's summary does. */
export function tellsWhyItFailed(line: string): boolean {
  return /\S - \D/.test(line);
}

const ERROR = anyOf(
  // Exceptions
  /^(?:Uncaught |Caused by: |Exception in thread "[^"]*" |\[cause\]: )?[\w.$]*(?:Error|Exception|Interrupt|Timeout|DoesNotExist)(?: \[\w+\])?(?:: |$)/,
  /^E {2,}\S|^thread '.*panicked at|^assertion .*failed|^expect\(\w+\)\./,
  // Compilers and linters
  /^(?:[\w./\\-]+: )?(?:error|Error|ERROR|fatal|FATAL|Fatal|panic|PANIC)(?: error| ERROR)?(?:\[\w+\]| [A-Z]*\d+(?: \(\w+\))?)?: +\S/,
  DIAGNOSTIC,
  /^Would reformat:? \S|^would reformat \S|^Code style issues found|undefined reference to/,
  // Other tools
  /^npm (?:error|ERR!) \S|^ERR_PNPM|^(?:✘ )?\[ERROR\] \S|^(?:g?make(?:\[\d+\])?|Makefile:\d+): \*\*\* /,
  /^CONFLICT \(|^! \[(?:remote )?rejected\]|^curl: \(\d+\)|^Error response from daemon|^Cannot connect to the Docker|^[A-Z]\w+ [Ee]rror: \S/,
  // Shells
  NO_SUCH_COMMAND,
  /^Segmentation fault|^Killed$|^\S+: No module named|: (?:Permission denied|No such file or directory)(?:$| \()/,
);
/** Quoted code, warnings and "no errors" hold the words of a complaint and are none. */
const ASIDE =
  /^(?:> *)?\d+(?: +\d+)? *[|│]|^(?:\S+: )?(?:warning|note|help|hint|WARN(?:ING)?)\b|^\d+:\d+ +warning |\b(?:0|no|without) (?:errors?|fail)/;

/** `text` is one trimmed line of bounded length. */
export function lineKindOf(text: string): LineKind {
  if (FAILURE.test(text)) return "failure";
  if (SUCCESS.test(text)) return "success";
  if (FRAME.test(text)) return LIBRARY.test(text) ? "noise" : "frame";
  if (NOISE.test(text)) return "noise";
  if (TEST.test(text)) return "test";
  if (ERROR.test(text)) return "error";
  return COMPLAINT.test(text) && !ASIDE.test(text) ? "complaint" : "text";
}
