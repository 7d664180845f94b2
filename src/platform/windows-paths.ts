/** A drive as Git Bash, Cygwin, WSL and a file URL spell it: `/c/`, `/cygdrive/c/`, `/mnt/c/` and `/c:/`. */
const DRIVE = /^(?:\/cygdrive|\/mnt)?\/([a-z]):?(?:\/|$)/i;

/** For a path that is known to be on Windows. */
export function withDriveLetter(path: string): string {
  return path.replace(DRIVE, (_, letter: string) => `${letter.toUpperCase()}:/`);
}

/** A path from an agent or a shell, as this system can open it. */
export function nativePath(path: string): string {
  return process.platform === "win32" ? withDriveLetter(path) : path;
}

/** The path of a URL, on any system: a drive there is `/c:/`. */
export function fromUrlPath(path: string): string {
  return path.replace(/^\/(?=[a-z]:)/i, "");
}

/** Under any name that macOS or Windows would take for it. */
export function isGitFolder(name: string): boolean {
  return /^(\.git|git~1)[. ]*$/i.test(name);
}
