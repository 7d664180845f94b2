// Runs before anything is installed, so it uses Node alone.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

function isInstalled([name, version]) {
  const manifest = `node_modules/${name}/package.json`;
  return existsSync(manifest) && readJson(manifest).version === version;
}

if (!Object.entries(readJson("package.json").devDependencies).every(isInstalled)) {
  console.log("Installing the packages in package-lock.json…");
  // No package here needs its install script, and onnxruntime-node's would download GPU libraries.
  // A global install from a git URL passes its `--global` down to here.
  const flags = ["--ignore-scripts", "--global=false", "--include=dev", "--no-save", "--no-audit", "--no-fund"];
  process.exitCode = spawnSync(process.execPath, [process.env.npm_execpath, "install", ...flags], { stdio: "inherit" }).status ?? 1;
}
