const DOORS = "vscode|webview|cli|mcp";

module.exports = {
  forbidden: [
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
    { name: "engine-knows-no-door", severity: "error", from: { path: "^src/engine/" }, to: { path: "^src/(?!engine/)" } },
    {
      name: "engine-is-entered-by-its-face",
      severity: "error",
      from: { path: "^src/(?!engine/)" },
      to: { path: "^src/engine/(?!memory\\.ts|recording\\.ts|core/)" },
    },
    { name: "core-stands-alone", severity: "error", from: { path: "^src/engine/core/" }, to: { path: "^src/(?!engine/core/)" } },
    {
      name: "doors-are-apart",
      severity: "error",
      from: { path: "^src/(?!webview/)([^/]+)/", pathNot: "^src/cli/commands/mcp\\.ts$" },
      to: { path: `^src/(${DOORS})/`, pathNot: "^src/$1/" },
    },
    {
      name: "command-line-only-starts-the-server",
      severity: "error",
      from: { path: "^src/cli/commands/mcp\\.ts$" },
      to: { path: `^src/(${DOORS})/`, pathNot: "^src/(cli/|mcp/serve\\.ts)" },
    },
    { name: "sdk-stays-in-its-door", severity: "error", from: { path: "^src/(?!mcp/|cli/bench/)" }, to: { path: "@modelcontextprotocol/|(^|/)zod(/|$)" } },
    {
      name: "webview-knows-only-its-messages",
      severity: "error",
      from: { path: "^src/webview/" },
      to: { path: "^src/(?!webview/|engine/core/|vscode/panel/messages\\.ts|vscode/text/plain-text\\.ts)" },
    },
    { name: "editor-api-stays-in-its-door", severity: "error", from: { path: "^src/(?!vscode/)" }, to: { path: "^vscode$|@types/vscode" } },
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};
