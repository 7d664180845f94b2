import * as vscode from "vscode";
import { contextShare } from "../../api/merge-hits";
import { causeOf } from "../../platform/errors";
import { isPersonalPath } from "../../platform/user-paths";
import type { Recorders } from "../capture/recorders";
import type { MemoryRoot } from "../roots/memory-root";
import { parseQuery, type FilteredQuery } from "../search/query-filters";
import { searchRoots, type MergedResults } from "../search/search-roots";
import { nameOf } from "../text/entry-text";
import { escapeMarkdown } from "../text/plain-text";
import { citedIn, fitQuotes, instructionsOn, quoteNote } from "./chat-prompt";
import { caveats, marksSuffix } from "./chat-text";
import { fitHistory, type ChatExchange } from "./follow-up";
import { ImageGuard } from "./image-guard";
import { leaningOf } from "./leaning";
import { nothingParts } from "./look-up-parts";
import { answering, passagesIn, together, type ChatPassage } from "./passages";
import { asText, type CitedPlace, type ReplyPart } from "./reply-parts";

/** Room for the framing that a model adds around each message. */
const SPARE_TOKENS = 128;
const HISTORY = { turns: 6, share: 0.25 };
const SHOWN_ON_FAILURE = 8;

export interface ChatTurn {
  request: vscode.ChatRequest;
  stream: vscode.ChatResponseStream;
  token: vscode.CancellationToken;
  earlier: ChatExchange[];
}

/** Each root may name more secrets of its own. */
export async function mask(roots: readonly MemoryRoot[], text: string): Promise<string> {
  let masked = text;
  for (const root of roots.filter(({ status }) => status)) masked = await root.memory.call("redact", masked);
  return masked;
}

export async function answerQuestion(roots: readonly MemoryRoot[], recorders: Recorders, turn: ChatTurn): Promise<ChatExchange> {
  const { request, stream, earlier } = turn;
  stream.progress("Searching memory…");
  const askedAt = Date.now();
  const last = earlier.at(-1);
  const leaning = last && leaningOf(request.prompt, `${last.subject} ${last.question} ${last.reply ?? ""}`);
  const subject = leaning && last.subject;
  const search = parseQuery(subject ? `${subject} ${request.prompt}` : request.prompt);
  const room = request.model.maxInputTokens * (earlier.length > 0 ? 1 - HISTORY.share : 1);
  // "What about DNS?" may have left the old subject, whose words would then crowd out its notes.
  const searches = leaning === "varies" ? [search, parseQuery(request.prompt)] : [search];
  const retrieved = await Promise.all(searches.map((each) => retrieve(roots, each, room, searches.length)));
  const [findings, passages] = [retrieved[0], together(retrieved.map((each) => each.passages))];
  // The turn belongs to the folder that answers it. It is recorded after the search, or the question would find itself.
  const recorder = recorders.of(passages[0]?.root ?? roots[0]);
  const record = (role: string, text: string, at: number): void =>
    void recorder?.add({ type: "message", role, text, recalled: true }, at, askedAt);
  record("user", request.prompt, askedAt);

  const question = await mask(roots, request.prompt);
  if (passages.length === 0) sendParts(stream, nothingParts(findings));
  const reply = passages.length > 0 ? await askModel(roots, question, passages, turn) : undefined;
  // A reply that retells a personal note would put it in this project's records.
  const retellsPersonal = passages.some(
    ({ path, background }, at) => isPersonalPath(path) && (!background || citedIn(reply ?? "").has(at + 1)),
  );
  if (reply && !retellsPersonal) record("assistant", reply, Date.now());
  sendParts(stream, caveats(findings.answers));
  return { subject: subject ?? question, question, reply: reply && (await mask(roots, reply)) };
}

