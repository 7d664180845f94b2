import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { gitFoldersOf, settingsIn } from "./worktree";

const MOST_CONFIG_FILES = 30;

/** The ignore files that hold for a whole checkout and are not in it, strongest first. It starts no git, so it passes over `includeIf`. */
export function excludeFilesOf(root: string): string[] {
  if (!existsSync(join(root, ".git"))) return [];
  const [{ own, shared }, { env }] = [gitFoldersOf(root), process];
  const user = join(env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git");
  const configs = [
    ...(env.GIT_CONFIG_NOSYSTEM ? [] : [env.GIT_CONFIG_SYSTEM ?? "/etc/gitconfig"]),
    ...(env.GIT_CONFIG_GLOBAL === undefined ? [join(user, "config"), join(homedir(), ".gitconfig")] : [env.GIT_CONFIG_GLOBAL]),
    join(shared, "config"),
    join(own, "config.worktree"),
  ];
  let left = MOST_CONFIG_FILES;
  const namedIn = (config: string): string[] =>
    (left-- > 0 ? settingsIn(config) : []).flatMap(([key, path]) =>
      key === "include.path" ? namedIn(resolve(dirname(config), path)) : key === "core.excludesfile" ? path : [],
    );
  const named = configs.flatMap(namedIn).at(-1) ?? join(user, "ignore");
  return [join(shared, "info", "exclude"), ...(named ? [resolve(root, named)] : [])];
}
