const FRONT_ENDS = "vscode|webview|cli|mcp";

// From the bottom up. A folder imports only from those before it, so no two import each other. docs/architecture.md says what each holds.
const SHARED = ["platform", "api", "workspace"];
const ENGINE = [
  ...["text", "redaction", "shell", "records", "language", "store", "commits"],
  ...["models", "index", "anchors", "status"],
  ...["ranking", "profiles", "sync"],
  ...["capture", "analysis", "fixes", "lessons", "digest"],
  ...["search", "handover", "context", "delivery", "timeline", "why", "notes", "backup", "erase", "personal"],
].map((folder) => `engine/${folder}`);
const LAYERS = [...SHARED, ...ENGINE];

const rule = (name, from, to) => ({ name, severity: "error", from, to });
const within = (folders) => `^src/(${folders.join("|")})/`;

module.exports = {
  forbidden: [
    rule("no-cycles", {}, { circular: true }),
    // At any depth. A folder counts together with its subfolders.
    { ...rule("no-folder-cycles", { path: "^src/" }, { circular: true }), scope: "folder" },
    ...LAYERS.map((folder, at) => rule("imports-go-down", { path: within([folder]) }, { path: "^src/", pathNot: within(LAYERS.slice(0, at + 1)) })),
    rule("every-engine-folder-has-a-layer", {}, { path: "^src/engine/[^/]+/", pathNot: within(ENGINE) }),
    rule("engine-knows-no-front-end", { path: "^src/engine/" }, { path: "^src/(?!engine/)", pathNot: within(SHARED) }),
    rule("engine-has-two-ways-in", { path: "^src/(?!engine/)" }, { path: "^src/engine/(?!memory\\.ts|recording\\.ts)" }),
    rule("front-ends-are-apart", { path: "^src/(?!webview/)([^/]+)/", pathNot: "^src/cli/commands/mcp\\.ts$" }, { path: `^src/(${FRONT_ENDS})/`, pathNot: "^src/$1/" }),
    rule("command-line-only-starts-the-server", { path: "^src/cli/commands/mcp\\.ts$" }, { path: `^src/(${FRONT_ENDS})/`, pathNot: "^src/(cli/|mcp/serve\\.ts)" }),
    rule("sdk-stays-in-its-front-end", { path: "^src/(?!mcp/|cli/bench/)" }, { path: "@modelcontextprotocol/|(^|/)zod(/|$)" }),
    rule("webview-knows-only-its-messages", { path: "^src/webview/" }, { path: "^src/(?!webview/|api/|platform/|vscode/panel/messages\\.ts|vscode/roots/root-state\\.ts|vscode/status/remedies\\.ts|vscode/text/plain-text\\.ts)" }),
    rule("editor-api-stays-in-its-front-end", { path: "^src/(?!vscode/)" }, { path: "^vscode$|@types/vscode" }),
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};
