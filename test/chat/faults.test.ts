import { once } from "node:events";
import { statSync } from "node:fs";
import { text as textOf } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { vendorTokens } from "../redaction/made-up";
import { workspace } from "../support/workspace";
import { answers, loggedCalls, says, startMockChat, staysSilent, type Behaviour } from "./mock-chat";

const COMPLAINT = "Quokka overload, come back tomorrow";
const PROSE = "Raised maxConnections from 2 to 20 in src/pool.ts.";

function poolSession(session: string, output: string = "TimeoutError: no free connection in the pool"): object[] {
  return [
    { type: "message", role: "user", text: `The checkout of ${session} times out under load.` },
    { type: "exec", command: "npm test", exitCode: 1, output },
    { type: "edit_file", path: "src/pool.ts", diff: "@@ -3 +3 @@\n-maxConnections: 2\n+maxConnections: 20" },
    { type: "exec", command: "npm test", exitCode: 0, output: "44 passed" },
    { type: "session_end" },
  ].map((event) => ({ ...event, session }));
}

const summarises: Behaviour = (response, request) => {
  const passages = request.body.messages[1].content.split("\n").map((line) => JSON.parse(line));
  const cites = passages.filter(({ passage }) => passage.includes("maxConnections")).map(({ n }) => n);
  says({ done: { text: PROSE, cites }, findings: [{ text: "The quokka cluster was restarted.", cites }] })(response, request);
};

/** The command line, run without blocking, because the mock answers from this process. */
async function setUp(behaviour: Behaviour, env: Record<string, string> = {}) {
  const place = workspace();
  const mock = await startMockChat(behaviour);
  async function memory(command: string, events: object[] = []): Promise<string> {
    const child = place.start([command], { MEMORY_LLM_PROVIDER: "openai-compatible", MEMORY_LLM_BASE_URL: mock.baseUrl, MEMORY_LLM_MODEL: "small", ...env });
    child.stdin.end(events.map((event) => `${JSON.stringify(event)}\n`).join(""));
    const [stdout, stderr, [status]] = await Promise.all([textOf(child.stdout), textOf(child.stderr), once(child, "close")]);
    expect(status, stderr).toBe(0);
    return stdout;
  }
  const files = (folder: string): string[] => place.list(folder).map((name) => `${folder}/${name}`).filter((path) => statSync(place.file(path)).isFile());
  return { ...place, mock, memory, files, textIn: (folder: string) => files(folder).map(place.read).join("\n") };
}

describe("the archivist with a chat model", () => {
  it("uses what the record bears out, and asks only once", async () => {
    const { memory, mock, textIn } = await setUp(summarises);
    await memory("observe", poolSession("shop"));
    await memory("digest");
    const digests = textIn("memory/digest");
    expect(digests).toContain(PROSE);
    expect(textIn("memory")).not.toMatch(/quokka/i);
    await memory("digest");
    expect(textIn("memory/digest")).toBe(digests);
    expect(mock.requests).toHaveLength(1);
  });

  it.each<[string, Behaviour, number]>([
    ["429", answers(429, JSON.stringify({ error: { message: COMPLAINT } }), { "retry-after": "600" }), 1],
    ["an error page", answers(200, `<html>${COMPLAINT}</html>`), 1],
    ["nonsense", says({ done: { text: COMPLAINT, cites: [0] } }), 3],
    ["never", staysSilent, 1],
  ])("backs off and uses the rules when it answers %s", async (_, behaviour, calls) => {
    const { memory, root, files, textIn } = await setUp(behaviour, behaviour === staysSilent ? { MEMORY_LLM_TIMEOUT_SECONDS: "1" } : {});
    await memory("observe", Array.from({ length: 10 }, (_, at) => poolSession(`shop${at}`)).flat());
    await memory("digest");
    await memory("digest");
    expect(loggedCalls(root)).toHaveLength(calls);
    expect(files("memory/digest/by_session")).toHaveLength(10);
    expect(textIn("memory/digest/by_session")).toContain("src/pool.ts");
    expect(textIn("memory")).not.toMatch(/quokka/i);
    expect(await memory("status")).toContain("The next try is after");
  });

  it("asks again once an endpoint that was down is back", async () => {
    const { memory, mock, remove, textIn } = await setUp(answers(503));
    await memory("observe", poolSession("shop"));
    await memory("digest");
    expect(textIn("memory/digest")).not.toContain(PROSE);
    mock.behaviour = summarises;
    remove("memory/.meta/local/chat-state.json");
    await memory("digest");
    expect(textIn("memory/digest")).toContain(PROSE);
  });

  it("sends and logs no key that has colour codes inside it, whoever wrote the record", async () => {
    const { github, npm } = vendorTokens();
    const coloured = (key: string): string => `${key.slice(0, 12)}\x1b[1;31m${key.slice(12)}\x1b[0m`;
    const { memory, mock, write, textIn } = await setUp(summarises);
    await memory("observe", poolSession("shop", `Error: the registry refused ${coloured(github)}`));
    write({ "memory/raw/scout/20260211_120000_keys.md": `## Task\n\nCheck the registry.\n\n## Findings\n\n- The registry accepts ${coloured(npm)} for publishing.\n` });
    await memory("digest");
    const sent = mock.requests.map(({ text }) => text).join("\n");
    expect(sent).toContain("registry refused [redacted:token]");
    expect(sent).toContain("registry accepts [redacted:token]");
    const everything = [sent, ...["memory/.meta", "memory/digest", "memory/raw/user"].map(textIn)].join("\n");
    for (const key of [github, npm]) for (const part of [key.slice(0, 12), key.slice(12)]) expect(everything).not.toContain(part);
  });

  it("keeps records, calls and tokens bounded when a 1 MB file is saved 500 times", async () => {
    const { open, root, mock, files, textIn } = await setUp(summarises);
    const memory = await open({ settings: { "llm.provider": "openai-compatible", "llm.baseUrl": mock.baseUrl, "llm.model": "small" } });
    await memory.setRecording("agree");
    const body = "export const row = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];\n".repeat(20_000);
    const version = (at: number): string => `const maxConnections = ${at};\n${body}`;
    for (let at = 0; at < 500; at++) {
      await memory.observe([{ type: "edit_file", session: "long", path: "src/pool.ts", before: version(at), after: version(at + 1) }]);
      if (at % 50 === 0) await memory.digest();
    }
    await memory.observe(poolSession("long") as Parameters<typeof memory.observe>[0]);
    await memory.digest();
    expect(files("memory/raw/user")).toHaveLength(1);
    expect(textIn("memory/raw").length).toBeLessThan(200_000);
    expect(mock.requests.length).toBeGreaterThan(0);
    expect(mock.requests.length).toBeLessThanOrEqual(3);
    expect(loggedCalls(root).reduce((sum, { tokens }) => sum + tokens, 0)).toBeLessThan(12_000);
  });
});
