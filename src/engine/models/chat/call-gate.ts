import { randomUUID } from "node:crypto";
import type { ChatUsage } from "../../../api/chat-model";
import type { Settings } from "../../../api/settings";
import { contentHash } from "../../../platform/hashes";
import { localClock, localDay, localTimestamp } from "../../../platform/local-time";
import { afterFailure, isBackingOff, isUseless } from "./back-off";
import { useOn, type CallLog, type LoggedCall } from "./call-log";
import type { ChatFailure } from "./chat-failure";

/** Lets a call through only under the daily cap and outside a pause, and books what became of it. */
export class CallGate {
  private readonly limit: number;
  private readonly model: string;
  private readonly endpoint: string;

  constructor(
    private readonly callLog: CallLog,
    settings: Settings,
    private readonly now: () => Date,
  ) {
    this.limit = settings["llm.dailyTokenLimit"];
    this.model = settings["llm.model"] || settings["llm.provider"];
    this.endpoint = contentHash([settings["llm.provider"], settings["llm.baseUrl"], this.model].join("\n")).slice(0, 12);
  }

  /** Counts the most that the call can cost before it is made, so that neither a second process nor a crash gets past the cap. */
  admit(purpose: string, tokens: number): Promise<LoggedCall | undefined> {
    return this.callLog.update((state) => {
      const now = this.now();
      if ([this.endpoint, this.keyOf(purpose)].some((key) => isBackingOff(state.backOffs[key], now.getTime()))) return undefined;
      const use = useOn(state, localDay(now));
      use.fullAt = use.tokens + tokens > this.limit ? this.limit : undefined;
      if (use.fullAt !== undefined) return undefined;
      use.calls++;
      use.tokens += tokens;
      return {
        id: randomUUID(),
        time: localTimestamp(now),
        purpose,
        model: this.model,
        tokens,
        estimated: true,
        durationMs: 0,
        outcome: "unfinished",
      };
    });
  }

  async settle(admitted: LoggedCall, result: Partial<LoggedCall>, failure?: ChatFailure): Promise<void> {
    const call = { ...admitted, ...result };
    await this.callLog.update((state) => {
      // A call that runs over midnight belongs to the day that admitted it.
      const use = useOn(state, admitted.time.split("T")[0]);
      use.tokens = Math.max(0, use.tokens + call.tokens - admitted.tokens);
      const own = this.keyOf(call.purpose);
      if (call.outcome === "ok") delete state.backOffs[own];
      if (call.outcome === "ok" || (failure && isUseless(failure))) delete state.backOffs[this.endpoint];
      if (failure) {
        const key = isUseless(failure) ? own : this.endpoint;
        state.backOffs[key] = afterFailure(state.backOffs[key], failure, call.purpose, this.now().getTime());
      }
      return call;
    });
  }

  today(): Pick<ChatUsage, "callsToday" | "tokensToday" | "problem" | "pausedFor"> {
    const now = this.now();
    const state = this.callLog.read();
    const { calls, tokens, fullAt } = useOn(state, localDay(now));
    const used = { callsToday: calls, tokensToday: tokens };
    if (tokens >= this.limit || fullAt === this.limit) {
      return {
        ...used,
        problem: `memory.llm.dailyTokenLimit leaves no room for another call today (${tokens} of ${this.limit} tokens used).`,
      };
    }
    const keys = Object.keys(state.backOffs).filter((key) => key.startsWith(this.endpoint));
    // The endpoint's own pause sorts first.
    const key = keys.sort().find((each) => isBackingOff(state.backOffs[each], now.getTime())) ?? "";
    const [backOff, pausedFor] = [state.backOffs[key], key.slice(this.keyOf("").length)];
    if (!backOff) return used;
    return {
      ...used,
      ...(pausedFor && { pausedFor }),
      problem: `${backOff.reason}. The next try is after ${localClock(new Date(backOff.until))}.`,
    };
  }

  private keyOf(purpose: string): string {
    return `${this.endpoint} ${purpose}`;
  }
}
