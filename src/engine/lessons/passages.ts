import type { Source } from "../../api/archive";
import { FENCED_BLOCK } from "../../platform/markdown";
import { firstChars, lastChars } from "../../platform/strings";
import { signsOfReasoning } from "../commits/explains";
import { splitMessage } from "../commits/message";
import { ownWords, pastedText } from "../language/own-words";
import { isReply, isRequest, type RecordedEvent } from "../records/event-kinds";
import { errorLineOf } from "../shell/error-lines";
import { committedSubjectsIn } from "../shell/git-command";

/** One event of a session, as a model is shown it and may cite it. */
export interface Passage {
  kind: "person" | "agent" | "failed" | "passed" | "ran" | "edited";
  shown: string;
  /** What a person's message holds besides their own words. */
  pasted?: string;
  /** All that the event says, for checking a lesson against. */
  whole: string;
  /** What the person typed, or the command that ran. */
  exact?: string;
  source: Source;
  time: number;
  agent: string;
  session: string;
}

const ENDS = { person: [1500, 300], agent: [900, 300], command: [240, 60], error: [240, 0] } as const;
const COMMANDS_AFTER_FAILURE = 2;
const MOST_FILES = 6;

/** The messages, each failed command with the two after it, the commits that say why, and the names of the files that changed between. */
export function passagesOf(events: RecordedEvent[]): Passage[] {
  const passages: Passage[] = [];
  let commandsWanted = 0;
  for (const event of events) {
    const { source, time, agent, session } = event;
    const add = (kind: Passage["kind"], shown: string, whole: string, exact?: string): unknown =>
      shown && passages.push({ kind, shown, whole, exact, source, time, agent, session });
    const committed = event.type === "exec" && event.verdict !== "failed" && explanationIn(event);
    if (committed) add("agent", ends(`Committed: ${committed}`, ENDS.agent), committed);
    else if (isRequest(event)) {
      const own = ownWords(event.text);
      const pasted =
        ends(
          pastedText(event.text).replace(FENCED_BLOCK, (code) => code.slice(0, ENDS.error[0])),
          ENDS.person,
        ) || undefined;
      if (own || pasted)
        passages.push({
          kind: "person",
          shown: ends(own, ENDS.person),
          pasted,
          whole: event.text,
          exact: own,
          source,
          time,
          agent,
          session,
        });
    } else if (isReply(event)) {
      add("agent", ends(event.text.replace(FENCED_BLOCK, "[code]"), ENDS.agent), event.text);
    } else if (event.type === "exec" && (event.verdict === "failed" || commandsWanted-- > 0)) {
      const error = event.verdict === "failed" ? ` -> ${ends(errorLineOf(event.output), ENDS.error)}` : "";
      const kind = event.verdict === "unknown" ? "ran" : event.verdict;
      add(kind, ends(event.command, ENDS.command) + error, `${event.command}\n${event.output}`, event.command);
      if (error) commandsWanted = COMMANDS_AFTER_FAILURE;
    } else if (event.type === "file") {
      const last = passages.at(-1);
      if (last?.kind !== "edited") add("edited", event.path, event.path);
      else if (!last.whole.split("\n").includes(event.path)) {
        last.whole += `\n${event.path}`;
        last.shown = last.whole.split("\n", MOST_FILES).join(", ");
      }
    }
  }
  return passages;
}

/** The message of a commit that says why. Git's answer gives the subject, and the command has the rest. */
function explanationIn({ command, output }: { command: string; output: string }): string | undefined {
  const [subject] = committedSubjectsIn(output);
  if (!subject || !command.includes(subject)) return undefined;
  const typed = command.slice(command.indexOf(subject)).replace(/["']\s+-m\s*["']/g, "\n\n");
  const message = splitMessage(typed.split(/\nEOF$|["']\s*(?:$(?!\n)|&&)/m, 1)[0]);
  return signsOfReasoning(message) > 0 ? `${message.subject}\n${message.body}` : undefined;
}

function ends(text: string, [head, tail]: readonly [number, number]): string {
  const line = text
    .replace(/[ \t]+/g, " ")
    .replace(/\s*\n\s*/g, "\n")
    .trim();
  return line.length <= head + tail + 10 ? line : `${firstChars(line, head)} […] ${lastChars(line, tail)}`;
}
