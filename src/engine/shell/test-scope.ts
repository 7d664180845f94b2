import { posix } from "node:path";
import { readKey, splitKey } from "./command-key";

/** What a run of a known runner takes in. */
interface Scope {
  runner: string;
  /** Files, folders and packages. None means all. */
  targets: string[];
  /** Options that choose tests by name. */
  filters: string;
  /** Every other option that may change the outcome. */
  options: string;
}

const SCRIPT = "test script";
/** The words that start a runner, and its options that choose tests. */
const RUNNERS: [start: RegExp, filters: string][] = [
  [/^(?:(?:npm|pnpm|yarn) test|bun run test) /, "-t -g --grep --testNamePattern --test-name-pattern"],
  [
    /^(?:vitest(?: run)?|jest|mocha|ava|node --test|(?:bun|deno|playwright) test) /,
    "-t -g --grep --filter --testNamePattern --test-name-pattern",
  ],
  [/^(?:pytest|python -m unittest(?: discover)?|python manage\.py test) /, "-k -m"],
  [/^go (?:test|build|vet) /, "-run"],
  [/^cargo (?:test|nextest run) /, "--test"],
  [/^(?:dotnet test|phpunit|vendor\/bin\/phpunit|swift test) /, "--filter"],
  [/^(?:mvnw?|gradlew?) test /, "-Dtest --tests"],
  [/^(?:rspec|mix test) /, "-e --example"],
  [/^(?:eslint|ruff check|mypy|golangci-lint run) /, ""],
];
/** What `npm test` is taken to run. */
const SCRIPTED = /^(?:vitest|jest|mocha|ava|node --test|bun test)$/;
/** These change only what is printed, or how soon a failing run stops. */
const PRINTING =
  /^(?:-[vqxs]+|--(?:verbose|quiet|silent|bail|run|nocapture|no-header|exact)|--|--?(?:tb|reporter|maxfail|color|count)=.*)$/;

/** Whether a pass of one command shows that another would now pass. Both are given by `commandKey`. */
export function settles(passed: string, failed: string): boolean {
  if (passed === failed) return true;
  const passes = splitKey(passed);
  return splitKey(failed).every((part) => passes.some((pass) => pass === part || covers(pass, part)));
}

/** One for each part of a command. A pass that settles a failure has the family of its first part. */
export function familiesOf(key: string): string[] {
  return splitKey(key).map((part) => {
    const runner = scopeOf(part)?.runner;
    return runner === undefined ? part : SCRIPTED.test(runner) ? SCRIPT : runner;
  });
}

function covers(passed: string, failed: string): boolean {
  const [wide, narrow] = [scopeOf(passed), scopeOf(failed)];
  if (!wide || !narrow || wide.folder !== narrow.folder || wide.options !== narrow.options) return false;
  if (wide.runner !== narrow.runner && !(wide.runner === SCRIPT && SCRIPTED.test(narrow.runner))) return false;
  if (wide.filters !== "" && wide.filters !== narrow.filters) return false;
  const holds = (outer: string, inner: string): boolean => {
    // To Go, a folder is one package, and only `...` takes in those below.
    if (wide.runner.startsWith("go ") && !outer.endsWith("...")) return outer === inner;
    const folder = outer.replace(/\/?\.\.\.$/, "") || ".";
    return folder === "." ? !inner.startsWith("../") : inner === folder || ["/", ":", "."].some((mark) => inner.startsWith(folder + mark));
  };
  return narrow.targets.every((inner) => wide.targets.some((outer) => holds(outer, inner)));
}

function scopeOf(part: string): (Scope & { folder: string }) | undefined {
  const { folder, words } = readKey(part);
  const text = `${words.slice(0, 5).join(" ")} `;
  const row = RUNNERS.find(([start]) => start.test(text));
  if (!row) return undefined;
  const start = (row[0].exec(text) as string[])[0].trim();
  const rest = words.slice(start.split(" ").length).filter((word) => !PRINTING.test(word));
  const [targets, filters, options] = [[], [], []] as string[][];
  for (let at = 0; at < rest.length; at++) {
    const word = rest[at];
    if (!word.startsWith("-")) targets.push(posix.normalize(word).replace(/(?<=.)\/$/, ""));
    else if (row[1].split(" ").includes(word.split("=")[0])) filters.push(word.includes("=") ? word : `${word}=${rest[++at]}`);
    else options.push(/^\d/.test(rest[at + 1] ?? "") ? `${word}=${rest[++at]}` : word);
  }
  const runner = row === RUNNERS[0] ? SCRIPT : start.replace(/^vitest run$/, "vitest").replace(/ discover$/, "");
  return { folder, runner, targets: targets.length > 0 ? targets : ["."], filters: filters.join(" "), options: options.sort().join(" ") };
}
