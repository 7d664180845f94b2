import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { createRedactor } from "../../src/engine/redaction/redactor";
import { HEX, jwt, keyLines, keyMarker, random, vendorTokens } from "./made-up";

/** Text in «guillemets» must become one mask and all else must stay, so a case with none is a must-survive case. */
function check(marked: string, { kind = "[a-z-]+", allow = [] as string[], deny = [] as string[], keepContacts = false } = {}): void {
  const redact = createRedactor({ allow, deny });
  const masked = redact(marked.replace(/[«»]/g, ""), { keepContacts });
  expect(masked.replace(new RegExp(`\\[redacted:${kind}\\]`, "g"), "«»")).toBe(marked.replace(/«[^»]*»/g, "«»"));
  expect(redact(masked, { keepContacts })).toBe(masked);
}

const word = random(7, 1, "abcdefghijklmnop");
const weak = `${word}42`;
const strong = random(32);
const hex = random(40, 0, HEX);
const uuid = [8, 4, 4, 4, 12].map((length) => random(length, 0, HEX)).join("-");
const { github } = vendorTokens();
const key = keyLines();
const each = (lines: string[]): string[] => lines.map((line) => `«${line}»`);

const MUST_MASK: Record<string, string[]> = {
  token: [
    ...Object.values(vendorTokens()).map((token) => `Use «${token}».`),
    `{"out":"first\\n«${vendorTokens().deepseek}»\\nlast"}`,
    `密钥是«${github}»，不要提交`,
    `«${github.slice(0, 9)}\x1b[1;31m${github.slice(9, 15)}\x1b[m\x1b[K${github.slice(15)}» found`,
    `«${github.slice(0, 9)}\\u001b[31m${github.slice(9)}»`,
    `GITHUB_TOKEN=«${github}»`,
    `git clone https://«${hex}»@example.com/a/b.git`,
    `https://hooks.slack.com/services/«T${random(8)}/B${random(8)}/${random(24)}»`,
  ],
  jwt: [`got «${jwt()}».`, `«${jwt().slice(0, 40)}»...`],
  "private-key": [
    each(key).join("\n"),
    `before\r\n${each(key).join("\r\n")}\r\nafter`,
    ...["PRIVATE KEY", "OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"].map((label) => each(keyLines(label)).join("\n")),
    `${each([key[0], "Proc-Type: 4,ENCRYPTED", `DEK-Info: AES-128-CBC,${hex.toUpperCase()}`]).join("\n")}\n\n${each(key.slice(1)).join("\n")}`,
    `${each(key.slice(0, 3)).join("\n")}\n\nThe deploy failed at commit ${hex}.`,
    `${each([key[0], key[1], key[2].slice(0, 20)]).join("\n")}...`,
    `$ tail id_rsa\n${each(key.slice(2)).join("\n")}\n$ ls`,
    `{"pem":"«${key.join("\\n")}»\\n","id":1}`,
    `{"pem":"«${key.slice(0, 3).join("\\n")}»","id":1}`,
    `> ${each(key).join("\n> ")}`,
    `«${key.join(" ")}» on one line`,
    `client-key-data: «${Buffer.from(key.join("\n")).toString("base64")}»`,
  ],
  authorization: [
    `Authorization: Bearer «${strong}»`,
    `curl -H 'authorization: Basic «${Buffer.from(`me:${word}`).toString("base64")}»' localhost`,
    `{"Authorization": "token «${hex}»", "Accept": "*/*"}`,
    `{\\"Proxy-Authorization\\":\\"«${strong}»\\"}`,
    `Authorization: Digest «username="me", response="${hex}"»`,
    `it sent Bearer «${strong}» twice`,
  ],
  cookie: [
    `Cookie: sid=«${strong}»; theme=«dark»`,
    `Set-Cookie: sid=«${weak}»; Path=/; HttpOnly`,
    `curl -b 'sid=«${weak}»' localhost`,
    `curl --cookie "a=«${weak}»; b=«${word}»" localhost`,
    `{"cookie":"sid=«${weak}»"}`,
  ],
  password: [
    `postgres://app:«${word}»@db.example.com:5432/app`,
    `redis://:«${word}@${word}»@localhost`,
    `amqp://app:«${word}/${word}»@localhost`,
    `app:«${word}»@tcp(localhost:3306)/app`,
    `mysql -u root -p«${word}» app`,
    `mysql -u root '-p«${word}!two»' app`,
    `7z x "-p«${word} ${word}»" a.7z`,
    `mysqldump -p'«${word} ${word}»' app`,
    `curl -s \\\n  -u me:«${word}» localhost`,
    `curl --user "me:«${word}»" localhost`,
    `sshpass -p «${word}» ssh -p 22 host`,
    `docker login -u me -p «${word}» localhost:5000`,
    `redis-cli -h cache -a «${word}» ping`,
    `openssl rsa -passin pass:«${word}»`,
    `htpasswd -bc users me «${word}»`,
    `echo «${word}» | docker login -u me --password-stdin localhost:5000`,
    `echo -n "«${word} ${word}»" | helm registry login localhost \\\n  --username me \\\n  --password-stdin`,
    `printf '%s\\n' '«${word}|;&»'|podman login --password-stdin`,
    `{"command":"ls\\necho \\"«${word}»\\" | sudo -S make install"}`,
    `echo «${word}» | sudo -k -u app -S ls && echo done | tee log`,
    `echo «${word}» | gh auth login --with-token`,
    `echo «${word}» | gpg --batch --passphrase-fd 0 -d file`,
    `printf «${word}» | docker secret create db -`,
    `echo '«me:${word}»' | sudo chpasswd`,
    `sudo -S apt update <<< "«${word}»"`,
    `docker login --password-stdin -u me <<<«${word}»`,
    `docker login --password-stdin -u me <<EOF\n«${word}»\nEOF\ndone`,
    `sudo chpasswd <<-'END' && echo ok\r\n\t«me:${word}»\r\n\t«you:${word}»\r\n\tEND\r\ndone`,
    `cat << "EOF" | gh auth login --with-token\n«${word}»\nEOF`,
    `sudo -S sh <<EOF\n«${word} ${word}»\napt install jq\nEOF`,
    `$ kinit me <<EOF\n> «${word}»\n> EOF\ndone`,
    `% kinit me <<EOF\nheredoc> «${word}»\nheredoc> EOF`,
    `{"command":"sudo -S ls <<'EOF'\\n«${word}»\\nEOF","exit":0}\ndone`,
    `~~~\nsudo -S ls <<EOF\n«${word}»\n~~~\ndone`.replaceAll("~", "`"),
    `gh secret set DEPLOY --body «${word}»`,
    `gh secret set DEPLOY_KEY --repo a/b -b"«${word}»"`,
    `gh secret set API_TOKEN --body="«${word} ${word}»" --env prod`,
    `az keyvault secret set --vault-name v --name db --value «${word}»`,
    `aws secretsmanager create-secret --name db --secret-string «${word}»`,
    `aws ssm put-parameter --name /db --value «${word}» --type SecureString`,
    `dotnet user-secrets set "Db:Main" "«${word}»"`,
    `pulumi config set db «${word}» --secret`,
    `kubectl create secret generic db --from-literal=a=«${word}» --from-literal=b='«${word}»'`,
    `ConvertTo-SecureString "«${word}»" -AsPlainText -Force`,
    `connect(process.env.DB_PASSWORD ?? '«${word}»')`,
    `url: \${spring.datasource.password:«${word}»}`,
    `tool --password «${word}» --verbose`,
    `export DB_PASSWORD=«${word}»`,
    `PGPASSWORD=«${word}» psql`,
    `SMTP_PASS='«${word} ${word}»'`,
    `DB_PASSWORD=«${word}&${word};9»`,
    `DB_PASSWORD=«${random(300)}»`,
    `DB_PASSWORD=«${word},(<${word}»\nPORT=1`,
    `  password: «<${[...random(8)].join("%")}(a»`,
    `{"password": "«${word}\\"${word}»", "user": "me"}`,
    `{"body":"{\\"password\\":\\"«${word}»\\"}"}`,
    `db:\n  password: «${word}»\n  port: 5432`,
    `db:\n  password: |\n    «${word}»\n    «${word}»\n  port: 5432`,
    `- name: DB_PASSWORD\n  value: «${word}»`,
    `Server=db;Password=«${word}»;User Id=me`,
    `<password>«${word}»</password>`,
    `const password: string = "«${word}»";`,
    `password: Optional[str] = "«${word}»"`,
    `const PASSWORD: &'static str = "«${word}»";`,
    `var password string = "«${word}»"`,
    `char password[] = "«${word}»";`,
    `config[:password] = '«${word}»'`,
    `source.setPassword("«${weak}»");`,
    `const password =\n  "«${word}»";`,
    `password = (\r\n    "«${word}»"\r\n)`,
    `let password = String::from("«${word}»");`,
    `const password = process.env.PW ?? "«${word}»";`,
    `password = os.getenv("PW") or "«${word}»"`,
    `@@ -1 +1 @@\n-password = "«${weak}»"\n+password = "«${weak}3»"`,
    `@@ -1 +1 @@\n db:\n-  password: «${word}»\n+  password: «${word}s»`,
    `@@ -1 +1 @@\n - name: DB_PASSWORD\n-  value: «${word}»\n+  value: «${word}s»`,
    `@@ -1 +1 @@\n password: |\n-  «${word}»\n+  «${word}s»\n   «${word}»\n port: 5432`,
    `+DB_PASSWORD=«${word},(<${word}»\n+PORT=1`,
    `**Password:** «${weak}»`,
    `The admin password is «${weak}».`,
    `machine example.com login me password «${weak}»`,
    `数据库密码：«${weak}»，请保密`,
    `CREATE USER me IDENTIFIED BY '«${word}»';`,
    `ALTER ROLE me WITH PASSWORD '«${word}»';`,
  ],
  secret: [
    `tool --token «${word}»`,
    `tool --api-key=«${word}»`,
    `{"api_key": "«${word}»"}`,
    `clientSecret: '«${uuid}»',`,
    `aws_secret_access_key = «${random(20)}/${random(19)}»`,
    `aws configure set aws_secret_access_key «${random(40)}»`,
    `X-Api-Key: «${hex}»`,
    `MAPS_KEY=«${hex}»`,
    `API_TOKEN_STAGING_EU=«${strong}»`,
    `//localhost/:_authToken=«${uuid}»`,
    `[link](https://example.com/?access_token=«${weak}»&page=2)`,
    `https://example.com/blob?sv=1&sig=«${strong}%3D»`,
    `[![badge](https://example.com/b.svg?token=«${weak}»)](https://example.com)`,
    `https://example.com/maps?key=«${strong}»`,
    `AccountName=me;AccountKey=«${random(86)}==»;EndpointSuffix=example.com`,
    `token: «${hex}»`,
    `jwt.sign(user, process.env.JWT_SECRET || "«${word}»");`,
    `jwt.sign(user, process.env["JWT_SECRET"] ??\n    '«${word}»');`,
    `{"diff":"sign(process.env.JWT_SECRET || \\"«${word}»\\")"}`,
    `sign(os.getenv("JWT_SECRET", "«${word}»"))`,
    `sign(os.environ.get('JWT_SECRET') or '«${word}»')`,
    `SECRET_KEY = config("SECRET_KEY", default="«${word}»")`,
    `sign(ENV["JWT_SECRET"] || "«${word}»", ENV.fetch("JWT_SECRET") { "«${word}»" })`,
    `sign(getenv('JWT_SECRET') ?: '«${word}»', env('APP_KEY', '«${word}»'));`,
    `env::var("JWT_SECRET").unwrap_or_else(|_| "«${word}»".to_string())`,
    `System.getenv().getOrDefault("JWT_SECRET", "«${word}»")`,
    `Environment.GetEnvironmentVariable("JWT_SECRET") ?? "«${word}»"`,
    `JWT_SECRET=\${JWT_SECRET:-«${word}»} run "\${API_KEY:=«${word}»}"`,
    `SESSION_SALT=«${word}»`,
    `PASSWORD_PEPPER: «${word}»`,
    `hashSalt = "«${word}»"`,
    `salt: "«${weak}»"`,
    `define('NONCE_SALT', '«${word} |;${weak}»');`,
  ],
  email: ["Author: dev <«dev.one+git@mail.example.com»>", "Write to «dev@example.org».", "邮箱«dev@example.cn»。", '"a\\n«dev@example.com»"'],
  phone: ["«+1 415 555 0100»", "«+442079460958»", "call «(415) 555-0100».", "(«415-555-0100»)", "手机号：«13800138000»", "Tel: «020 7946 0958»", "«415-555-0100» «415-555-0101»"],
};

