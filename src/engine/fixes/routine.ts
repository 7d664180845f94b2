import { posix } from "node:path";
import type { RecordedEvent } from "../records/event-kinds";
import { anyOf } from "../shell/any-of";
import { errorLineOf } from "../shell/error-lines";
import { FAILED_TEST, MISSING_IMPORT, SLIP, SURROUNDINGS } from "../shell/error-wordings";
import { invocationsOf } from "../shell/invocation";
import { editsText } from "../shell/purpose";

export const TEST_FILE = /(?:^|\/)(?:tests?|specs?|__tests__)\/|[._](?:test|spec)\.\w+$|(?:^|\/)test_[^/]*$|Tests?\.\w+$/;
export const CONFIGURATION = anyOf(
  /(?:^|\/)(?:package\.json|[tj]sconfig[^/]*\.json|requirements[^/]*\.txt|go\.mod|pom\.xml|Gemfile|Dockerfile|Makefile|CMakeLists\.txt)$/,
  /\.config\.\w+$|(?:^|\/)\.\w*rc(?:\.\w+)?$|\.(?:toml|ya?ml|ini|cfg|conf|gradle|csproj)$/,
);

/** The same for a file and its test. */
export function testedNameOf(path: string): string {
  return posix
    .basename(path)
    .replace(/(?<=.)\..*/, "")
    .replace(/^test_|_(?:test|spec)$|Tests?$/, "");
}

/** Where the text gives folders too, they must agree: many files are called `index.ts`. */
export function isNamedIn(text: string, path: string): boolean {
  const name = posix.basename(path);
  if (!text.includes(name)) return false;
  return text
    .replaceAll("\\", "/")
    .split(/[\s"'`():,[\]]+/)
    .some((word) => {
      const [written, own] = [word.replace(/^(?:\.\.?\/)+|\.$/g, ""), path.replace(/^\.\//, "")];
      return `/${written}`.endsWith(`/${own}`) || `/${own}`.endsWith(`/${written}`);
    });
}

/** Whether a fix is the ordinary rhythm of writing code. `before` holds the edits shortly before the failure, and `cure` those after it. */
export function isRoutine(failure: RecordedEvent<"exec">, before: RecordedEvent<"file">[], cure: RecordedEvent<"file">[]): boolean {
  const error = errorLineOf(failure.output);
  // A test's title, an asserted value or the name of a variable may hold any word.
  const message = error.split("\n")[0];
  if (!/^assert/i.test(message) && !SLIP.test(message) && SURROUNDINGS.test(message)) return false;
  if (cure.length === 0 || CONFIGURATION.test(cure[0].path)) return false;
  const wroteTest = before.some(({ path }) => TEST_FILE.test(path));
  const missing = MISSING_IMPORT.exec(message)?.[1];
  if (missing) {
    const wasWritten = cure.some(({ path, change }) => change === "created" && path.includes(missing.replaceAll(".", "/")));
    return before.length > 0 && (wasWritten || /^[./]/.test(missing));
  }
  if (SLIP.test(error))
    return wroteTest || before.some(({ path }) => isNamedIn(failure.output, path) || cure.some((edit) => edit.path === path));
  return wroteTest && FAILED_TEST.test(error);
}

/** Code that was put right stays so. A command that had to be run, a setting or the surroundings can be wrong again. */
export function mayRecur({ error, files, steps }: { error: string; files: string[]; steps: string[] }): boolean {
  const [message] = error.split("\n");
  if (SURROUNDINGS.test(message)) return true;
  const isAboutCode = !MISSING_IMPORT.test(message) && (SLIP.test(message) || FAILED_TEST.test(message) || /_test\.go:/.test(message));
  return files.length > 0 ? CONFIGURATION.test(files[0]) : !isAboutCode && steps.some((step) => !invocationsOf(step).some(editsText));
}
