import type { ChatReply } from "../../api/chat-model";
import type { JsonObject } from "../fields";

/** How to have an agent's program answer one prompt from standard input. It is apart from `AgentHost`, which every hook loads. */
export interface HeadlessHost {
  /** Its name on PATH. */
  program: string;
  /** About what its own instructions add to a prompt. */
  ownTokens: number;
  launch(model: string): HeadlessLaunch;
  /** Adds what one line of its output says. */
  read(line: JsonObject, reply: HeadlessReply): void;
  /** A line on standard error that tells of a tool call which its output leaves out. */
  loggedToolCall?: RegExp;
}

export interface HeadlessLaunch {
  args: string[];
  /** A variable with no value is taken away. */
  env?: NodeJS.ProcessEnv;
  /** What it saves though nobody wants it to. */
  leftovers?: string[];
}

export interface HeadlessReply extends ChatReply {
  /** It said that the turn is over, and whether that went well. */
  ended?: "well" | "badly";
}

/** In place of a coding agent's long instructions. It is one plain line, since Windows passes it through a shell. */
export const SYSTEM_PROMPT = "Do as the message says, and call no tool.";
