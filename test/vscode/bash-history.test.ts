import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { BashHistory, MARKING_PS0 } from "../../src/vscode/capture/terminal/bash-history";
import { workspace } from "../support/workspace";

const hasPs0 = spawnSync("bash", ["-c", "((BASH_VERSINFO[0] >= 5))"]).status === 0;

/** Types the lines into a real bash, and returns those that are not private. The editor reports each without its space. */
function shared(lines, control) {
  const { root, file, read, list } = workspace({ history: "#1000000000\necho yesterday\n", "marks/.keep": "" });
  const env = { PATH: process.env.PATH, HOME: root, HISTFILE: file("history"), HISTTIMEFORMAT: "", HISTCONTROL: control, PS0: MARKING_PS0, MEMORY_MARKS: file("marks") };
  const startedAt = Date.now();
  spawnSync("bash", ["--norc", "-i"], { input: `${lines.join("\n")}\n`, env, detached: true });
  const marks = read(`marks/${list("marks").find((name) => name !== ".keep")}`).trimEnd().split("\n");
  expect(marks.join()).not.toMatch(/[a-z]/);
  const history = new BashHistory();
  return lines.filter((line, at) => !history.isPrivate(line.trim(), [marks[at]], startedAt));
}

describe.runIf(hasPs0).each(["", "ignoreboth", "ignorespace:erasedups"])("with HISTCONTROL=%j", (control) => {
  test.each([
    [[" echo secret", "echo one", "echo one", " export KEY=1", " export KEY=1", "echo two | cat", "echo two | cat", "echo one"]],
    [["echo yesterday", "echo yesterday", "  echo secret", "echo today"]],
  ])("only the commands of %j that have no leading space are shared", (lines) => {
    expect(shared(lines, control)).toEqual(lines.filter((line) => !line.startsWith(" ")));
  });
});