const MUST_SURVIVE: Record<string, string[]> = {
  identifiers: [
    `commit ${hex}, sha256:${random(64, 0, HEX)}, session_id: ${uuid}`,
    `"integrity": "sha512-${random(86)}=="`,
    `cache key: build-linux-${hex}`,
    `{"key": "${uuid}", "public_key": "${strong}", "nextPageToken": "${strong}"}`,
    "sk-learn-pipeline-notes-and-ideas, task-runner-configuration-2026",
    `${keyMarker("BEGIN", "CERTIFICATE")}\n${random(64)}\n${keyMarker("END", "CERTIFICATE")}`,
  ],
  "strings near a keyword": [
    `Fixed the token refresh in ${hex}, and the login page in commit ${hex}.`,
    `${hex} Rotate the API key\n${hex.slice(0, 7)} fix: password reset`,
    `auth failed, request id: req_${random(24)}, trace_id=${random(32, 0, HEX)}`,
    "The password form calls validatePasswordStrengthV2 in src/auth/password2.ts:120 with argon2id and float64.",
    "token: useOAuth2AccessTokenRefresher, key: feature-flag-2026-rollout, secret in 20260211_093000_add_api_keys.sql",
    "The login broke in next-auth@5.0.0-beta.25 and v2.31.0-rc1, see ENG-4821.",
    `https://docs.example.com/document/d/${random(44)}/edit has the password policy`,
    `ssh-ed25519 AAAA${random(64)} deploy key, fingerprint SHA256:${random(43)}`,
    `example.com/keys v1.2.0 h1:${random(43)}=`,
    `GIT_SHA=${hex}\nPROJECT_ID=${uuid}\nPORT=3000\nNODE_ENV=production in .env`,
    "| Field | Password |\n|---|---|\n| a | required |\n\n| Key | Action |\n|---|---|\n| Enter | Submit |",
    "kind: ConfigMap\ndata:\n  mode: careful\n---\nkind: Secret\nmetadata:\n  name: mail",
  ],
  numbers: [
    "v1.22.333 10.0.19045.3803 192.168.100.200",
    "2026-02-11T09:30:00+08:00, 2026-02-11 09:30:00 +0800, 20260211_093000, 1770802200000",
    "actions/runs/15843210987, +1234 -567, 4 294 967 296, +3.14159265358",
    "max_tokens: 4096, token_count=120000, CHARS_PER_TOKEN=3.5, TOKEN_TTL=3600",
  ],
  addresses: [
    "git@example.com:team/repo.git, ssh://git@example.com:22/repo",
    "user@1.2.3, @scope/name@2.0.0-beta.1, actions/checkout@v4, name@latest",
    "scp a deploy@example.com:/srv, ssh -p 22 deploy@example.com",
    "icon@2x.png, getty@tty1.service, run_all@main.rs, http://localhost:3000/@me",
  ],
  references: [
    "TOKEN=$TOKEN API_KEY=${API_KEY} PASSWORD=$(cat file) SECRET=%SECRET%",
    "token: ${{ secrets.DEPLOY }}\npassword: {{ vault_password }}",
    "--token <your-key> API_KEY=your-api-key PASSWORD=******** PASSWORD= next",
    `ghp_${"x".repeat(36)}`,
    'curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASS" postgres://user:password@localhost',
    "PASSWORD_FILE=/run/secrets/db PWD=/home/me/app PRIVATE_KEY=~/.ssh/id_rsa",
  ],
  code: [
    "apiKey: process.env.API_KEY,\npassword = os.environ['X']",
    "password: string\nsecret: Option<String>,\napi_key: str",
    "login(password=password, api_key=self.key, secret=load_secret())",
    'const token = await getToken(); if (password === "") fetch(url, { credentials: "include" });',
    'password = getpass("Password: ")\nsecret = getSecret("prod/db1")\nconst password = process.env.PW ?? "";',
    'password:\n  "minLength": 8',
    "@@ -1 +1 @@\n-  password: string\n+  password: Secret<string>;\n+  login(user, password)",
    '{"token": "identifier", "key": "Enter", "password": "Enter your password"}',
    "permissions:\n  id-token: write",
  ],
  commands: ["mysql -u root -p app", "docker run -p 8080:80 -u 1000:1000 app", "mkdir -p a; ssh -p 2222 host", "docker login --password-stdin", "tool --token --verbose"],
  pipes: [
    'echo "$TOKEN" | docker login --password-stdin; echo "me:$PW" | chpasswd; sudo -S ls <<< "$PW"',
    "cat token.txt | docker login --password-stdin, echo $(pass show db) | sudo -S ls",
    "echo 3 | sudo tee /proc/sys/vm/drop_caches; echo hello | sudo sort -S 1G; echo hello | sudo -s",
    "docker login --password-stdin <<EOF\n$TOKEN\nEOF\nchpasswd <<EOF\nme:${PW}\n\nEOF\ndone",
    "cat > list <<EOF\nhello\nEOF\nsudo tee list <<EOF\nhello\nEOF",
    "Use `sudo -S ls <<EOF` here.\nhello",
    "echo hello | cat; docker login --password-stdin; grep a <<< hello",
    'gh secret set NAME --body "$VALUE"; gh secret set NAME < file; gh pr create --body hello; gh variable set A --body hello',
    "kubectl create configmap app --from-literal=mode=fast; aws ssm put-parameter --name a --value hello --type String",
  ],
  fallbacks: [
    'process.env.JWT_SECRET || ""; process.env.PORT || "3000"; process.env.TOKEN_URL ?? "localhost"',
    'log(user.password || "(not set)", env.API_KEY ?? "not configured", event.key || "Enter", node.token ?? "identifier")',
    'const required = ["JWT_SECRET", "DATABASE_URL"]; os.getenv("API_KEY", "your-api-key")',
    "${JWT_SECRET:?is required} ${API_KEY:-} ${API_KEY:+set} ${API_KEY:0:4} ${API_KEY:-$OTHER}",
    'Type the password or "skip".',
  ],
  salts: ["SALT_ROUNDS=12 BCRYPT_SALT=10 ROCK=basalt, salt: 2 teaspoons, pepper: black", 'salt = bcrypt.gensalt(); {"salt": "coarse"}; salt minion1 test.ping'],
  prose: [
    "The password is stored in the vault, and the token is refreshed hourly.",
    "Password: required. Token: expires after 3600 seconds. Tests pass: 120/120.",
    "Pass the --token flag to log in, or the --password option.",
    "Send a Bearer token in the Authorization header. Authorization: checked by the gateway.",
    "Cookies: we set none. The password is SHA-256 hashed.",
    `A key starts with \`${keyMarker("BEGIN")}\` and ends with \`${keyMarker("END")}\`.`,
    "密码：至少八位。令牌是短期的，token 预算为 4096，密钥保存在环境变量里。",
  ],
};

