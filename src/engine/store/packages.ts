import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import type { Layout } from "./layout";

const MANIFESTS = ["package.json", "pyproject.toml", "setup.py", "go.mod", "Cargo.toml", "pom.xml", "build.gradle", "build.gradle.kts"];

/** The folder of the monorepo's package that holds a workspace path, or "" for the root. */
export function packageOf(layout: Layout, path: string): string {
  for (let folder = posix.normalize(path); !/^(\.$|\.\.(\/|$)|\/|[a-z]:)/i.test(folder); folder = posix.dirname(folder))
    if (MANIFESTS.some((name) => existsSync(join(layout.workspace, folder, name)))) return folder;
  return "";
}

/** The packages that a note on these paths keeps to. There are none if any path is outside them all. */
export function packagesOf(layout: Layout, paths: string[] = []): string[] | undefined {
  const packages = paths.map((path) => packageOf(layout, path));
  return packages.length > 0 && packages.every(Boolean) ? [...new Set(packages)] : undefined;
}
