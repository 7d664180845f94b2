import type { ChatReply } from "../../../api/chat-model";
import { splitLines } from "../../../platform/decode-text";
import { parseJson } from "../../../platform/json";
import { ChatFailure } from "./chat-failure";
import { replyFaultIn, textIn, tokenUsageOf, type Completion } from "./completion";

/** Puts a completion together from server-sent events as they arrive. Its clock starts when it is made. */
export class ReplyStream {
  private readonly started = performance.now();
  private reply?: ChatReply;
  private partLine = "";
  private ended = false;
  private broken = false;

  add(text: string): void {
    const lines = splitLines(this.partLine + text);
    this.partLine = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data:")) this.take(line.slice("data:".length).trim());
  }

  /** Nothing if the body held no events. Half an answer must not pass for a whole one. */
  finish(): ChatReply | undefined {
    this.add("\n");
    if (this.reply && (this.broken || !this.ended)) throw new ChatFailure("nonsense", "The streamed reply broke off");
    return this.reply;
  }

  private take(data: string): void {
    const reply = (this.reply ??= { text: "" });
    if (data === "[DONE]") this.ended = true;
    if (data === "[DONE]" || data === "") return;
    const chunk = parseJson(data) as Completion | null | undefined;
    const choice = chunk?.choices?.[0];
    if (!chunk || chunk.error) this.broken = true;
    if (choice?.finish_reason) this.ended = true;
    if (chunk?.usage) Object.assign(reply, tokenUsageOf(chunk.usage));
    const said = choice?.delta ?? {};
    reply.text += textIn(said);
    reply.fault ??= replyFaultIn(said, choice?.finish_reason, reply.text);
    if (reply.text) reply.firstTokenMs ??= performance.now() - this.started;
  }
}