describe.each(Object.entries(MUST_MASK))("masks as %s", (kind, cases) => {
  test.each(cases)("%j", (marked) => check(marked, { kind }));
});

describe.each(Object.entries(MUST_SURVIVE))("keeps %s", (_group, cases) => {
  test.each(cases)("%j", (text) => check(text));
});

test("keepContacts keeps contact details and nothing else", () => {
  check(`dev@example.com, +1 415 555 0100, «${github}»`, { keepContacts: true });
});

describe("lists", () => {
  test.each<[string, { allow?: string[]; deny?: string[] }]>([
    ["ship «Project Heron» by May", { deny: ["Project Heron"] }],
    ["«corp-a1» «db.corp.lan»:5432 corp", { deny: ["corp-*", "*.corp.lan"] }],
    ["«ab-1-yz-yz»! ab yz", { deny: ["ab*yz"] }],
    ["«(a+)+$» aaa", { deny: ["(a+)+$"] }],
    ["«abcd» «bc»", { deny: ["abc", "bc", "cd"] }],
    ["«Project Heron» «Project\u00a0Heron» «Project \u200b\tHeron»", { deny: ["Project\u00a0Heron"] }],
    ["«Pro\u00adject\u3000Heron», «Project»\n«Heron»", { deny: ["\ufeffProject Heron\u200e"] }],
    ["«caf\u00e9\u2011one» «ｃａｆe\u0301-two» cafe-three", { deny: ["cafe\u0301-*"] }],
    ["«heron\\_db» as Markdown has it", { deny: ["heron_db"] }],
    ["nothing here", { deny: ["", "*", " ", "e"], allow: [""] }],
    [`«${github}» «PASSWORD»=«${word}»`, { deny: ["ghp_", "PASSWORD", "redacted", "]*"] }],
    ["dev@example.com «dev@example.org»", { allow: ["*@example.com"] }],
    [`PASSWORD=${word} SECRET=«${word}9»`, { allow: [word] }],
    [`«${github}»`, { allow: ["*"] }],
    ["corp-docs «corp-vpn»", { allow: ["corp-docs"], deny: ["corp-*"] }],
    ["«own-a»", { deny: ["own-*", ...Array.from({ length: 50_000 }, (_, index) => `a${index}*b`)] }],
  ])("%j", (marked, lists) => check(marked, lists));
});

