const MOVE = /^cd (?:\/d (?="?[a-z]:))?(["']?)([^"'&;|\n]{1,500}?)\1 *&& */i;

/** Agents start with `cd /the/workspace &&`, which is a folder and no part of the command. Nothing unless the folder is absolute. */
export function leadingMove(line: string): { folder: string; command: string } | undefined {
  const [move, quote, written] = MOVE.exec(line) ?? [];
  if (move === undefined || /[$`]/.test(written) || !/^(\/|[a-z]:|\\\\)/i.test(written)) return undefined;
  // A backslash escapes in `/My\ Project`, and separates in `C:\work`.
  const folder = !quote && written.startsWith("/") ? written.replace(/\\(.)/g, "$1") : written;
  return { folder, command: line.slice(move.length) };
}

/** The same for any folder, where only the command matters. */
export function withoutMove(line: string): string {
  return line.replace(MOVE, "");
}
