import { callTool, TOOLS } from "../../src/tools/tools";

/** Calls a tool as a door does, on open memories by prefix. */
export function toolsOn(memories, door = {}) {
  const folders = async () => Object.entries(memories).map(([prefix, memory]) => ({ prefix, path: "/nowhere", memory }));
  return async (name, input = {}) => {
    const { text, isError } = await callTool(TOOLS.find((tool) => tool.name === `memory_${name}`), input, { client: "codex", folders, ...door });
    return isError ? `ERROR ${text}` : text;
  };
}