describe("front matter stays valid YAML", () => {
  const email = "[redacted:email]";
  test.each<[string, unknown]>([
    ["title: dev@example.com's notes # draft", { title: `${email}'s notes` }],
    ["title: Notes of dev@example.com", { title: `Notes of ${email}` }],
    ['by: "dev@example.com"', { by: email }],
    [`password: ${word}\r\nid: 1`, { password: "[redacted:password]", id: 1 }],
    ["to: [dev@example.com, Ops ops@example.com, x]", { to: [email, `Ops ${email}`, "x"] }],
    ["to: { a: dev@example.com }", { to: { a: email } }],
    ["to:\n  - dev@example.com first", { to: [`${email} first`] }],
    ["body: |\n  to: dev@example.com", { body: `to: ${email}\n` }],
  ])("%j", (yaml, expected) => {
    const masked = createRedactor({ allow: [], deny: [] })(`---\n${yaml}\n---\nText`);
    expect(parse(masked.split("---\n")[1])).toEqual(expected);
  });

  test("also under a comment", () =>
    expect(createRedactor({ allow: [], deny: [] })("<!-- A licence -->\n---\nby: dev@example.com\n---\nby: dev@example.com")).toBe(`<!-- A licence -->\n---\nby: '${email}'\n---\nby: ${email}`));
});

test("every rule knows the same names for a password and for a file of variables", () => {
  check(`密碼=«${word}»`);
  check(`echo «${hex}» >> .dev.vars`);
});
