import { inputSchema } from "../../tools/parameters";
import { TOOLS } from "../../tools/tools";

/** A context key: the editor gets the same tools from our MCP server. */
export const SERVED_BY_MCP = "memory.toolsServedByMcp";

/** The manifest's `languageModelTools`, which `npm run generate` writes. */
export const TOOL_CONTRIBUTIONS = TOOLS.map(({ name, title, description, parameters }) => ({
  name,
  displayName: title,
  userDescription: title,
  modelDescription: description,
  canBeReferencedInPrompt: true,
  toolReferenceName: name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
  icon: "$(database)",
  tags: ["memory"],
  when: `!memory.off && !${SERVED_BY_MCP}`,
  inputSchema: inputSchema(parameters),
}));
