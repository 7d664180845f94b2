import { chmodSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { commitsIn, filesOfCommits } from "../../src/workspace/commits";
import { changedBetween, checkedOutBetween, currentBranch, heldByGit, ignoredByGit, objectsNamed, reflogOf, stagedFiles, textOfBlob, trackedFiles } from "../../src/workspace/git";
import { repository, workspace } from "../support/workspace";

const edit = (path) => JSON.stringify({ type: "write_file", path, after: `marker in ${path}` });
const recorded = (place, paths, options = {}) => {
  place.json(["observe"], { input: paths.map(edit).join("\n"), ...options });
  const raw = place.list("memory/raw").map((path) => place.readIfFile(`memory/raw/${path}`)).join("");
  return paths.filter((path) => raw.includes(`marker in ${path}`));
};

test.each([
  ["an ordinary index", []],
  ["a split index", ["--split-index"]],
  ["an index of version 4", ["--index-version", "4"]],
])("git says what it tracks in %s", (_, flags) => {
  const place = repository({ "notes/café.md": "a", "notes/*.md": "a", "notes.md": "a" });
  place.git("update-index", ...flags);
  place.write({ "notes/new.md": "a" });
  expect(trackedFiles(place.file("notes"))).toEqual(["*.md", "café.md"]);
  expect([trackedFiles(place.file("notes/*.md")), trackedFiles(place.file("notes/new.md"))]).toEqual([[""], []]);
});

test("the branch is known before the first commit, and not on a detached head", () => {
  const place = workspace({ "a.txt": "a" });
  place.git("init", "-b", "fix/für");
  expect(currentBranch(place.root)).toBe("fix/für");
  place.git("commit", "--allow-empty", "-m", "Start");
  place.git("checkout", "--detach");
  expect(currentBranch(place.root)).toBeUndefined();
});

test("a file that git ignores by any route is not recorded", () => {
  const outside = workspace({ excludes: "by-config.txt\n", "git/ignore": "by-user.txt\n" });
  const place = repository({ ".gitignore": "private/\nvendor\n*.tmp\n!kept.tmp\n", "private/a.txt": "a", "src/.gitignore": "local.js\n", "real/a.txt": "a" });
  place.write({ ".git/info/exclude": "by-exclude.txt\n", "nested/.gitignore": "inner.txt\n", "vendor/lib/a.txt": "a" });
  for (const folder of ["nested", "vendor/lib"]) place.git("init", folder);
  symlinkSync("private", place.file("shortcut"));
  symlinkSync("private/a.txt", place.file("alias.txt"));
  symlinkSync("real", place.file("linked"));
  const kept = ["a.js", "kept.tmp", ":(odd).js", "nested/open.txt", "linked/a.txt"];
  const ignored = ["x.tmp", "src/local.js", "by-exclude.txt", "nested/inner.txt", "vendor/lib/a.txt", "shortcut/a.txt", "alias.txt"];
  expect(recorded(place, [...ignored, "by-user.txt", ...kept], { env: { XDG_CONFIG_HOME: outside.root } })).toEqual(kept);
  place.git("config", "core.excludesFile", outside.file("excludes"));
  expect(recorded(place, ["by-config.txt", "b.js"])).toEqual(["b.js"]);
});

test("a linked worktree obeys the clone's exclude file", () => {
  const [main, elsewhere] = [repository(), workspace()];
  main.write({ ".git/info/exclude": "mine.txt\n" });
  main.git("worktree", "add", elsewhere.file("linked"));
  expect(recorded(main, ["mine.txt", "a.js"], { cwd: elsewhere.file("linked") })).toEqual(["a.js"]);
});

test("with no git installed, recording and search work, and .gitignore still holds", () => {
  const place = repository({ ".gitignore": "*.tmp\n" });
  const env = { PATH: workspace().root };
  expect(recorded(place, ["a.tmp", "a.js"], { env })).toEqual(["a.js"]);
  place.json(["remember", "Herons nest in March."], { env });
  expect(place.json(["search", "herons"], { env }).hits).toHaveLength(1);
  expect(place.json(["status"], { env }).warnings).toEqual([{ path: ".git", message: expect.stringContaining("git could not be run") }]);
  place.json(["setup", "claude-code"], { env });
});

test("a repository cannot run a program through us", async () => {
  const [place, outside] = [repository({ ".gitattributes": "* filter=x diff=x\n", "memory/a.md": "A note.\n" }), workspace()];
  const [program, mark] = [outside.file("program"), outside.file("ran")];
  const script = `#!/bin/sh\necho "$0" >> '${mark}'\n`;
  outside.write({ program: script });
  place.write({ git: script, "new.md": "Not yet an object.\n" });
  for (const file of [program, place.file("git")]) chmodSync(file, 0o755);
  const [first, tree] = ["HEAD", "HEAD^{tree}"].map((name) => place.git("rev-parse", name).trim());
  const signed = `tree ${tree}\nparent ${first}\nauthor a <a@example.com> 1 +0000\ncommitter a <a@example.com> 1 +0000\ngpgsig -----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----\n\nSigned\n`;
  outside.write({ signed });
  place.git("reset", "--soft", place.git("hash-object", "-t", "commit", "-w", outside.file("signed")).trim());
  place.git("notes", "add", "-m", "A note");
  place.write({ "README.md": "Staged.\n" });
  place.git("add", "README.md");
  for (const [key, value] of Object.entries({ "log.showSignature": "true", "notes.displayRef": "*", "diff.x.cachetextconv": "true" })) place.git("config", key, value);
  mkdirSync(place.file(".git/hooks"), { recursive: true });
  for (const hook of ["post-index-change", "reference-transaction"]) symlinkSync(program, place.file(`.git/hooks/${hook}`));
  const keys = ["core.fsmonitor", "core.pager", "pager.ls-files", "core.askPass", "filter.x.clean", "filter.x.smudge", "diff.x.textconv", "diff.x.command", "diff.external", "gpg.program", "pager.log", "remote.origin.uploadpack"];
  const partialClone = { "core.repositoryformatversion": "1", "extensions.partialClone": "origin", "remote.origin.promisor": "true", "remote.origin.url": outside.root, "protocol.file.allow": "always" };
  for (const [key, value] of [...keys.map((key) => [key, program]), ...Object.entries(partialClone)]) place.git("config", key, value);

  expect([currentBranch(place.root), trackedFiles(place.file("memory")), [...ignoredByGit([place.file("a.js")]).values()]]).toEqual(["main", ["a.md"], [false]]);
  expect([...heldByGit(place.root, ["memory/a.md", "new.md"].map(place.file))]).not.toContain(place.file("new.md"));
  expect(reflogOf(place.root, "HEAD", 5).map(({ subject }) => subject)).toEqual([expect.stringMatching(/^reset/), "commit (initial): Start"]);
  expect([changedBetween(place.root, undefined, first), stagedFiles(place.root)]).toEqual([[".gitattributes", "README.md", "memory/a.md"], ["README.md"]]);
  expect(checkedOutBetween(place.root, 1, Infinity)).toEqual([".gitattributes", "README.md", "memory/a.md"]);
  const [blob, missing] = objectsNamed(place.root, ["HEAD:README.md", "1".repeat(40)]);
  expect([textOfBlob(place.root, blob!.hash), missing]).toEqual(["A project.\n", undefined]);
  const commits = await commitsIn(place.root, 5);
  expect([...(await filesOfCommits(place.root, commits)).values()].map(({ length }) => length)).toEqual([0, 3]);
  const env = { PATH: `.:${process.env.PATH}` };
  expect(recorded(place, ["a.js"], { env })).toEqual(["a.js"]);
  for (const args of [["status"], ["setup", "cursor"], ["restore"]]) place.json(args, { env });
  expect(existsSync(mark)).toBe(false);
  place.git("ls-files");
  expect(existsSync(mark)).toBe(true);
});

test("nothing that we write unasked stops a pull, a switch or a stash pop", () => {
  const [origin, folder] = [repository(), workspace()];
  folder.git("clone", origin.root, ".");
  origin.write({ "memory/.meta/format.json": '{"version":1}\n', "memory/MEMORY.md": "- Herons nest in March.\n" });
  origin.git("add", ".");
  origin.git("commit", "-m", "Add a memory");
  for (const args of [["init"], ["setup", "claude-code"], ["search", "a"]]) folder.json(args);
  folder.git("pull");
  folder.git("switch", "--detach", "HEAD~");
  folder.json(["init"]);
  folder.git("switch", "main");
  folder.git("switch", "--detach", "HEAD~");
  folder.json(["remember", "Egrets nest in April."]);
  folder.git("stash", "-u");
  folder.json(["remember", "Storks nest in May."]);
  expect(folder.json(["status"]).warnings).toEqual([]);
  folder.git("stash", "pop");
  expect(folder.json(["search", "nest"]).hits).toHaveLength(2);
});

test.each([
  ["", ""],
  ["- Mine.\n", "?? memory/MEMORY.md\n"],
])("what release 0.1.0 left untracked gets out of git's way, unless it holds %j", (added, status) => {
  const place = repository();
  const notes = `<!-- Write what you and your agents should always know about this project, one fact to a bullet. -->\n${added}`;
  place.write({ "memory/.meta/format.json": '{"version":1}\n', "memory/.meta/local/.gitignore": "*\n", "memory/MEMORY.md": notes });
  place.json(["status"]);
  expect(place.git("status", "--porcelain", "-uall")).toBe(status);
});

test.each(["claude-code", "copilot", "cursor", "codex"])("connecting %s shows all that it creates, and disconnecting leaves git status as it was", (host) => {
  const [place, user] = [repository(), workspace()];
  const options = { env: { MEMORY_CONFIG_DIR: user.file("config") } };
  const before = place.list();
  const { files, alsoCreates } = place.json(["setup", host, "--dry-run"], options);
  expect([place.list(), user.list()]).toEqual([before, []]);
  place.json(["setup", host], options);
  place.json(["observe"], { input: edit("a.js"), ...options });
  const shown = [...files, ...alsoCreates].map(({ path }) => path);
  const made = [...place.list().filter((path) => !before.includes(path)), ...user.list().map(user.file)];
  expect(made.filter((path) => !shown.some((each) => path.startsWith(each) || each.startsWith(path)))).toEqual([]);
  place.json(["setup", host, "--remove"], options);
  expect(place.git("status", "--porcelain", "-uall")).toBe("");
});
