import * as vscode from "vscode";
import { asksToPickUp } from "../../api/picking-up";
import { causeOf } from "../../platform/errors";
import { oneLine } from "../../platform/strings";
import type { Recorders } from "../capture/recorders";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { NO_FOLDER } from "../roots/root-state";
import { parseQuery } from "../search/query-filters";
import { escapeMarkdown } from "../text/plain-text";
import { answerQuestion, mask, sendParts, type ChatTurn } from "./answer-question";
import type { ChatExchange } from "./follow-up";
import { SLASH_COMMANDS } from "./slash-commands";

export function createMemoryParticipant(roots: MemoryRoots, recorders: Recorders, icon: vscode.Uri): vscode.Disposable {
  const participant = vscode.chat.createChatParticipant("memory.chat", async (request, { history }, stream, token) => {
    const earlier = history.flatMap((turn) => ("result" in turn && exchangeIn(turn.result)) || []);
    try {
      return { metadata: { exchange: await respond(await roots.ready(), recorders, { request, stream, token, earlier }) } };
    } catch (error) {
      stream.markdown(`\n\n${escapeMarkdown(causeOf(error))}`);
      return {};
    }
  });
  participant.iconPath = icon;
  participant.followupProvider = {
    provideFollowups(result) {
      const { subject, reply } = exchangeIn(result) ?? {};
      return subject && reply ? [{ command: "recall", prompt: subject, label: `Show the notes on “${oneLine(subject, 40)}”` }] : [];
    },
  };
  return participant;
}

function exchangeIn({ metadata }: vscode.ChatResult): ChatExchange | undefined {
  return metadata?.exchange as ChatExchange | undefined;
}

async function respond(roots: readonly MemoryRoot[], recorders: Recorders, turn: ChatTurn): Promise<ChatExchange | undefined> {
  const { request, stream } = turn;
  if (roots.length === 0) return void stream.markdown(NO_FOLDER);
  const text = request.prompt.trim();
  // After an answer, a bare "continue" is about that answer.
  const isGoOn = turn.earlier.length > 0 && !/\s/.test(text);
  const command = SLASH_COMMANDS[request.command ?? (asksToPickUp(text) === "all" && !isGoOn ? "handover" : "")];
  if (command) {
    sendParts(stream, await command(roots, text));
    if (text === "" || (request.command !== "recall" && request.command !== "fix")) return;
    // The next question may be about what was looked up.
    const subject = await mask(roots, text);
    return { subject, question: subject };
  }
  if (parseQuery(text).query.trim() !== "") return answerQuestion(roots, recorders, turn);
  stream.markdown("Ask about anything in this workspace's notes, such as *why did we choose this database?* Type `/` for the commands.");
}
