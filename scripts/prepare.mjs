// npm runs this before it packs, which includes installing from a git URL. Nothing may be installed yet, so it uses Node alone.
import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const { _PACOTE_NO_PREPARE_: gitUrl, npm_config_global_prefix: prefix = "", npm_package_name: name, npm_execpath: npm } = process.env;
const installed = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);

if (gitUrl && existsSync(installed) && lstatSync(installed).isSymbolicLink() && realpathSync(installed) === realpathSync(".")) {
  // Asked for a global install, npm also prepares its temporary clone globally, and so links it where the package is about to be unpacked.
  // The package would vanish with the clone. npm runs this script once more, for the build.
  unlinkSync(installed);
  mkdirSync(installed);
} else {
  process.exitCode = spawnSync(process.execPath, [npm, "run", "-s", "build", "--", "--release"], { stdio: "inherit" }).status ?? 1;
}
