import { changedLines, withoutLineNumbers } from "../../platform/diff-format";
import { KILLERS } from "../../platform/programs";
import type { Part } from "../analysis/attempt";
import { errorLineOf } from "../shell/error-lines";
import { isStock } from "../shell/error-terms";
import { ABOUT_LAYOUT, CANNOT_CONNECT, NO_SUCH_TABLE, NOT_INSTALLED, PORT_IN_USE, UNSET_VARIABLE } from "../shell/error-wordings";
import { spelled } from "../shell/invocation";
import { isFormatter } from "../shell/purpose";
import { tokenize } from "../text/tokenizer";
import type { Run } from "./episodes";
import type { NetChange } from "./net-change";
import { CONFIGURATION, isNamedIn, testedNameOf, TEST_FILE } from "./routine";

/** What a failure says about where its cure must lie. */
export class FailureClues {
  readonly error: string;
  readonly isAboutLayout: boolean;
  /** A command is known to cure such an error, so an edit that merely came in between is unlikely to be the cure. */
  readonly hasKnownRemedy: boolean;
  private readonly terms: Map<string, number>;
  private readonly remedies: RegExp[];

  constructor(private readonly failure: Run) {
    this.error = errorLineOf(failure.output);
    this.isAboutLayout = ABOUT_LAYOUT.test(this.error.split("\n")[0]);
    this.remedies = REMEDIES.filter(([error]) => error.test(this.error)).map(([, remedy]) => remedy);
    this.hasKnownRemedy = this.remedies.length > 0;
    // The folders of a path say where the project lies, and not what is wrong.
    this.terms = termsIn(this.error.replace(/(?<![\w@.-])[\w./\\:-]*[/\\](?=[\w.-]+\.\w)/g, ""));
  }

  /** 0 if nothing links the change to the failure. */
  ofFile({ path, diff }: NetChange): number {
    const { command, output } = this.failure;
    const stem = testedNameOf(path);
    const named = (`${command}\n${output}`.match(/[\w./-]{1,200}\.\w+/g) ?? []).filter((each) => TEST_FILE.test(each));
    return (
      (isNamedIn(this.error, path) ? 4 : isNamedIn(`${command}\n${output}`, path) ? 3 : 0) +
      (named.some((test) => testedNameOf(test) === stem) || this.weightOf(stem) > 0 ? 2 : 0) +
      (this.hasKnownRemedy && CONFIGURATION.test(path) ? 1 : 0) +
      this.ofWords(withoutLineNumbers(diff), diff.length)
    );
  }

  /** `parts` are those of a command line that may have changed something. */
  ofStep(parts: Part[]): number {
    const scores = parts.map(({ invocation, purpose }) => {
      const text = spelled(invocation);
      if (isFormatter(invocation)) return this.isAboutLayout ? 4 : 0;
      if (this.remedies.some((remedy) => remedy.test(text))) return 3;
      // Of a program that we do not know, only the name can tell that it acts on the error.
      if (purpose !== "change")
        return this.weightOf(testedNameOf(invocation.words.slice(0, 2).find((word) => /\.\w+$|^\.\//.test(word)) ?? ""));
      const words = [...invocation.args, ...invocation.writes];
      const isNamed = words.some((word) => /\.\w+$/.test(word) && isNamedIn(this.failure.output, word));
      const said = [...words.map((word) => word.replace(/^\/\S*\//, "")), invocation.input].join(" ");
      return (isNamed ? 3 : 0) + this.ofWords(said);
    });
    return Math.max(0, ...scores);
  }

  /** A long text holds some word of any error. */
  private ofWords(text: string, length = text.length): number {
    const shared = this.weightOf(text);
    return shared >= (length > 400 ? 3 : 1) ? Math.min(shared, 3) : 0;
  }

  /** `NAME=value`, as set for a run. */
  ofSettings(settings: string[]): number {
    return Math.min(this.weightOf(settings.join(" ")), 3);
  }

  /** Whether the error speaks of a name that these lines brought in. */
  blames(diff: string): boolean {
    const [added, removed] = (["+", "-"] as const).map(
      (sign) =>
        new Set(
          changedLines(diff, sign)
            .join("\n")
            .match(/[\w$]+/g),
        ),
    );
    const names = this.error
      .split("\n")[0]
      .matchAll(/['"`]([\w$]{2,})['"`]|([\w$]+) is not (?:defined|a function)|undefined: (\w+)|\b([a-z]+[A-Z_]\w+)/g);
    return [...names].some((match) => match.slice(1).some((name) => added.has(name) && !removed.has(name)));
  }

  private weightOf(text: string): number {
    let weight = 0;
    for (const term of termsIn(text).keys()) weight += this.terms.get(term) ?? 0;
    return weight;
  }
}

/** Errors whose cure need not share a word with them, and the commands that are such a cure. */
const REMEDIES: [error: RegExp, remedy: RegExp][] = [
  [NOT_INSTALLED, /^\S+ (?:install|i|ci|sync|restore|mod (?:tidy|download))(?: -\S+)*$|install -[re] |^yarn$|activate$/],
  [CANNOT_CONNECT, /\b(?:up|start|restart|serve|server|dev)\b|^docker run|^\S+-server/],
  [PORT_IN_USE, new RegExp(String.raw`^(?:${[...KILLERS].join("|")}|xargs .*kill)\b|\b(?:down|stop)\b`)],
  [NO_SUCH_TABLE, /migrat|db[: ]push/],
  [UNSET_VARIABLE, /^(?:source|\.) |\.env\b/],
];
/** Words that errors and code both use, whatever they are about. Unlike a runner's stock words, they do tell two errors apart. */
const COMMON = new Set(
  tokenize(
    "error TypeError ReferenceError SyntaxError type cannot find module name function return string number import export const file " +
      "line read property defined new run script src index main use used check result should contain missing invalid",
  ).map(({ term }) => term),
);

/** An identifier says more than a word. */
function termsIn(text: string): Map<string, number> {
  const tokens = tokenize(text.slice(0, 4000)).filter(
    ({ kind, term }) => kind !== "stop" && (term.length > 2 || /[^ -~]/.test(term)) && !COMMON.has(term) && !isStock(term),
  );
  return new Map(tokens.map(({ term, kind }) => [term, kind === "whole" ? 2 : 1]));
}

/** Two changes that bring in or take away the same identifier are one change, as a function and its caller are. */
export function shareAName(one: NetChange, other: NetChange): boolean {
  const names = ({ diff }: NetChange): string[] => {
    const [added, removed] = (["+", "-"] as const).map(
      (sign): string[] =>
        changedLines(diff, sign)
          .join("\n")
          .match(/\b[A-Za-z]*[a-z](?:[A-Z]|_)\w+/g) ?? [],
    );
    return [...added, ...removed].filter((name) => added.includes(name) !== removed.includes(name));
  };
  const own = new Set(names(one));
  return names(other).some((name) => own.has(name));
}
