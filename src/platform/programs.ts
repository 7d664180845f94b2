/** `names` are parted by spaces. Each is spelled as `programName` gives it. */
export function programs(names: string, ...others: Iterable<string>[]): Set<string> {
  return new Set([...names.split(" "), ...others.flatMap((more) => [...more])]);
}

/** Programs whose first operand is a pattern to look for. */
export const GREPS = programs("grep egrep fgrep rg ag ack findstr");
/** Programs that print the files they are given. */
export const VIEWERS = programs(
  "cat bat tac nl head tail less more view glow sed awk cut sort uniq jq yq diff strings xxd od hexdump base64 column " +
    "type get-content gc select-string sls",
  GREPS,
);
/** Programs that print their arguments. */
export const ECHOERS = programs("echo printf print write-host write-output");
export const FETCHERS = programs("curl wget http https invoke-webrequest invoke-restmethod iwr irm");
export const REMOVERS = programs("rm del remove-item");
export const KILLERS = programs("kill pkill killall fuser taskkill stop-process");
/** To these, `run build` and `build` are one command. To Bun they are two. */
export const SCRIPT_RUNNERS = programs("npm pnpm yarn");
export const INTERPRETER = /^(?:node|deno|bun|tsx|python[\d.]*|py|ruby|perl|php)$/;
const SHELL = /^(?:(?:ba|z|da|k)?sh|fish|pwsh|powershell|cmd)$/;

const POSIX_NAMES = new Map([
  ...["set-location", "sl", "cd.."].map((alias) => [alias, "cd"] as const),
  ...["get-childitem", "gci"].map((alias) => [alias, "ls"] as const),
  ["get-location", "pwd"],
  ["clear-host", "clear"],
  ["push-location", "pushd"],
  ["pop-location", "popd"],
]);

/** In lower case, with no folder and no `.exe`. */
export function programName(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1);
  return name.toLowerCase().replace(/\.(?:exe|cmd|bat)$/, "");
}

/** `cd` for PowerShell's `set-location`, and so on. Any other name stays. */
export function posixName(program: string): string {
  return POSIX_NAMES.get(program) ?? program;
}

export function changesFolder(word: string): boolean {
  return /^(?:cd|pushd)$/.test(posixName(programName(word)));
}

/** The script, if these words hand one to a shell: `["bash", "-lc", "npm test"]` gives `npm test`. */
export function scriptIn([first = "", ...args]: string[]): string | undefined {
  const flag = SHELL.test(programName(first)) ? args.findIndex((arg) => /^(?:-[el]*c|-command|\/c)$/i.test(arg)) : -1;
  return flag < 0 ? undefined : args.slice(flag + 1).join(" ");
}
