// npm runs this before it packs, which includes installing from a git URL. Nothing may be installed yet, so it uses Node alone.
import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join, sep } from "node:path";

const { npm_config_cache: cache = "", npm_package_name: name, npm_execpath: npmScript } = process.env;
const npm = (args, options) => spawnSync(process.execPath, [npmScript, ...args], options);
const here = realpathSync.native(".");

/** A link to a checkout is what `npm link` asks for. One to a folder in npm's cache is never wanted. */
function linkToTemporaryClone() {
  if (!existsSync(cache) || !here.startsWith(realpathSync.native(cache) + sep)) return undefined;
  const installed = join(npm(["root", "--global"], { encoding: "utf8" }).stdout.trim(), name);
  return existsSync(installed) && lstatSync(installed).isSymbolicLink() && realpathSync.native(installed) === here ? installed : undefined;
}

const link = linkToTemporaryClone();
if (link) {
  // Asked for a global install, npm also prepares its temporary clone globally, and so links it where the package is about to be unpacked.
  // The package would vanish with the clone. npm runs this script once more, for the build.
  unlinkSync(link);
  mkdirSync(link);
} else {
  process.exitCode = npm(["run", "-s", "build", "--", "--release"], { stdio: "inherit" }).status ?? 1;
}
