import {
  ALL_READ,
  backlogToOffer,
  byKind,
  describeBacklog,
  describeLearnt,
  describeRefused,
  describeUnread,
  learningOffer,
  lessonMarks,
} from "../../api/learning-text";
import type { Backlog, Learnt, Lesson } from "../../api/lessons";
import { LIMITS } from "../../api/limits";
import type { Memory } from "../../api/memory";
import { MemoryError } from "../../platform/errors";
import { count, oneLine } from "../../platform/strings";
import type { CommandRun, Program } from "../command-run";
import { textFrom } from "../input";
import { colors, examples, printable, warn } from "../output";
import { describePersonal } from "./notes";

export function addLearn(program: Program, session: CommandRun): void {
  program
    .command("learn")
    .description("have a model read the unread sessions, and write the lessons that last")
    .option("--next", "print the next batch as a prompt, for the agent at hand to answer")
    .option("--apply <answer>", "take that answer as text; - reads it from stdin")
    .addHelpText("after", examples("memory learn", "memory learn --next", "memory learn --apply - < answer.json"))
    .action(async ({ next, apply }: { next?: boolean; apply?: string }) => {
      if (next && apply !== undefined) throw new MemoryError("usage", "Give --next or --apply, but not both.");
      const memory = await session.open();
      if (next) return session.print(await memory.nextBatch(), ({ prompt }) => prompt ?? ALL_READ);
      if (apply !== undefined) return session.print(await memory.applyBatch(await textFrom([apply], LIMITS.noteBytes)), outcomeOf);
      const [backlog, settings] = [await memory.backlog(), await memory.settings()];
      if (backlog.batches > 0 && settings["llm.provider"] !== "none")
        warn(
          `Reading ${describeBacklog(backlog)} with ${settings["llm.provider"]}. The daily cap is ${settings["llm.dailyTokenLimit"].toLocaleString("en")} tokens.`,
        );
      const result = await memory.learn();
      session.print(result, outcomeOf);
      if (result.problem) warn(printable(`warning: ${result.problem}`));
      if (result.problem && result.batches === 0) session.exitCode = 1;
    });
}

export function addLessons(program: Program, session: CommandRun): void {
  program
    .command("lessons")
    .description("list the lessons, by kind")
    .option("--retired", "those that no longer hold, or gave way to more important ones")
    .option("--forgotten", "those that you forgot")
    .option("--personal", "only your personal notes")
    .option("--keep <id>", "make one your own, and bring it back if it is retired or forgotten")
    .action(
      async ({ retired, forgotten, keep, personal }: { personal?: boolean; retired?: boolean; forgotten?: boolean; keep?: string }) => {
        const memory = await session.open();
        if (keep !== undefined) return session.print(await memory.keepLesson(keep), ({ id, path }) => printable(`Kept ${id} in ${path}.`));
        const state = forgotten ? "forgotten" : retired ? "retired" : "live";
        const none =
          state === "live"
            ? "No lessons yet. Ask your agent to call memory_learn, or see `memory learn --help`."
            : `No lesson is ${state}.`;
        session.print(
          { lessons: await memory.lessons({ state, personal }) },
          ({ lessons }) =>
            listOf(lessons) ||
            (personal && state === "live" ? "No personal notes yet. Save one with `memory remember TEXT --personal`." : none),
        );
      },
    );
}

export function addPinAndShare(program: Program, session: CommandRun): void {
  program
    .command("pin")
    .description("have an entry open every context")
    .argument("<id>", "from `memory lessons` or a search")
    .option("--undo", "unpin it")
    .action(async (id: string, { undo = false }) =>
      session.print(await (await session.open()).pin({ id, pinned: !undo }), (placed) =>
        printable(`${undo ? "Unpinned" : "Pinned"} ${placed.id} of ${placed.path}.`),
      ),
    );
  program
    .command("share")
    .description("move a lesson or another local entry to where git sees it")
    .argument("<id>", "from `memory lessons` or a search")
    .option("--personal", "copy its words to your personal notes instead, for all your projects")
    .action(async (id: string, { personal }: { personal?: boolean }) =>
      session.print(await (await session.open()).share(id, { personal }), (placed) =>
        personal ? describePersonal(placed) : printable(`Shared as ${placed.path}. Commit it for your team to have it.`),
      ),
    );
}

function listOf(lessons: Lesson[]): string {
  const line = (lesson: Lesson): string => {
    const marks = [
      ...(lesson.personal || (lesson.team && lesson.origin === "person") ? [] : [lesson.origin]),
      ...lessonMarks(lesson),
      ...(lesson.given > 0 ? [`given ${count(lesson.given, "time")}`] : []),
    ];
    return `  ${colors.dim(lesson.id)}  ${printable(oneLine(lesson.text))} ${colors.dim(`(${marks.join(", ")})`)}`;
  };
  const personal = { title: "Personal", own: lessons.filter((lesson) => lesson.personal) };
  const groups = [...byKind(lessons.filter((lesson) => !lesson.personal)), personal].filter(({ own }) => own.length > 0);
  return groups.map(({ title, own }) => [colors.bold(title), ...own.map(line)].join("\n")).join("\n\n");
}

function outcomeOf(learnt: Learnt & { left: Backlog }): string {
  return printable([describeLearnt(learnt), ...learnt.refused.map(describeRefused), describeUnread(learnt.left)].join("\n"));
}

export async function learningHint(memory: Pick<Memory, "settings" | "backlog">): Promise<string | undefined> {
  const backlog = await backlogToOffer(await memory.settings(), () => memory.backlog());
  return backlog && `${learningOffer(backlog)} Run \`memory setup HOST --learn\`, or ask your agent to call memory_learn.`;
}
