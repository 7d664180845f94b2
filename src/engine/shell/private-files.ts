import { posix } from "node:path";
import { movesTo } from "./command-key";
import { dumpsSecrets } from "./dumps-secrets";
import { everyInvocationOf, invocationsOf, type Invocation } from "./invocation";
import { editsInPlace, filesOf, VIEWERS } from "./purpose";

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

const TYPISTS = /^(?:echo|printf|write-output)$/;
const WRITERS = /^(?:tee|set-content|add-content|out-file)$/;
const LOG = /\.log(?:\.\d+)?$/i;
const LOG_READERS = /^(?:tail|head|[ef]?grep|rg|select-string|sls|findstr)$/;
const MOST_FILES = 200;

/** What a command that runs in `folder` gives away of excluded and git-ignored files. Git is asked once at most. */
export function exposureOf(command: string, folder: string, rules: FileRules): Exposure {
  const printed: string[] = [];
  const typed: string[] = [];
  const produced = new Set<string>();
  let here = folder;
  let isTyped = false;
  const placed = (file: string): string => (/^(?:[\\/~]|\w:)/.test(file) ? file : posix.join(here, file.replaceAll("\\", "/")));
  for (const invocation of everyInvocationOf(command)) {
    const { program, joint, reads, writes } = invocation;
    here = placed(movesTo(invocation) ?? ".");
    isTyped = holdsText(invocation) || (isTyped && joint === "|");
    const edits = editsInPlace(invocation);
    const targets = [...writes, ...(edits || WRITERS.test(program) ? filesOf(invocation) : [])].map(placed);
    if (isTyped) typed.push(...targets);
    else if (!VIEWERS.has(program)) targets.forEach((file) => produced.add(file));
    if (!VIEWERS.has(program) || edits) continue;
    // `make > out.txt; cat out.txt` shows the command's own output.
    const shown = [...filesOf(invocation), ...reads].map(placed).filter((file) => !produced.has(file));
    printed.push(...shown.filter((file) => !(LOG.test(file) && LOG_READERS.test(program))));
  }
  const files = [...new Set([...typed, ...printed])];
  const ignored = files.length > MOST_FILES ? new Set(files) : rules.ignoredAmong(files);
  const isPrivate = (file: string): boolean => ignored.has(file) || rules.isSecret(file);
  const writesPrivate = typed.some(isPrivate);
  return {
    printsPrivate:
      printed.some(isPrivate) ||
      (writesPrivate && /\btee\b/.test(command)) ||
      // A rule such as `private/**` also covers `cat a.txt` that runs in that folder.
      dumpsSecrets(command, (path) => rules.isSecret(path) || rules.isSecret(`${folder}/${path}`)),
    withoutWritten: writesPrivate ? withoutText(command) : undefined,
  };
}

/** Whether the command line itself spells out text that this part passes on. */
function holdsText(invocation: Invocation): boolean {
  const { program, input } = invocation;
  if (editsInPlace(invocation)) return true;
  return (input !== "" && program !== "sed") || TYPISTS.test(program) || /^(?:set|add)-content$/.test(program);
}

/** The line is put together again from its parts, since quoting hides where the text stands in it. The names of variables stay. */
function withoutText(command: string): string {
  const quoted = (word: string): string => (/[\s;&|<>]/.test(word) ? JSON.stringify(word) : word);
  const parts = invocationsOf(command).map((invocation, at) => {
    const { program, args, words, joint, input, reads, writes } = invocation;
    const names = Array.from([...args, input].join("\n").matchAll(/^[A-Z][A-Z\d_]{0,63}=(?=[^=\n])/gm), ([name]) => `${name}…`);
    const file = /^(?:sed|perl|tee)$/.test(program) ? filesOf(invocation).slice(-1) : [];
    const kept = holdsText(invocation) ? [program, names.join(" ") || "…", ...file] : words.map(quoted);
    const redirections = [...reads.map((each) => `< ${quoted(each)}`), ...writes.map((each) => `> ${quoted(each)}`)];
    return [...(at > 0 ? [joint] : []), ...kept, ...redirections].join(" ");
  });
  return parts.join(" ");
}
