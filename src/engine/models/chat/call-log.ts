import { existsSync, readFileSync } from "node:fs";
import { objectIn, parseJson } from "../../../platform/json";
import { withLock } from "../../../platform/lock";
import { writeWhole } from "../../../platform/whole-file";
import { makeLocalFolder } from "../../store/folders";
import type { Layout } from "../../store/layout";
import type { BackOff } from "./back-off";
import type { FailureKind } from "./chat-failure";

/** A line of the log. `unfinished` stays on a call whose process died. */
export interface LoggedCall {
  id: string;
  time: string;
  purpose: string;
  model: string;
  tokens: number;
  estimated: boolean;
  durationMs: number;
  outcome: "unfinished" | "ok" | "cancelled" | FailureKind;
}

export interface DayUse {
  day: string;
  calls: number;
  tokens: number;
  /** The limit that last turned a request away. */
  fullAt?: number;
}

export interface ChatState {
  days: DayUse[];
  /** By a hash of the endpoint, so that other settings are tried at once. A purpose follows it when only that is paused. */
  backOffs: Record<string, BackOff | undefined>;
}

const STATE_FILE = "chat-state.json";
const LOG_FILE = "model-calls.jsonl";
const LOGGED_CALLS = 500;
const KEPT_DAYS = 7;

/** What every process of a workspace must agree on: the tokens used, the pause, and the log. */
export class CallLog {
  constructor(private readonly layout: Layout) {}

  read(): ChatState {
    const saved = parseJson(this.textOf(STATE_FILE)) as Partial<ChatState> | null | undefined;
    const days = Array.isArray(saved?.days) ? saved.days.filter((use) => isCount(use?.calls) && isCount(use.tokens)) : [];
    const backOffs = Object.entries(saved?.backOffs ?? {}).filter(([, backOff]) => isCount(backOff?.failures));
    return { days, backOffs: Object.fromEntries(backOffs) };
  }

  /** Saves what `change` does to the state, and logs the call that it returns in place of any earlier line about it. */
  async update(change: (state: ChatState) => LoggedCall | undefined): Promise<LoggedCall | undefined> {
    makeLocalFolder(this.layout);
    return withLock(this.layout.localFile("chat.lock"), () => {
      const state = this.read();
      const before = JSON.stringify(state);
      const call = change(state);
      const after = JSON.stringify({ ...state, days: state.days.slice(-KEPT_DAYS) });
      if (after !== before) writeWhole(this.layout.localFile(STATE_FILE), `${after}\n`);
      if (!call) return undefined;
      const others = this.textOf(LOG_FILE)
        .split("\n")
        .filter((line) => line && (objectIn(line) as Partial<LoggedCall>).id !== call.id);
      writeWhole(this.layout.localFile(LOG_FILE), `${[...others, JSON.stringify(call)].slice(-LOGGED_CALLS).join("\n")}\n`, {
        durable: false,
      });
      return call;
    });
  }

  /** Unlike other bookkeeping, a file that cannot be read is a fault: taken for empty, it would lift the daily cap. */
  private textOf(name: string): string {
    const file = this.layout.localFile(name);
    return existsSync(file) ? readFileSync(file, "utf8") : "";
  }
}

/** The day's row, added if it is new. */
export function useOn(state: ChatState, day: string): DayUse {
  const use = state.days.find((row) => row.day === day) ?? { day, calls: 0, tokens: 0 };
  if (!state.days.includes(use)) state.days.push(use);
  return use;
}

export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}
