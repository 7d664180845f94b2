import type { FixResult } from "../api/archive";
import { headOfError } from "../api/fix-wording";
import { count } from "../platform/strings";
import { fixesText } from "../api/fixes-text";
import { askEach, everywhere } from "./folders";
import { framed } from "./quoting";
import { defineTool } from "./tool";

const MOST_FIXES = 3;
const REMARK_BYTES = 100;

export const fixTool = defineTool({
  name: "memory_fix",
  title: "Look up a proven fix",
  description:
    "Look up how an error was fixed in this workspace before: the change after which the failing command passed. Call it when a command, build or test fails, before you debug.",
  parameters: {
    error: { type: "text", required: true, description: "The error output, as printed.", most: 1_000_000, aliases: ["query", "text"] },
  },
  async run({ error }, { folders, caller, room }) {
    const { answers, failures } = await askEach(everywhere(folders), async ({ folder }) =>
      under(folder.prefix, await folder.memory.fix(error, caller.session)),
    );
    const fixes = answers.flatMap(({ result }) => result.fixes);
    const flaky = answers.flatMap(({ result }) => result.flaky).slice(0, MOST_FIXES);
    if (fixes.length + flaky.length === 0)
      return framed([], ["No proven fix is known for this error. memory_search with its key words also looks in the notes.", ...failures]);

    const fits = (result: FixResult): boolean => Buffer.byteLength(fixesText(result)) + REMARK_BYTES <= room;
    const shown = { fixes: fixes.slice(0, MOST_FIXES), flaky };
    while (!fits(shown) && shown.fixes.length + shown.flaky.length > 1) (shown.flaky.length > 0 ? shown.flaky : shown.fixes).pop();
    const isCut = !fits(shown);
    if (isCut)
      shown.fixes = shown.fixes.map((fix) => ({
        ...fix,
        error: headOfError(fix.error),
        diffs: fix.diffs.map(({ path }) => ({ path, diff: "" })),
      }));
    const remarks = framed(
      [],
      [
        isCut && "No room for the changes. memory_get reads the cited lines.",
        fixes.length > shown.fixes.length && `Left out: ${count(fixes.length - shown.fixes.length, "other fix", "other fixes")}.`,
        ...failures,
      ],
    );
    return `${fixesText(shown)}\n${remarks}`.trimEnd();
  },
});

function under(prefix: string, { fixes, flaky }: FixResult): FixResult {
  const cited = <Each extends { source: string; proof: string }>(each: Each): Each => ({
    ...each,
    source: prefix + each.source,
    proof: prefix + each.proof,
  });
  return {
    fixes: fixes.map((fix) => ({ ...cited(fix), diffs: fix.diffs.map(({ path, diff }) => ({ path: prefix + path, diff })) })),
    flaky: flaky.map(cited),
  };
}
