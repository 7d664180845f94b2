import { factsLine } from "../../api/labels";
import { parsePlace, type Why, type WhyItem } from "../../api/why";
import { OTHER_WORK, placeText, remarksOf, startsOtherWork, wordingOfWhy } from "../../api/why-text";
import type { CommandRun, Program } from "../command-run";
import { colors, examples, printable } from "../output";

export function addWhy(program: Program, session: CommandRun): void {
  program
    .command("why")
    .description("show why code is as it is: the commits, requests, lessons and notes behind it")
    .argument("<place>", "PATH, PATH:LINE or PATH:LINE-LINE")
    .option("--session <id>", "your session, for memory.isolateBySession")
    .addHelpText("after", examples("memory why src/pool.ts:42", "memory why src/pool.ts:12-20", "memory why src/pool.ts"))
    .action(async (place: string, { session: callerSession }: { session?: string }) => {
      const { file, lines } = parsePlace(place);
      session.print(await (await session.open()).why({ file: session.locate(file), lines, callerSession }), formatWhy);
    });
}

function formatWhy(why: Why): string {
  const items = why.items.flatMap((item, at) => [...(startsOtherWork(why.items, at) ? [colors.bold(OTHER_WORK)] : []), formatItem(item)]);
  const remarks = remarksOf(why).map((remark) => colors.yellow(remark));
  return [colors.cyan(printable(placeText(why))), ...items, remarks.join("\n")].filter(Boolean).join("\n\n");
}

function formatItem(item: WhyItem): string {
  const { title, facts, details, isNested, isDoubted } = wordingOfWhy(item);
  const source = "path" in item ? `${item.path}:${item.startLine}` : "";
  const paint = isDoubted ? colors.yellow : colors.dim;
  const rest = [paint(printable(factsLine([facts, source]))), ...details.map(printable)].join("\n");
  return `${colors.bold(printable(title))}\n${rest.replace(/^(?=.)/gm, "  ")}`.replace(/^(?=.)/gm, isNested ? "    " : "");
}
