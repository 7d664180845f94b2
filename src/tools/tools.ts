import { HOSTS } from "../agents/hosts/all";
import { contained } from "../api/context-text";
import { PERSON_AGENT } from "../api/names";
import { oneLine, slugOf } from "../platform/strings";
import { contextTool } from "./context-tool";
import { fixTool } from "./fix-tool";
import { getTool } from "./get-tool";
import { learnTool } from "./learn-tool";
import { CALLER, readInput } from "./parameters";
import { BYTES_A_TOKEN } from "./quoting";
import { rememberTool } from "./remember-tool";
import { searchTool } from "./search-tool";
import { timelineTool } from "./timeline-tool";
import type { Folder, Tool } from "./tool";
import { isCallersFault, isNotFound, problemOf } from "./trouble";
import { whyTool } from "./why-tool";

export const TOOLS: Tool[] = [contextTool, searchTool, getTool, timelineTool, whyTool, fixTool, rememberTool, learnTool];

const MOST_BYTES = 32_000;
const MOST_ATTEMPTS = 6;

/** What a front end knows about a call. */
export interface Door {
  /** The agent, unless the call names one. */
  client: string;
  folders: () => Promise<Folder[]>;
  budget?: { tokens: number; count: (text: string) => PromiseLike<number> };
}

export interface Reply {
  text: string;
  isError: boolean;
}

/** Never rejects: trouble is an answer that says what to do next. */
export async function callTool(tool: Tool, given: unknown, { client, folders, budget }: Door): Promise<Reply> {
  let isOpen = false;
  try {
    const [input, { agent, session }] = [readInput(tool.parameters, given), readInput(CALLER, given)];
    const call = { folders: await folders(), caller: { agent: agentNamed(agent, client), session: session && oneLine(session) } };
    isOpen = true;
    let room = Math.min(MOST_BYTES, (budget?.tokens ?? Infinity) * BYTES_A_TOKEN);
    // Only the front end can count its model's tokens, so an answer that is too long is made again in less room.
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const text = await tool.run(input, { ...call, room });
      if (!budget || (tool.writes && input[tool.writes] !== undefined)) return { text, isError: false };
      const tokens = await budget.count(text);
      if (tokens <= budget.tokens) return { text, isError: false };
      room = Math.floor(Math.min(room, Buffer.byteLength(text)) * (budget.tokens / tokens) * 0.9);
    }
    return { text: "No room for the answer. Ask for less.", isError: false };
  } catch (error) {
    const next = isCallersFault(error)
      ? ""
      : (isOpen && isNotFound(error) && tool.whenNotFound) || "Tell the user, and go on without memory.";
    return { text: contained(`${problemOf(error)} ${next}`.trim()), isError: true };
  }
}

/** The name that the agent's hooks record under. The folder `raw/user/` is the person's, and no agent can take it. */
export function agentNamed(...candidates: (string | undefined)[]): string {
  const name = candidates.map((each) => oneLine(each ?? "", 60)).find((each) => !["", PERSON_AGENT].includes(slugOf(each))) ?? "agent";
  return HOSTS.find(({ mcpClient }) => mcpClient.test(name))?.name ?? name;
}
