/* eslint-disable @typescript-eslint/no-require-imports -- the editor loads extensions as CommonJS */
const { writeFileSync } = require("node:fs");
const vscode = require("vscode");

const seen = { hooked: [] };
const save = () => writeFileSync(process.env.TEST_API_RESULTS, JSON.stringify(seen));
const refusal = async (call) => Promise.resolve().then(call).then(() => "accepted", (error) => error.message);

/** Uses the exported API as another extension would, and saves what comes back for the test to read. */
exports.useApi = async () => {
  const memory = await vscode.extensions.getExtension("workspace-memory.workspace-memory").activate();
  const note = (handler) => (event) => save(seen.hooked.push({ handler, ...event }));
  memory.registerHook({
    onMessageReceived: () => new Promise(() => {}),
    onToolExecuted() {
      throw new Error("This hook is broken.");
    },
  });
  memory.registerHook({ onMessageReceived: note("message"), onToolExecuted: note("tool"), onSessionEnd: note("end") });
  memory.registerHook({ onMessageReceived: note("disposed") }).dispose();

  const session = { agent: "reviewer", session: "review-1" };
  await memory.observe({ ...session, type: "message", role: "user", text: `Check the axolotl importer with ghp_${"x9Y8z7".repeat(6)}` });
  const events = [{ ...session, type: "tool", tool: "lint", output: "No problems" }, { type: "exec" }, { ...session, type: "session_end" }];
  const observed = await memory.observe(events, { folder: vscode.workspace.workspaceFolders[0] });
  const remembered = await memory.remember("Invoices are numbered per calendar year.", { kind: "convention" });
  Object.assign(seen, {
    observed,
    remembered,
    found: await memory.search("axolotl", { layer: "raw", limit: 1 }),
    context: await memory.context("How are invoices numbered?", { maxTokens: 500 }),
    refusals: await Promise.all([() => memory.observe("ls"), () => memory.search("a", { limit: "many" }), () => memory.search("a", { folder: "/elsewhere" }), () => memory.registerHook({})].map(refusal)),
  });
  save();
};
