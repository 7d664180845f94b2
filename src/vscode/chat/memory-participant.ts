import * as vscode from "vscode";
import { causeOf } from "../../engine/core/errors";
import type { Recorders } from "../capture/recorders";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { canStart } from "../roots/root-state";
import { parseQuery } from "../search/query-filters";
import { searchRoots, type Found } from "../search/search-roots";
import { nameOf } from "../text/entry-text";
import { escapeMarkdown } from "../text/plain-text";
import { fitQuotes, INSTRUCTIONS, quoteNote } from "./chat-prompt";
import { caveats, excerptOf, nothingFound } from "./chat-text";

const NEAREST_SHOWN = 3;
/** Room for the framing that a model adds around each message. */
const SPARE_TOKENS = 64;

interface Turn {
  request: vscode.ChatRequest;
  stream: vscode.ChatResponseStream;
  token: vscode.CancellationToken;
}

export function createMemoryParticipant(roots: MemoryRoots, recorders: Recorders, icon: vscode.Uri): vscode.Disposable {
  const participant = vscode.chat.createChatParticipant("memory.chat", async (request, _context, stream, token) =>
    respond(await roots.ready(), recorders, { request, stream, token }),
  );
  participant.iconPath = icon;
  return participant;
}

async function respond(roots: readonly MemoryRoot[], recorders: Recorders, turn: Turn): Promise<void> {
  const { request, stream } = turn;
  const search = parseQuery(request.prompt);
  if (roots.length === 0) return stream.markdown("Memory needs an open folder where `memory.enabled` is on.");
  if (search.query.trim() === "")
    return stream.markdown("Ask about anything in this workspace's notes, such as *why did we choose this database?*");

  stream.progress("Searching memory…");
  const askedAt = Date.now();
  const { answers, found } = await searchRoots(roots, search);
  // The turn belongs to the folder that answers it. It is recorded after the search, or the question would find itself.
  const recorder = recorders.of(found[0]?.root ?? roots[0]);
  const record = (role: string, text: string, at: number): void =>
    void recorder?.add({ type: "message", role, text, recalled: true }, at, askedAt);
  record("user", request.prompt, askedAt);
  if (found.some(({ hit }) => !hit.weak)) {
    const reply = await answer(roots, found, turn);
    if (reply) record("assistant", reply, Date.now());
  } else {
    stream.markdown(nothingFound(answers));
    if (found.length > 0) stream.markdown(" These come nearest:");
    listNotes(stream, found.slice(0, NEAREST_SHOWN), false);
    stream.button(
      roots.every(canStart)
        ? { command: "memory.start", title: "Start Memory" }
        : { command: "memory.remember", title: "Remember Something" },
    );
  }
  stream.markdown(caveats(answers));
}

/** Gives the model's reply, if there was one. */
async function answer(
  roots: readonly MemoryRoot[],
  found: Found<MemoryRoot>[],
  { request, stream, token }: Turn,
): Promise<string | undefined> {
  const { model } = request;
  try {
    // Each root may name more secrets of its own.
    let question = request.prompt;
    for (const root of roots) question = await root.memory.call("redact", question);
    const budget = model.maxInputTokens - SPARE_TOKENS - (await model.countTokens(INSTRUCTIONS + question, token));
    const quotes = await fitQuotes(found.map(quoteNote), budget, (text) => model.countTokens(text, token));
    if (quotes.length === 0) throw new Error("The question leaves it no room for a note.");
    const given = found.slice(0, quotes.length);
    for (const item of given) stream.reference(locationOf(item));

    const messages = [INSTRUCTIONS, quotes.join("\n"), `Question: ${question}`].map((text) => vscode.LanguageModelChatMessage.User(text));
    const response = await model.sendRequest(messages, { justification: "To answer from this workspace's notes." }, token);
    let reply = "";
    for await (const part of response.text) {
      reply += part;
      // A plain string is untrusted Markdown, in which command links do not work.
      stream.markdown(part);
    }
    if (reply.trim() === "") throw new Error("Its reply was empty.");
    const cited = new Set(reply.match(/\[[\d, ]+\]/g)?.flatMap((marks) => marks.match(/\d+/g)?.map(Number) ?? []));
    given.forEach((item, index) => cited.has(index + 1) && listNote(stream, item, index));
    return reply;
  } catch (error) {
    if (token.isCancellationRequested) return;
    stream.markdown(`\n\nThe model could not answer: ${escapeMarkdown(causeOf(error))}\n\nThis is what memory holds:`);
    listNotes(stream, found, true);
  }
}

function listNotes(stream: vscode.ChatResponseStream, found: Found<MemoryRoot>[], withText: boolean): void {
  found.forEach((item, index) => {
    listNote(stream, item, index);
    if (withText) stream.markdown(excerptOf(item.hit));
  });
}

function listNote(stream: vscode.ChatResponseStream, item: Found<MemoryRoot>, index: number): void {
  stream.markdown(`\n\n${escapeMarkdown(`[${index + 1}] ${nameOf(item.hit)}${item.hit.supersededBy ? " (superseded)" : ""}`)} `);
  stream.anchor(locationOf(item));
}

function locationOf({ root, hit }: Found<MemoryRoot>): vscode.Location {
  return new vscode.Location(root.uriOf(hit.path), new vscode.Range(hit.startLine - 1, 0, hit.endLine - 1, 0));
}
