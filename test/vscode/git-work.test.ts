import { existsSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { HOSTS } from "../../src/agents/hosts/all";
import { planSetup } from "../../src/agents/setup/setup";
import { openRecording } from "../../src/engine/recording";
import { FolderRecorder } from "../../src/vscode/capture/folder-recorder";
import { repository, scratchFolder } from "../support/workspace";

/** File times are coarser than the clock, so steps whose order matters are kept apart. */
const tick = (): Promise<void> => sleep(25);
const lines = (first: string, last: string): string => `${first}\n${"same\n".repeat(6)}${last}\n`;

/** An editor on `main`, beside a branch `feature` that changes a.js, adds b.js and changes .env. */
async function editor() {
  vi.stubEnv("MEMORY_CONFIG_DIR", scratchFolder());
  const place = repository({ "a.js": lines("one", "end"), "c.js": "one\n", ".env": "A=1\n" });
  place.git("switch", "-c", "feature");
  place.write({ "a.js": lines("feature", "end"), "b.js": "new\n", ".env": "A=2\n" });
  place.git("add", ".");
  place.git("commit", "-m", "Feature");
  place.git("switch", "main");
  const memory = await place.open();
  await memory.setRecording("agree");
  await tick();
  const recorder = new FolderRecorder({
    folder: place.root,
    recordable: (paths) => memory.recordable(paths),
    rewrittenByGit: (files) => memory.rewrittenByGit(files),
    state: async () => (await memory.status()).capture.state,
    unsaved: () => [],
    withhold: (texts) => memory.withholdUnsaved(texts),
    emit: (batch) => memory.observe(batch),
    onFailure: (error) => expect.unreachable(String(error)),
  });
  await recorder.look();
  await tick();
  const times = (): Map<string, number> =>
    new Map(place.list().flatMap((path) => (/^(\.git|memory|\.storage)\b/.test(path) || !statSync(place.file(path)).isFile() ? [] : [[path, statSync(place.file(path)).ctimeMs]])));
  /** Tells the recorder what a watcher would. A conflict makes git fail. */
  const step = async (action: string | Record<string, string> | (() => unknown)): Promise<void> => {
    const before = times();
    if (typeof action === "string") await Promise.resolve().then(() => place.git(...action.split(" "))).catch(() => {});
    else await (typeof action === "function" ? action() : place.write(action));
    const after = times();
    for (const path of new Set([...before.keys(), ...after.keys()])) if (before.get(path) !== after.get(path)) recorder.touch(path, { created: !before.has(path) });
    await tick();
  };
  const raw = (agent = "user"): string => (existsSync(place.file(`memory/raw/${agent}`)) ? place.list(`memory/raw/${agent}`).map((name) => place.read(`memory/raw/${agent}/${name}`)).join("") : "");
  const story = async (): Promise<string[]> => {
    await recorder.flush();
    return (await memory.timeline({})).items.map(({ text, files }) => `${text.startsWith("git") ? text.split(" ", 2).join(" ") : text.split(" ")[0]}: ${files.join(" ")}`);
  };
  const hook = async (command: string): Promise<unknown> =>
    (await openRecording({ workspace: place.root }))!.observe([{ type: "exec", command, exitCode: 0, agent: "codex", session: "s" }], "hook");
  return { place, memory, recorder, step, raw, story, hook };
}

const SEEN = "the editor catches up";
const mine = { "a.js": lines("one", "mine") };
const clash = { "a.js": lines("clash", "end") };

test.each<[string, (string | Record<string, string>)[], string[]]>([
  ["a switch", ["switch feature"], ["git switch: a.js b.js"]],
  ["a switch and back", ["switch feature", SEEN, "switch main"], ["git switch: a.js b.js", "git switch: a.js b.js"]],
  ["an edit just after a switch", ["switch feature", { "a.js": lines("feature", "mine") }], ["git switch: a.js b.js", "edited: a.js"]],
  ["an edit just before a stash", [mine, "stash"], ["edited: a.js", "git stash: a.js"]],
  ["a stash of one path", [mine, SEEN, "stash push a.js"], ["edited: a.js", "git stash: a.js"]],
  ["an untracked file", [{ "n.js": "n\n" }, SEEN, "stash -u", SEEN, "stash pop"], ["created: n.js", "git stash: n.js", "git unstash: n.js"]],
  ["an apply", [mine, "stash", SEEN, "stash apply"], ["edited: a.js", "git stash: a.js", "git unstash: a.js"]],
  ["a pop on another branch", [mine, "stash", SEEN, "switch feature", "stash pop"], ["edited: a.js", "git stash: a.js", "git switch: a.js b.js", "git unstash: a.js"]],
  ["a dropped stash", [mine, "stash", SEEN, clash, "add a.js", "stash drop"], ["edited: a.js", "git stash: a.js", "edited: a.js"]],
  ["an edit, a commit and a switch", [mine, "commit -am Mine", "switch feature"], ["edited: a.js", "git commit: a.js", "git switch: a.js b.js"]],
  ["a merge", ["merge feature"], ["git merge: a.js b.js"]],
  ["a pull", ["pull . feature"], ["git pull: a.js b.js"]],
  ["a rebase", [mine, "commit -am Mine", SEEN, "rebase feature"], ["edited: a.js", "git commit: a.js", "git rebase: a.js b.js"]],
  ["a pull that rebases and stashes", [{ "c.js": "two\n" }, "commit -am Two", mine, SEEN, "pull --rebase --autostash . feature"], ["edited: c.js", "git commit: c.js", "edited: a.js", "git pull: a.js b.js"]],
  ["a conflict, resolved", [clash, "commit -am Clash", SEEN, "merge feature", SEEN, mine], ["edited: a.js", "git commit: a.js", "git merge: a.js b.js", "edited: a.js"]],
  ["a rebase that stops", [clash, "commit -am Clash", SEEN, "rebase feature"], ["edited: a.js", "git commit: a.js", "git rebase: a.js b.js"]],
  ["a hard reset", [mine, SEEN, "reset --hard"], ["edited: a.js", expect.stringMatching(/^git reset: .*a\.js/)]],
])("tells git's work from a person's in %s", async (_, steps, expected) => {
  const { step, story, recorder } = await editor();
  for (const each of steps) await (each === SEEN ? recorder.flush().then(tick) : step(each));
  expect(await story()).toEqual(expected);
});

test("edits around a switch keep their own lines and branches, and a commit its hash", async () => {
  const { place, step, story, raw, memory } = await editor();
  for (const each of [{ "c.js": "two\n" }, "switch feature", { "a.js": lines("feature", "mine") }, "commit -am Mine"]) await step(each);
  await story();
  const on = "On branch `feature`";
  expect(raw().match(/^[-+]\w+|^branch: .*|^On branch.*/gm)).toEqual(["branch: main", "-one", "+two", on, "-end", "+mine", on, on]);
  expect(raw()).toContain(place.git("rev-parse", "HEAD").trim());
  expect(raw()).not.toContain(".env");
  expect((await memory.timeline({ file: "b.js" })).items.map(({ text }) => text)).toEqual(["git switch `from main to feature`"]);
});

test.each(["editor", "hook"])("an agent's switch is recorded once, as the agent's, when the %s is first", async (first) => {
  const { step, recorder, hook, raw } = await editor();
  await step("switch feature");
  if (first === "editor") await recorder.flush();
  await hook("git switch feature");
  await recorder.flush();
  expect([raw(), raw("codex").match(/^## \w+ \w+/gm)]).toEqual(["", ["## Git switch", "## Command passed"]]);
});

test("nothing that git did during a pause is recorded afterwards", async () => {
  const { memory, step, story } = await editor();
  await memory.setRecording("pause");
  for (const each of [mine, "commit -am Private", "switch feature"]) await step(each);
  await memory.setRecording("resume");
  expect(await story()).toEqual([]);
  await step("switch main");
  expect(await story()).toEqual(["git switch: a.js b.js"]);
});

test("our own writes are no one's edits, and a person's in the same files still are", async () => {
  const { place, memory, step, story, recorder } = await editor();
  for (const remove of [false, true]) {
    for (const host of HOSTS) {
      const { changes } = await planSetup(place.root, host, remove);
      await step(() => changes.forEach(({ path, after }) => (after === undefined ? place.remove(path) : place.write({ [path]: after }))));
      await recorder.flush();
    }
  }
  await step({ ".vscode/settings.json": '{ "memory.profile": "default" }' });
  await step({ "memory/MEMORY.md": "- Herons nest in March.\n" });
  await step(() => memory.backup(place.file("saved.backup")));
  expect(await story()).toEqual([]);
  await step({ ".vscode/settings.json": '{ "memory.profile": "default", "editor.tabSize": 2 }' });
  await step({ ".mcp.json": '{ "mcpServers": { "mine": { "command": "serve" } } }' });
  expect(await story()).toEqual(["edited: .vscode/settings.json", "created: .mcp.json"]);
});
