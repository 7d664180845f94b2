import type { ReportSecret } from "../masks";
import { isPlaceholder } from "../placeholders";
import { anyWordOf, scanMatches } from "../scan";
import { readValue } from "../values";

interface Command {
  programs: string;
  /** Ends where the password starts. Long flags such as `--password` need no entry: their name gives them away. */
  flag: RegExp;
}

const COMMANDS: Command[] = [
  {
    programs: "mysql mysqldump mysqladmin mysqlimport mysqlsh mariadb mariadb-dump 7z 7za unrar",
    flag: / -p(?=\S)| \\?["']-p(?![\s"'\\])/,
  },
  { programs: "curl", flag: / (?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])\\?["']?[^\s:"']{0,64}:/ },
  { programs: "http https xh", flag: /^(?= )[^:]{0,80} (?:-a|--auth)[ =]["']?[^\s:"']{1,64}:/ },
  { programs: "sshpass", flag: /^(?: -[ve])? -p ?/ },
  { programs: "docker podman nerdctl buildah skopeo helm oras oc az cf", flag: /^(?: registry)? login(?: \S{1,120}){0,8}? -p[ =]?/ },
  { programs: "mongo mongosh mongodump mongorestore mongoexport mongoimport", flag: / -p ?| \\?["']-p(?![\s"'\\])/ },
  { programs: "redis-cli valkey-cli", flag: / -a / },
  { programs: "sqlcmd bcp mosquitto_pub mosquitto_sub ipmitool zip unzip", flag: / -P ?| \\?["']-P(?![\s"'\\])/ },
  { programs: "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami", flag: / -w / },
  { programs: "smbclient rpcclient", flag: / -U ?["']?[^\s%]{1,64}%/ },
  { programs: "openssl", flag: / pass:| -k / },
  { programs: "keytool jarsigner", flag: / -(?:src|dest)?(?:store|key)pass / },
  { programs: "ssh-keygen", flag: / -[NP] / },
  { programs: "gh", flag: /^ secret set(?: \S{1,120}){0,8}? (?:--body[ =]|-b ?)/ },
  { programs: "keyvault", flag: /^ secret set(?: \S{1,120}){0,8}? --value[ =]/ },
  { programs: "secretsmanager", flag: / --secret-string[ =](?!\\?["']?\{)/ },
  { programs: "put-parameter", flag: /^(?=.{0,200} SecureString)(?: \S{1,120}){0,8}? --value[ =]/ },
  { programs: "user-secrets", flag: /^ set [^\s-]\S{0,120} / },
  { programs: "pulumi", flag: /^ config set (?:--secret [^\s-]\S{0,120} |[^\s-]\S{0,120} (?:--secret |(?=\S{1,120} --secret)))/ },
  { programs: "kubectl oc", flag: / --from-literal(?<= secret generic .{0,400})[ =]["']?[\w.-]{1,80}=/ },
  { programs: "ConvertTo-SecureString", flag: /^(?=.{0,200} -AsPlainText)(?: -String)? (?=\\?["'])/ },
  { programs: "sqlplus sqlldr expdp impdp rman", flag: /^(?: -\w{1,8}| target){0,3} [\w$#]{1,64}\// },
  { programs: "add_user change_password authenticate_user wpa_passphrase", flag: /^ [\w.@-]{1,64} (?=\S{1,120}$)/ },
  { programs: "net", flag: /^ user \S{1,64} (?=[^\s/]\S{0,120}(?:$| \/))/ },
  { programs: "mc", flag: /^ alias set(?: \S{1,120}){3} / },
  { programs: "htpasswd", flag: /^ -[a-zA-Z]{0,3}b[a-zA-Z]{0,3} (?:\S{1,120} ){1,2}(?=\S{1,120}$)/ },
];

const FLAGS = new Map(COMMANDS.flatMap(({ programs, flag }) => programs.split(" ").map((program) => [program, new RegExp(flag, "g")])));
const PROGRAM = new RegExp(`(?:\\b|\\\\n)(${anyWordOf([...FLAGS.keys()].join(" "))})(?:\\.exe)?(?= )`, "g");
const COMMAND_END = /(?<!\\\r?)\n| \| | && |; |`|$/g;
const REACH = 2000;

/** Short flags mean a password only to certain programs: `-p` is a port to `ssh` and `docker run`. */
export function findCommandPasswords(text: string, report: ReportSecret): void {
  // A program is looked at once in each stretch, however often it is named there.
  const searched = new Map<RegExp, number>();
  let masked = 0;
  scanMatches(text, PROGRAM, ([, program], start) => {
    const flag = FLAGS.get(program) as RegExp;
    const anchored = flag.source.startsWith("^");
    if (!anchored && start + REACH / 2 < (searched.get(flag) ?? 0)) return;
    const window = text.slice(start, start + (anchored ? 200 : REACH));
    const command = window.slice(0, window.search(COMMAND_END));
    searched.set(flag, start + command.length);
    scanMatches(command, flag, ([lead], flagEnd) => {
      if (start + flagEnd < masked) return;
      const value = readValue(text, start + flagEnd);
      if (isPlaceholder(value) || (!value.quoted && value.head.startsWith("-"))) return;
      // In `user/password@database` the database stays.
      const host = lead.endsWith("/") && !value.quoted ? value.head.lastIndexOf("@") : -1;
      // In `'-pmy word'` the quote opens before the flag.
      const word = /^ \\?["']-/.test(lead) ? readValue(text, start + flagEnd - lead.length + 1) : value;
      report(value.start, (masked = host < 0 ? word.end() : value.start + host), "password");
    });
  });
}
