import { escapeRegExp, shellWord } from "../../platform/strings";
import { hostNamed } from "../hosts/all";
import { EXTENSION_ID, HOST_NAMES } from "../../api/names";

const NOTICE = "Written by Workspace Memory, and rewritten when it updates. Agents start it through this file.";
const NO_RUNTIME = "memory: Workspace Memory was not found. Open the editor once, or run memory setup again.";

/** A file of this name and a host's, beside the launcher, says that the person has been told that the product is gone. */
export const TOLD_PREFIX = "told-";
/** The script beside the launcher that finds the product. */
export const STARTER = "start.cjs";

/** A session's first hook replies with this. */
function goneReply(host: string): string {
  const message = `Workspace Memory was not found, so this agent is not recorded. Open the editor once, or run memory setup ${host}. If you uninstalled it, remove its hooks.`;
  return JSON.stringify(hostNamed(host).goneReply?.(message) ?? { systemMessage: message });
}

/** An editor's server and a version manager keep Node in a folder named after a commit or a version. Gives the path around that name. */
function aroundVersion(runtime: string): [string, string] | undefined {
  const match = /^(.*?)(?:[\da-f]{40}|\d+\.\d+\.\d+)[^\\/]*([\\/].*)$/.exec(runtime);
  return match ? [match[1], match[2]] : undefined;
}

/** Only built-in commands, since a hook pays for every process. */
export function posixScript(runtimes: string[], starter: string): string {
  const successors = runtimes.flatMap((runtime) => aroundVersion(runtime)?.map(shellWord).join("*") ?? []);
  return `#!/bin/sh
# ${NOTICE}
export ELECTRON_RUN_AS_NODE=1
starter=${shellWord(starter)}
for node in ${runtimes.map(shellWord).join(" ")}; do
  [ -x "$node" ] && exec "$node" "$starter" "$@"
done
node=
for other in ${successors.join(" ")}; do
  if [ -x "$other" ] && [ -O "$other" ] && { [ -z "$node" ] || [ "$other" -nt "$node" ]; }; then node=$other; fi
done
command -v "\${node:=node}" >/dev/null && exec "$node" "$starter" "$@"
if [ "$1" = hook ]; then
  starts=
  while read -r line || [ -n "$line" ]; do
    case $line in *'"'[Ss]'essionStart"'*) starts=yes ;; esac
  done
  told=\${starter%/*}/${TOLD_PREFIX}$2
  if [ -n "$starts" ] && [ ! -e "$told" ]; then
    case $2 in
${HOST_NAMES.map((host) => `      ${host}) echo ${shellWord(goneReply(host))} ;;`).join("\n")}
    esac
    true 2>/dev/null >"$told"
  fi
  exit 0
fi
echo "${NO_RUNTIME}" >&2
exit 1
`;
}

/** cmd reads a script in the console's code page, so the user's folder, which may have an accent, is named by its variable. */
export function windowsScript(runtimes: string[], home: string): string {
  const spelled = (path: string): string => {
    const isInHome = path.toLowerCase().startsWith(`${home.toLowerCase()}\\`);
    return (isInHome ? "%USERPROFILE%" : "") + path.slice(isInHome ? home.length : 0).replaceAll("%", "%%");
  };
  const search = [
    ...runtimes.map((runtime) => `if not defined MEMORY_NODE if exist "${spelled(runtime)}" set "MEMORY_NODE=${spelled(runtime)}"`),
    ...runtimes.flatMap((runtime) => {
      const [head, tail] = aroundVersion(runtime)?.map(spelled) ?? [];
      return head ? `if not defined MEMORY_NODE for /d %%i in ("${head}*") do if exist "%%i${tail}" set "MEMORY_NODE=%%i${tail}"` : [];
    }),
    // A bare `node` would be looked for in the workspace first.
    'if not defined MEMORY_NODE for %%i in (node.exe) do set "MEMORY_NODE=%%~$PATH:i"',
  ];
  return [
    "@echo off",
    `rem ${NOTICE}`,
    "setlocal DisableDelayedExpansion",
    ...(/\P{ASCII}/u.test(search.join()) ? ['"%SystemRoot%\\System32\\chcp.com" 65001 >nul <nul'] : []),
    'set "ELECTRON_RUN_AS_NODE=1"',
    'set "MEMORY_NODE="',
    ...search,
    // On one line, since cmd reads on from the same offset even if the file was rewritten meanwhile.
    `if defined MEMORY_NODE "%MEMORY_NODE%" "%~dp0${STARTER}" %* && exit /b 0 || exit /b 1`,
    ...HOST_NAMES.map(
      (host) =>
        `if "%~1 %~2"=="hook ${host}" if not exist "%~dp0${TOLD_PREFIX}${host}" echo ${goneReply(host)}& type nul >"%~dp0${TOLD_PREFIX}${host}"`,
    ),
    'if "%~1"=="hook" exit /b 0',
    `echo ${NO_RUNTIME} 1>&2`,
    "exit /b 1",
    "",
  ].join("\r\n");
}

/** Finds the product and runs it in the same process. The editor deletes an extension's folder some time after an update. */
export function starterScript(runtimeDirs: string[]): string {
  return String.raw`// ${NOTICE}
const { existsSync, readdirSync, writeFileSync } = require("fs");
const { basename, dirname, join } = require("path");

const installed = ${JSON.stringify(runtimeDirs)};
const isHook = process.argv[2] === "hook";
const isWhole = (dist) => existsSync(join(dist, "hook.cjs")) && existsSync(join(dist, "cli.js"));

function otherVersions(dist) {
  const extensions = dirname(dirname(dist));
  const id = /^${escapeRegExp(EXTENSION_ID)}-\d/;
  if (!id.test(basename(dirname(dist))) || !existsSync(extensions)) return [];
  const names = readdirSync(extensions).filter((name) => id.test(name));
  return names.sort((a, b) => b.localeCompare(a, "en", { numeric: true })).map((name) => join(extensions, name, "dist"));
}

function tellOnceThatItIsGone() {
  const reply = ${JSON.stringify(Object.fromEntries(HOST_NAMES.map((host) => [host, goneReply(host)])))}[process.argv[3]];
  const told = join(__dirname, "${TOLD_PREFIX}" + process.argv[3]);
  let input = "";
  process.stdin.on("data", (chunk) => (input = input.length < 1e6 ? input + chunk : input));
  process.stdin.on("end", () => {
    if (!reply || !/"sessionStart"/i.test(input) || existsSync(told)) return;
    console.log(reply);
    try {
      writeFileSync(told, "");
    } catch (error) {}
  });
}

const dist = parseInt(process.versions.node) >= 20 && (installed.find(isWhole) || installed.flatMap(otherVersions).find(isWhole));
// Some agents start a server without the variables that say where the user's configuration is.
process.env.MEMORY_CONFIG_DIR = process.env.MEMORY_CONFIG_DIR || dirname(__dirname);
if (dist) {
  process.argv[1] = join(dist, isHook ? "hook.cjs" : "cli.js");
  try {
    if (isHook) require(process.argv[1]);
    else import(require("url").pathToFileURL(process.argv[1]).href);
  } catch (error) {
    tellOnceThatItIsGone();
  }
} else if (isHook) {
  tellOnceThatItIsGone();
} else {
  console.error("${NO_RUNTIME}");
  process.exitCode = 1;
}
`;
}
