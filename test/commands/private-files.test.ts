import { expect, test } from "vitest";
import { exposureOf } from "../../src/engine/shell/private-files";
import { fail, pass, recording } from "../support/events";

function exposure(command: string) {
  const asked: string[][] = [];
  const ignoredAmong = (paths: string[]) => {
    asked.push(paths);
    return new Set(paths.filter((path) => /^priv|^tmp\/|\.log$/.test(path)));
  };
  return { ...exposureOf(command, ".", { isSecret: (path) => path.endsWith(".env"), ignoredAmong }), asked };
}

test.each(["cat priv.txt", "sed -n 1,5p priv.txt", "tail priv.txt", "cd tmp && cat a", "cd -- tmp; cat a", "Set-Location tmp; Get-Content a", "grep -n 5432 .env", 'grep "" priv.txt', "sort < priv.txt", "cat build.log", "echo a | tee priv.txt"])(
  "the output of %j is private",
  (command) => expect(exposure(command)).toMatchObject({ printsPrivate: true, asked: [expect.anything()] }),
);

test.each(["cat a.txt", "tail -n 5 build.log", "make > tmp/out; cat tmp/out", "grep priv.txt README.md", "echo a > b.txt"])("%j is kept whole", (command) =>
  expect(exposure(command)).toMatchObject({ printsPrivate: false, withoutWritten: undefined }),
);

test.each(["npm test | tail -n 5", "make | grep -A 3 error | sed s/a/b/", "echo hello", "make > build.log"])("git is asked about no file for %j", (command) =>
  expect(exposure(command).asked.flat()).toEqual([]),
);

test.each([
  ["echo 'my diary' > priv.txt && npm test", "echo … > priv.txt && npm test"],
  ["cat > .env <<EOF\nMODE=plain\nEOF", "cat MODE=… > .env"],
  ["printf hidden | tee -a priv.txt", "printf … | tee -a priv.txt"],
  ["echo a > .env && cd ~/app && rm dist/*.js $TMP", "echo … > .env && cd ~/app && rm dist/*.js $TMP"],
  ["sed -i s/old/new/ priv.txt", "sed … priv.txt"],
])("%j is recorded as %j", (command, expected) => expect(exposure(command).withoutWritten).toBe(expected));

test("an ignored file's text reaches no record through a command", async () => {
  const events = [fail("cat priv.txt && make", "error: hiddenOne"), pass("echo hiddenTwo > priv.txt"), fail("cat open.txt && make", "error: shown")];
  const { text } = await recording(events, { files: { ".gitignore": "priv.txt\n" } });
  expect(text("raw")).not.toContain("hidden");
  expect(text("raw")).toContain("error: shown");
});

test("a failure whose output is withheld is still a failure", async () => {
  const { text } = await recording([pass("cat .env.test; npm test 2>&1 | tail -20", { output: "MODE=hidden\nTests: 1 failed, 3 passed" })]);
  expect(text("raw")).toMatch(/^(?![^]*hidden)[^]*## Command failed/);
});

test("a password is masked in a line that is put together again", async () => {
  const { text } = await recording(["mysql -u root -p'hunter!two' shop", "7z x -p'open hunter' a.7z"].map((command) => pass(`echo A=1 > .env && ${command}`)));
  expect(text("raw")).toMatch(/^(?![^]*hunter)[^]*mysql[^]*7z/);
});
