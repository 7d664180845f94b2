import { truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { isTracked } from "../../src/engine/core/git-index";
import { workspace } from "../support/workspace";

// Git needs two bytes to say how much of this path the next one drops.
const LONG = `a/${"b".repeat(150)}.md`;
const TRACKED = [LONG, "memory.md", "notes/café.md", "sample/memory/raw/x.md", "z"];
const ASKED = [...TRACKED, "notes", "sample/memory", "memory", "note", "sample/memory/raw/x", "untracked.md"];

function repository(hash, version) {
  const place = workspace(Object.fromEntries([...TRACKED, "untracked.md"].map((path) => [path, "text"])));
  place.git("init", `--object-format=${hash}`);
  place.git("add", ...TRACKED);
  if (version > 2) place.git("update-index", "--skip-worktree", "memory.md");
  place.git("update-index", "--index-version", String(version));
  return place;
}

test.each(["sha1", "sha256"].flatMap((hash) => [2, 3, 4].map((version) => [hash, version])))("a %s index of version %i tells what git tracks", (hash, version) => {
  const place = repository(hash, version);
  const tracked = () => ASKED.filter((path) => isTracked(place.file(path)));
  expect(tracked()).toEqual([...TRACKED, "notes", "sample/memory"]);
  place.git("rm", "-r", "--cached", "notes", "z");
  expect(tracked()).toEqual([LONG, "memory.md", "sample/memory/raw/x.md", "sample/memory"]);
});

test("an index that is cut short tells what is left of it", () => {
  const place = repository("sha1", 4);
  truncateSync(place.file(".git/index"), 250);
  expect(ASKED.filter((path) => isTracked(place.file(path)))).toEqual([LONG]);
});
