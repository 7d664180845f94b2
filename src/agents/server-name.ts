/** What agents know the MCP server by. They put it in the names of its tools. */
export const SERVER_NAME = "workspace-memory";
