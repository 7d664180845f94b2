import fc from "fast-check";
import { expect, test } from "vitest";
import { plainOutput } from "../../src/platform/terminal-output";

test.each([
  ["plain text", "a\tb\n连接池", "a\tb\n连接池"],
  ["colours inside a word", "to\x1b[1;31mk\x1b[0men", "token"],
  ["shell integration", "\x1b]633;E;npm test --run;1\x07\x1b]633;C\x07ok\x1b]633;D;0\x07", "ok"],
  ["a hyperlink", "\x1b]8;;file:///a b.ts\x1b\\a.ts\x1b]8;;\x1b\\:3", "a.ts:3"],
  ["CRLF", "a\r\nb\r\r\n", "a\nb\n"],
  ["a progress bar", "10%\r50%\r100%\ndone", "100%\ndone"],
  ["a shorter rewrite", "abcdef\rXY", "XYcdef"],
  ["an erased line", "working\r\x1b[Kok", "ok"],
  ["a spinner", "wait |\b/\b-\b\x1b[Kdone", "wait done"],
  ["redrawn lines", "a 1\nb 1\n\x1b[2A\x1b[2Ka 2\n\x1b[2Kb 2\n", "a 2\nb 2\n"],
  ["a cleared screen", "first\n\x1b[2J\x1b[3J\x1b[Hsecond", "first\nsecond"],
  ["spaces sent as movement", "a\x1b[2Cb", "a  b"],
  ["other controls", "a\x00\x07\x7f\x1b(Bb", "ab"],
  ["a sequence cut short", "a\x1b[3", "a"],
  ["a title that never ends", "\x1b]0;title\nerror", "\nerror"],
  ["a very long line", `${"x".repeat(5000)}\x1b[0my\r\nz`, `${"x".repeat(5000)}y\nz`],
])("%s", (_name, raw, shown) => {
  expect(plainOutput(raw)).toBe(shown);
});

test("no control character survives", () => {
  const piece = fc.constantFrom("\x1b", "[", "]", "\r", "\n", "\b", "\x07", "\x9b", "2", ";", "A", "B", "K", "J", "H", "x".repeat(1500));
  const isControl = (character: string): boolean => character !== "\n" && /\p{Cc}/u.test(character);
  fc.assert(fc.property(fc.array(piece, { maxLength: 40, size: "max" }), (pieces) => ![...plainOutput(pieces.join(""))].some(isControl)));
});
