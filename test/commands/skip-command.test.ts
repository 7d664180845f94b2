import { expect, test } from "vitest";
import { exposureOf } from "../../src/engine/shell/private-files";
import { hasPurpose } from "../../src/engine/shell/purpose";
import { reasonToSkip } from "../../src/engine/shell/skip-command";
import { SETTINGS } from "../../src/api/settings";

const IGNORE = SETTINGS["capture.ignoreCommands"].default;
const rows = <Result>(result: Result, commands: string[]): [string, Result][] => commands.map((command) => [command, result]);

test.each<[string, string | undefined]>([
  ...rows("private", [" npm test", " ls"]),
  ...rows("navigation", ["", " \n", "ls -la", "cd api && ls", "cd api; git status", "git log | head -5", "git -C api --no-pager diff", "# a remark"]),
  ...rows("navigation", ["Set-Location ..\\api", "Get-ChildItem | Select-Object Name", "DIR", "ls 2>/dev/null", "cd 'a && npm test'"]),
  ...rows("recall", ["memory search pool", "memory handover", "memory given", "npx -y workspace-memory context pool", "./node_modules/.bin/memory get a1", "memory --root x status"]),
  ...rows("recall", ["node tools/dist/cli.js timeline", "npm test 2>&1 | memory fix -", 'echo "$(memory search pool)"', "bash -c 'memory erase a1'"]),
  ...rows("recall", ["& 'C:\\Program Files\\nodejs\\memory.cmd' remember hello", "pnpm memory digest", "for q in a b; do memory search $q; done"]),
  ...rows("recall", ["cat memory/MEMORY.md", "grep -r pool memory", "Get-Content .\\memory\\MEMORY.md", "cd memory && cat MEMORY.md"]),
  ...rows("recall", ["tail /srv/shop/memory/raw/user/a.md", "cat /srv/shop/memory/digest/by_agent/*", "find memory -name '*.md' | xargs cat"]),
  ...rows(undefined, ["cd x && npm test", "lsof -i", "git statusx", "git commit -m 'memory search is quick'", "ls | xargs rm", "git diff > a.patch"]),
  ...rows(undefined, ["cat src/memory/pool.c", "grep memory src/a.ts", "node cli.js build", "pytest tests/memory", "export CI=1", "cd x\nmake"]),
  ...rows(undefined, ['cd "C:\\app\\" && npm test', "git commit -m 'Keep a log' memory/a.md"]),
  ...rows(undefined, ["cat > a.sh <<'END'\nmemory search x\nEND"]),
])("reasonToSkip(%j) is %s", (command, reason) => {
  expect(reasonToSkip(command, IGNORE)).toBe(reason);
});

test("the ignore list and the memory folder can be changed", () => {
  expect(reasonToSkip("docker ps -a", ["docker ps"])).toBe("navigation");
  expect(reasonToSkip("cat notes/a.md", [], "notes")).toBe("recall");
});

test.each([
  ...rows(true, ["env", "env | sort", "env A=1", "sudo printenv HOME", "set", "export", "export -p", "declare -x", "npm test; env"]),
  ...rows(true, ["Get-ChildItem env:", "gci Env:\\", "$env:API_KEY", "Write-Host $env:GH_TOKEN", "[Environment]::GetEnvironmentVariables()"]),
  ...rows(true, ["cat /proc/1/environ", "tr '\\0' '\\n' < /proc/self/environ", "docker inspect db", "docker compose config"]),
  ...rows(true, ["docker exec -it db env", "kubectl exec api -- sh -c 'printenv'", "ssh box 'cat .env'", "bash -lc env"]),
  ...rows(true, ["echo $SOME_TOKEN", 'printf %s "${DB_PASSWORD}"', "echo %API_KEY%", 'echo "$(cat .env)"', "gh auth token"]),
  ...rows(true, ["kubectl get secret db -o yaml", "kubectl -n a get -o json secrets", "aws configure get aws_secret_access_key"]),
  ...rows(true, ["cat .env", "cat .env*", "grep KEY api/.env", "type api\\.env", "git show HEAD:.env", "git cat-file -p HEAD:.env", "git submodule foreach git diff .env", "vault kv get a/b", "sops -d a.yaml"]),
  ...rows(true, ["node -p process.env", "node -e 'console.log(process.env.API_KEY)'", "python3 -c 'import os; print(os.environ)'"]),
  ...rows(false, ["env FOO=1 npm test", "set -e", "set -euo pipefail; make", "export A=1", "echo $HOME $PWD", "echo token", "npm test"]),
  ...rows(false, ["kubectl get secrets", "gh auth status", "cat README.md", "grep .env README.md", "cp .env.sample .env", "docker exec db ls"]),
  ...rows(false, ["node -p process.env.NODE_ENV", "python -m venv env", "docker run --env A=1 app", "declare -a list"]),
  ...rows(true, ["git range-diff a b -- .env", "git --namespace x show HEAD:.env", "git --config-env a=b show HEAD:.env", 'cd "C:\\app\\" && type .env']),
  ["echo $SESSION_SALT", true],
])("that %j prints a secret is %s", (command, expected) => {
  expect(exposureOf(command, ".", { isSecret: (path) => /(^|\/)\.env$/.test(path), ignoredAmong: () => new Set() }).printsPrivate).toBe(expected);
});

test.each(["git bisect run npm test", "git bisect log"])("%j is a run", (command) => expect(hasPurpose(command, "run")).toBe(true));
