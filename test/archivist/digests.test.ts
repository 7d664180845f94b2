import { existsSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { edit, fail, pass, POOL_ERROR, POOL_STORY, recording, say, START, timed } from "../support/events";
import { texts } from "../support/workspace";

const HOUR = 3_600_000;
const report = (agent, hour, body) => ({ [`memory/raw/${agent}/20260211_${hour}0000_x.md`]: body });
const RESEARCH = {
  ...report("scout", 10, "## Task\nStudy the cache.\n## Reasoning\nPerhaps the moon matters.\n## Findings\n1. **The cache** is never evicted\n2. The API timeout is 30 seconds\n## Uncertainties\n- [ ] Does the proxy cap idle connections?\n- [x] Is it on fire?\n## Next steps\n- Ask critic to check the figures\n"),
  ...report("critic", 11, "## 任务\n复查缓存\n## 关键发现\n- The cache is never evicted\n- The API timeout is 60 seconds\n## 不确定点\n- 无\n## 后续建议\n- 补充压测\n"),
};
const digested = async (events, options) => {
  const place = await recording(events, options);
  return { ...place, result: await place.memory.digest() };
};
const bullets = (text) => text.slice(text.indexOf("\n# ")).match(/^- .*(\n {2}- .*)*/gm) ?? [];

describe("records that agents wrote", () => {
  test("become digests and insights, in English and Chinese", async () => {
    const { read, text, paths } = await digested([], { files: RESEARCH });
    expect(read("memory/digest/by_agent/scout.md")).toMatch(/agent: scout[^]*raw_sources:[^]*Agrees with critic[^]*Refers to critic/);
    expect(read("memory/digest/by_agent/scout.md")).toContain("Disputes critic, who says: The API timeout is 60 seconds");
    expect(text("digest/by_session")).toContain("Wanted: 复查缓存");
    expect(bullets(read("memory/digest/cross_agent/consensus_points.md"))).toEqual([expect.stringContaining("The cache is never evicted")]);
    expect(bullets(read("memory/insights/key_findings.md"))[0]).toMatch(/never evicted[^]*Evidence: .*scout.*Status: partly confirmed\. Confidence: medium/s);
    expect(bullets(read("memory/insights/open_questions.md"))).toEqual([expect.stringContaining("[ ] Does the proxy cap")]);
    expect(bullets(read("memory/insights/action_items.md"))).toHaveLength(2);
    expect(bullets(read("memory/insights/contradictions.md"))).toEqual([expect.stringMatching(/30 seconds[^]*60 seconds/)]);
    expect(paths("digest/by_topic").length).toBeGreaterThan(0);
    expect(text("digest") + text("insights")).not.toMatch(/moon|on fire/);
  });

  test("every statement links to lines that exist", async () => {
    const files = { ...RESEARCH, "memory/raw/my agent/a (1).md": "## Conclusion\nThe queue drops messages over 1 MB\n" };
    const { read, paths, file } = await digested(POOL_STORY, { files });
    const links = [...paths("digest"), ...paths("insights")].flatMap((path) =>
      bullets(read(path)).flatMap((bullet) => {
        expect(bullet).toMatch(/\]\(\S+#L\d+/);
        return Array.from(bullet.matchAll(/\]\((\S+?)#L(\d+)/g), ([, target, line]) => [join(dirname(path), decodeURIComponent(target)), line]);
      }),
    );
    for (const [path, line] of links) expect(existsSync(file(path)) && read(path).split("\n")[line - 1], path).toMatch(/\S/);
    expect(links.map(([path]) => path)).toContain(join("memory/raw/my agent/a (1).md"));
  });

  test("a log of tool calls joins its record, and a bad line is named", async () => {
    const calls = ['{"ts":"2026-02-11T10:05:00Z","agent":"scout","tool":"web_search","input":{"query":"lru"},"status":"error"}', "{cut off"].join("\r\n");
    const { text, result, memory } = await digested([], { files: { ...RESEARCH, "memory/raw/scout/20260211_100000_x.jsonl": calls } });
    expect(text("digest/by_session")).toMatch(/Study the cache[^]*Used `web_search`[^]*last call of `web_search` failed/);
    expect(result.warnings).toEqual([{ path: expect.stringMatching(/jsonl$/), message: expect.stringContaining("line 2") }]);
    expect((await memory.timeline()).items.map(({ kind }) => kind)).toContain("tool");
  });

  test("their markup stays text", async () => {
    const { read } = await digested([], { files: report("scout", 10, "## Findings\n- \x1b[32m# The page\x1b[0m loads <img src=x> and [[this]] ![a](http://example.com/a.png)\n") });
    expect(bullets(read("memory/insights/key_findings.md"))[0]).toContain("- \\# The page loads \\<img src=x> and \\[\\[this\\]\\] a\n");
  });
});

describe("the archivist", () => {
  test("changes no source, and nothing at all on a second run", async () => {
    const place = await recording(POOL_STORY, { files: RESEARCH });
    const sources = place.text("raw");
    await place.memory.digest();
    const generated = () => place.text("digest") + place.text("insights") + place.text("knowledge_base");
    const first = generated();
    expect(place.json(["digest"])).toMatchObject({ records: 3, analysed: 0, written: [], removed: [] });
    expect([place.text("raw"), generated()]).toEqual([sources, first]);
    await place.memory.observe(timed([say("user", "one more")], START + 5 * HOUR));
    expect((await place.memory.digest()).analysed).toBe(1);
  });

  test("makes nothing of noise, or of memory's own words", async () => {
    const echo = (await (await digested(POOL_STORY)).memory.context({ query: "pool timeout" })).text;
    const noise = Array.from({ length: 300 }, (_, at) => pass(at % 2 ? "ls" : `cd dir${at}`));
    const answer = say("assistant", "The root cause was that the pool was too small.", { recalled: true });
    const { result } = await digested([...noise, say("user", echo), pass("cat context.txt", { output: echo }), answer, say("user", "ok"), pass("date")]);
    expect(result.written).toEqual([]);
  });

  test("summarises a session with enough turns or real work, in under 200 words", async () => {
    const turn = (at) => say("user", `Please explain part ${at} of the billing design. ${"It has many long sides to it. ".repeat(80)}`);
    expect((await digested([turn(1), turn(2)])).paths("digest")).toEqual([]);
    const many = Array.from({ length: 80 }, (_, at) => edit(`src/file ${at}.ts`, "a", "b"));
    for (const events of [[turn(1), turn(2), turn(3)], [turn(1), ...many, ...POOL_STORY]]) {
      const [, summary] = /## Summary\n([^]*?)(\n## |$)/.exec((await digested(events)).text("digest/by_session"));
      expect(summary).toContain("Wanted: Please explain part 1");
      expect(summary.split(/\s+/).length).toBeLessThan(200);
    }
  });

  test("a command left failing is an action item, until later work settles it", async () => {
    const { memory, text } = await digested([fail("npm test", POOL_ERROR)]);
    expect(text("insights/action_items")).toMatch(/- \[ \] `npm test` was left failing with `Error: pool timeout/);
    await memory.observe(timed([edit("src/pool.ts", "max: 2", "max: 20", { agent: "bot" }), pass("npm run test")], START + 20 * HOUR));
    await memory.digest();
    expect(text("insights/action_items")).toBe("");
    expect((await memory.fix(POOL_ERROR)).fixes).toMatchObject([{ files: ["src/pool.ts"] }]);
  });

  test("lists a conflict between notes and settles nothing, until one supersedes the other", async () => {
    const { memory, text, read } = await digested([], { files: { "memory/MEMORY.md": "- We use npm\n", "memory/2026-02-11.md": "We moved to pnpm\n" } });
    expect(bullets(text("insights/contradictions"))).toEqual([expect.stringMatching(/(?=[^]*We use npm)(?=[^]*We moved to pnpm)/)]);
    const [old] = await memory.entries("memory/MEMORY.md");
    const { id } = await memory.remember({ text: "We moved to pnpm", supersedes: old.id });
    await memory.digest();
    expect([text("insights/contradictions"), read("memory/MEMORY.md")]).toEqual(["", "- We use npm\n"]);
    expect((await memory.search({ query: "npm" })).hits.slice(0, 2)).toMatchObject([{ id }, { id: old.id, supersededBy: id }]);
  });

  test("a disputed finding is shown with its rival, until a note supersedes the wrong one", async () => {
    const { memory, text, paths } = await digested([], { files: RESEARCH });
    expect(text("insights/key_findings")).toMatch(/60 seconds[^]*scout says otherwise: The API timeout is 30 seconds/);
    const wrong = (await memory.entries(paths("digest/by_agent/critic")[0])).find((entry) => entry.text.startsWith("- The API timeout is 60"));
    await memory.remember({ text: "The API timeout is 30 seconds", supersedes: wrong.id });
    expect(text("insights")).not.toContain("60 seconds");
  });

  test("nine paraphrases and one negation give one finding and one contradiction", async () => {
    const paraphrases = [
      "The cache is thread-safe", "The cache is thread safe", "Our cache is thread-safe", "The cache is fully thread-safe", "The cache layer is thread-safe",
      "It turns out the cache is thread-safe", "The cache is indeed thread-safe", "We confirmed that the cache is thread-safe", "The cache implementation is thread-safe",
    ];
    const files = Object.assign({}, ...[...paraphrases, "The cache is not thread-safe"].map((finding, at) => report(`a${at}`, 10 + at, `## Findings\n- ${finding}\n`)));
    const { read } = await digested([], { files });
    expect([bullets(read("memory/insights/key_findings.md")).length, bullets(read("memory/insights/contradictions.md")).length]).toEqual([1, 1]);
  });

  test("can be turned off, while fixes are still found", async () => {
    const { memory, paths } = await recording([...POOL_STORY, { type: "session_end" }], { settings: { enableSummaries: false } });
    await expect(memory.digest()).rejects.toThrow(/enableSummaries/);
    expect([paths("digest"), (await memory.fix(POOL_ERROR)).fixes.length]).toEqual([[], 1]);
  });
});

describe("a person's edits", () => {
  const NEWS = report("scout", 12, "## Findings\n- The queue drops messages over 1 MB\n## Next steps\n- Raise the queue's limit\n");

  test("stay, while the rest of the file is brought up to date", async () => {
    const { memory, read, write } = await digested([], { files: RESEARCH });
    const [findings, actions] = ["memory/insights/key_findings.md", "memory/insights/action_items.md"];
    const mine = "- Pinned: releases need two approvals\n\nA remark of mine.\n\n```\n- with code\n```";
    write({
      [findings]: `${read(findings).replace("---\n", "---\nowner: me\n").replace("is never evicted", "is evicted at midnight")}${mine}\n`.replaceAll("\n", "\r\n"),
      [actions]: read(actions).replace("[ ] Ask critic", "[x] Ask critic").replace(/- \[ \] 补充压测.*\n/, ""),
      ...NEWS,
    });
    await memory.digest();
    write(report("critic", 13, "## Findings\n- Logs rotate daily\n## Next steps\n- Archive old logs\n"));
    await memory.digest();
    for (const kept of [mine, "owner: me", "is evicted at midnight", "The queue drops", "Logs rotate daily", "update_count: 3"]) expect(read(findings)).toContain(kept);
    expect(read(findings)).not.toContain("is never evicted");
    expect(bullets(read(actions)).map((bullet) => bullet.slice(2, 14)).sort()).toEqual(["[ ] Archive ", "[ ] Raise th", "[x] Ask crit"]);
  });

  test("that dismiss items make room for others, and a statement that is put back stays", async () => {
    const subjects = ["proxy", "queue", "cache", "parser", "router", "logger", "mailer", "indexer", "backup", "scheduler", "uploader"];
    const { memory, read, write, remove } = await digested([], { files: report("scout", 10, `## Uncertainties\n${subjects.map((name) => `- Who owns the ${name}?\n`).join("")}`) });
    const path = "memory/insights/open_questions.md";
    write({ [path]: read(path).replace(/^- \[.*\n/gm, "") });
    await memory.digest();
    const [last, ...others] = bullets(read(path));
    expect(others).toEqual([]);
    remove("memory/raw");
    for (const question of ["Is the disk full?", "Why is login slow?"]) {
      write(report("critic", 11, `## Uncertainties\n- ${question}\n`));
      await memory.digest();
      if (!question.includes("login")) write({ [path]: `${read(path)}${last}\n` });
    }
    expect(bullets(read(path))).toContain(last);
  });

  test("saved from an older copy of the file take nothing new away", async () => {
    const { memory, read, write } = await digested([], { files: RESEARCH });
    const path = "memory/insights/action_items.md";
    const older = read(path);
    write(NEWS);
    await memory.digest();
    write({ [path]: `${older}- [ ] Mine\n`, ...report("critic", 13, "## Next steps\n- Archive old logs\n") });
    await memory.digest();
    expect(bullets(read(path))).toHaveLength(5);
  });

  test("outlive the records, and the loss of our bookkeeping", async () => {
    const { memory, read, write, remove, paths } = await digested([], { files: RESEARCH });
    const path = "memory/digest/by_agent/scout.md";
    write({ [path]: `${read(path)}\nMine.\n`, ...NEWS });
    remove("memory/.meta/local");
    await memory.digest();
    expect(read(path).match(/Mine\.|- The cache is never evicted|- The queue drops/g).sort()).toEqual(["- The cache is never evicted", "- The queue drops", "Mine."]);
    remove("memory/raw");
    await memory.digest();
    expect([paths("digest"), paths("insights"), read(path)]).toEqual([[path], [], expect.stringContaining("Mine.")]);
  });

  test("a file of theirs under one of our names is never touched", async () => {
    const { read } = await digested([], { files: { ...RESEARCH, "memory/insights/key_findings.md": "# Mine\n" } });
    expect([read("memory/insights/key_findings.md"), read("memory/insights/key_findings.auto.md")]).toEqual(["# Mine\n", expect.stringContaining("never evicted")]);
  });

  test.each(["shared", "deleted", "edited"])("an inbox note that was %s is not written again", async (what) => {
    const { memory, paths, file, remove, write, read } = await digested(POOL_STORY);
    const [path] = paths("knowledge_base/inbox");
    if (what === "shared") renameSync(file(path), file("memory/knowledge_base/pool.md"));
    else if (what === "deleted") remove(path);
    else write({ [path]: `${read(path)}Mine.\n` });
    expect(await memory.digest()).toMatchObject({ written: [], removed: [] });
    expect(paths("knowledge_base/inbox")).toHaveLength(what === "edited" ? 1 : 0);
  });
});

describe("forgetting", () => {
  test.each(["raw", "digest"])("an entry in %s takes what was derived from it away, and undo brings it back", async (layer) => {
    const { memory, text, paths } = await digested([], { files: report("scout", 10, "## Findings\n- The zebra queue drops messages\n## Next steps\n- Raise the limit\n") });
    const entries = await memory.entries(paths(layer === "raw" ? "raw" : "digest/by_agent")[0]);
    const { id } = entries.find((entry) => entry.text.includes("zebra"));
    await memory.forget({ id });
    expect(text("digest") + text("insights")).not.toContain("zebra");
    expect(await texts(memory, "zebra")).toHaveLength(layer === "raw" ? 0 : 1);
    await memory.forget({ id, undo: true });
    expect(text("insights")).toContain("zebra");
  });
});