/** Gives the model's reply, if there was one. */
async function askModel(
  roots: readonly MemoryRoot[],
  question: string,
  passages: ChatPassage[],
  { request: { model }, stream, token, earlier }: ChatTurn,
): Promise<string | undefined> {
  const countTokens = (text: string): Thenable<number> => model.countTokens(text, token);
  const user = (text: string): vscode.LanguageModelChatMessage => vscode.LanguageModelChatMessage.User(text);
  const instructions = instructionsOn(new Date());
  try {
    const room = model.maxInputTokens - SPARE_TOKENS - (await countTokens(instructions + question));
    const history = await fitHistory(earlier.slice(-HISTORY.turns), room * HISTORY.share, countTokens);
    const quotes = await fitQuotes(passages.map(quoteNote), room - history.tokens, countTokens);
    if (quotes.length === 0) throw new Error("The question leaves it no room for a note.");
    const given = passages.slice(0, quotes.length);
    for (const passage of given) if (!passage.background) stream.reference(locationOf(passage));

    const messages = [user(instructions), user(quotes.join("\n"))];
    // Masked again, since more may count as a secret now than when the turn was kept.
    for (const [asked, answered] of history.turns)
      messages.push(user(await mask(roots, asked)), vscode.LanguageModelChatMessage.Assistant(await mask(roots, answered)));
    messages.push(user(`Question: ${question}`));
    const response = await model.sendRequest(messages, { justification: "To answer from this workspace's notes." }, token);
    const reply = await relay(response.text, stream);
    if (reply.trim() === "") throw new Error("Its reply was empty.");
    const cited = citedIn(reply);
    for (const [index, passage] of given.entries()) if (cited.has(index + 1)) await cite(stream, passage, index);
    return reply;
  } catch (error) {
    if (token.isCancellationRequested) return;
    stream.markdown(`\n\nThe model could not answer: ${escapeMarkdown(causeOf(error))}\n\nThis is what memory holds:`);
    const relevant = passages.filter(({ background }) => !background);
    for (const [index, passage] of relevant.slice(0, SHOWN_ON_FAILURE).entries()) {
      await cite(stream, passage, index);
      stream.markdown(asText(passage.text));
    }
  }
}

/** Shows the reply as it comes, and gives it as the model wrote it. A model may repeat a note's image. */
async function relay(pieces: AsyncIterable<string>, stream: vscode.ChatResponseStream): Promise<string> {
  const guard = new ImageGuard();
  const show = (markdown: string): void => void (markdown && stream.markdown(markdown));
  let reply = "";
  try {
    for await (const piece of pieces) {
      show(guard.push(piece));
      reply += piece;
    }
  } finally {
    show(guard.end());
  }
  return reply;
}

async function cite(stream: vscode.ChatResponseStream, passage: ChatPassage, index: number): Promise<void> {
  // The note may have changed while the model was answering.
  const entry = (await passage.root.memory.call("get", passage.id).catch(() => undefined))?.entry;
  const label = `[${index + 1}] ${nameOf(entry ?? { title: "", path: passage.path })}`;
  sendParts(stream, [`\n\n${escapeMarkdown(label)}${entry ? marksSuffix(entry) : ""} `, passage]);
}

/** The engine counts with its own tokenizer, and each quote is framed again for the model. */
const SHARE_OF_ROOM = 0.7;

interface Retrieved extends MergedResults {
  /** Empty when memory holds nothing relevant. */
  passages: ChatPassage[];
}

/**
 * `room` is in the model's tokens, and is for all of the turn's `searches`.
 * The search tells whether a pinned note is itself the answer, and what comes nearest when none is.
 */
async function retrieve(roots: readonly MemoryRoot[], request: FilteredQuery, room: number, searches: number): Promise<Retrieved> {
  const findings = await searchRoots(roots, request);
  const { query, ...filters } = request;
  const byRoot = await Promise.all(
    findings.answers.map(async (answer) => {
      const { root, result } = answer;
      if (!result) return [];
      const matchedIds = new Set(result.hits.flatMap(({ id, weak }) => (weak ? [] : id)));
      const maxTokens = contextShare(root.settings["context.maxTokens"], room * SHARE_OF_ROOM, roots.length * searches);
      try {
        const context = await root.memory.call("context", { query, filters, maxTokens, assumeCurrent: true, withQuotes: true });
        return passagesIn(root, context, matchedIds);
      } catch (error) {
        Object.assign(answer, { result: undefined, error });
        return [];
      }
    }),
  );
  return { ...findings, passages: answering(byRoot) };
}

export function sendParts(stream: vscode.ChatResponseStream, parts: ReplyPart[]): void {
  for (const part of parts) {
    // A plain string is untrusted Markdown, in which HTML and command links do not work.
    if (typeof part === "string") stream.markdown(part);
    else if ("command" in part) stream.button(part);
    else stream.anchor(locationOf(part));
  }
}

function locationOf({ root, path, startLine, endLine }: CitedPlace): vscode.Location {
  return new vscode.Location(root.uriOf(path), new vscode.Range(startLine - 1, 0, Math.max(startLine, endLine) - 1, 0));
}
