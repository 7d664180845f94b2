import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { packageVsix } from "../../scripts/build/vsix.mjs";

/** What a file's own header says that it runs on: ELF, Mach-O or PE. Nothing for any other file. */
function platformOf(content) {
  const bytes = Buffer.from(content);
  const magic = bytes.toString("hex", 0, 4);
  if (magic === "7f454c46") return `linux-${{ 0x3e: "x64", 0xb7: "arm64" }[bytes.readUInt16LE(18)]}`;
  if (magic === "cffaedfe") return `darwin-${{ 0x07: "x64", 0x0c: "arm64" }[bytes[4]]}`;
  if (magic === "cafebabe") return "darwin-universal";
  if (magic.startsWith("4d5a")) return `win32-${{ 0x8664: "x64", 0xaa64: "arm64" }[bytes.readUInt16LE(bytes.readUInt32LE(0x3c) + 4)]}`;
  return undefined;
}

test.each(["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "win32-x64", "win32-arm64"])("the VSIX for %s holds its own runtime and no other binary", async (target) => {
  const folder = mkdtempSync(join(tmpdir(), "memory-package-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const files = unzipSync(readFileSync(await packageVsix({ target, folder })));
  const binaries = Object.keys(files).sort().flatMap((name) => (platformOf(files[name]) ? [[name, platformOf(files[name])]] : []));
  expect(binaries).toEqual([
    [expect.stringMatching(/^extension\/dist\/onnxruntime\/(lib)?onnxruntime\./), target],
    ["extension/dist/onnxruntime/onnxruntime_binding.node", target],
  ]);
  expect(strFromU8(files["extension.vsixmanifest"])).toContain(`TargetPlatform="${target}"`);
});
