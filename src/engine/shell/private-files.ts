import { movesTo, pathFrom } from "../../platform/folder-moves";
import { ECHOERS, VIEWERS } from "../../platform/programs";
import { dumpsSecrets } from "./dumps-secrets";
import { mayPrintTrackedFiles } from "./git-command";
import { everyInvocationOf, invocationsOf, mayRunRemotely, type Invocation } from "./invocation";
import { editsInPlace, fileOperandsOf, filesViewed } from "./purpose";

export interface FileRules {
  isSecret(path: string): boolean;
  ignoredAmong(paths: string[]): Set<string>;
}

export interface Exposure {
  /** The output must not be kept. */
  printsPrivate: boolean;
  /** The command without the text that it writes to a private file, if it writes any. */
  withoutWritten?: string;
}

const WRITERS = /^(?:tee|set-content|add-content|out-file)$/;
const LOG = /\.log(?:\.\d+)?$/i;
/** Only these may show an ignored log, as they pick a few lines of it. */
const LOG_READERS = /^(?:tail|head|[ef]?grep|rg|select-string|sls|findstr)$/;
const MOST_FILES = 200;

/** What a command that runs in `folder` gives away of excluded and git-ignored files. Git is asked once at most. */
export function exposureOf(command: string, folder: string, rules: FileRules): Exposure {
  const printed: string[] = [];
  const typed: string[] = [];
  const produced = new Set<string>();
  let here = folder;
  let isTyped = false;
  let showsSecret = false;
  const placed = (file: string): string => pathFrom(here, file);
  // A rule such as `private/**` also covers `cat a.txt` that runs in that folder, and a subshell may have undone a `cd`.
  const isSecret = (word: string): boolean => [".", folder, here].some((from) => namesSecretFile(pathFrom(from, word), rules));
  for (const invocation of everyInvocationOf(command)) {
    const { program, words, joint, writes } = invocation;
    here = placed(movesTo(words) ?? ".");
    showsSecret ||= [invocation, ...mayRunRemotely(invocation)].some((part) => dumpsSecrets(part) || mayShow(part).some(isSecret));
    isTyped = holdsText(invocation) || (isTyped && joint === "|");
    const edits = editsInPlace(invocation);
    const targets = [...writes, ...(edits || WRITERS.test(program) ? fileOperandsOf(invocation) : [])].map(placed);
    if (isTyped) typed.push(...targets);
    else if (!VIEWERS.has(program)) targets.forEach((file) => produced.add(file));
    if (edits) continue;
    // `make > out.txt; cat out.txt` shows the command's own output.
    const shown = filesViewed(invocation)
      .map(placed)
      .filter((file) => !produced.has(file));
    printed.push(...shown.filter((file) => !(LOG.test(file) && LOG_READERS.test(program))));
  }
  const files = [...new Set([...typed, ...printed])];
  const ignored = files.length > MOST_FILES ? new Set(files) : rules.ignoredAmong(files);
  const isPrivate = (file: string): boolean => ignored.has(file) || rules.isSecret(file);
  const writesPrivate = typed.some(isPrivate);
  return {
    printsPrivate: showsSecret || printed.some(isPrivate) || (writesPrivate && /\btee\b/.test(command)),
    withoutWritten: writesPrivate ? withoutText(command) : undefined,
  };
}

/** Every word that may name a file which it prints. That is more than `filesViewed`, and too many to ask git about. */
function mayShow(invocation: Invocation): string[] {
  const { program, args, reads } = invocation;
  const tracked = mayPrintTrackedFiles(invocation) ? args.map((arg) => arg.slice(arg.indexOf(":") + 1)) : [];
  const found = program === "find" && args.some((arg) => VIEWERS.has(arg)) ? args : [];
  return [...filesViewed(invocation), ...tracked, ...found, ...reads].filter((word) => word !== "" && !word.startsWith("-"));
}

function namesSecretFile(path: string, rules: FileRules): boolean {
  return /^\/proc\/[^/]+\/environ$/.test(path) || rules.isSecret(path) || (path.includes("*") && rules.isSecret(path.replaceAll("*", "")));
}

/** Whether the command line itself spells out text that this part passes on. */
function holdsText(invocation: Invocation): boolean {
  const { program, input } = invocation;
  if (editsInPlace(invocation)) return true;
  return (input !== "" && program !== "sed") || ECHOERS.has(program) || /^(?:set|add)-content$/.test(program);
}

/** The line is put together again from its parts, since quoting hides where the text stands in it. The names of variables stay. */
function withoutText(command: string): string {
  // It is read and masked, never run, so only a word that would fall apart gets quotes.
  const quoted = (word: string): string => (/[\s;&|<>]/.test(word) ? JSON.stringify(word) : word);
  const parts = invocationsOf(command).map((invocation, at) => {
    const { program, args, words, joint, input, reads, writes } = invocation;
    const names = Array.from([...args, input].join("\n").matchAll(/^[A-Z][A-Z\d_]{0,63}=(?=[^=\n])/gm), ([name]) => `${name}…`);
    const file = /^(?:sed|perl|tee)$/.test(program) ? fileOperandsOf(invocation).slice(-1) : [];
    const kept = holdsText(invocation) ? [program, names.join(" ") || "…", ...file] : words.map(quoted);
    const redirections = [...reads.map((each) => `< ${quoted(each)}`), ...writes.map((each) => `> ${quoted(each)}`)];
    return [...(at > 0 ? [joint] : []), ...kept, ...redirections].join(" ");
  });
  return parts.join(" ");
}
