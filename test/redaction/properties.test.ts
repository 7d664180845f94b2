import fc from "fast-check";
import { expect, test } from "vitest";
import { createRedactor } from "../../src/engine/redaction/redactor";
import { findWildcard, parseWildcard } from "../../src/engine/redaction/wildcards";
import { jwt, keyLines, random, vendorTokens } from "./made-up";

const RUNS = { seed: 7, numRuns: 2000 };

const fragment = fc.oneof(
  fc.constantFrom(..."\n\r\t \"'`\\=:;,&@/.-[]{}<>|", "\r\n", "\\n", "\u2028", "---\n", ": ", "\x1b[0m", "[redacted:token]", "密码"),
  fc.constantFrom("password", "API_KEY", "--token ", "Cookie: ", "Authorization: ", "Bearer ", "mysql -p", "curl -u ", "https://", "password: |\n  "),
  fc.constantFrom("dev@example.com", "+1 415 555 0100", vendorTokens().github, vendorTokens().aws, jwt(), random(9), random(40), ...keyLines()),
  fc.string({ maxLength: 4 }),
);
const noise = fc.array(fragment, { maxLength: 30, size: "max" }).map((parts) => parts.join(""));
const list = fc.array(fc.array(fc.oneof(fragment, fc.constant("*")), { maxLength: 3 }).map((parts) => parts.join("")), { maxLength: 3 });

test("a second pass changes nothing", () => {
  fc.assert(
    fc.property(noise, list, list, fc.boolean(), (text, allow, deny, keepContacts) => {
      const redact = createRedactor({ allow, deny });
      const once = redact(text, { keepContacts });
      expect(redact(once, { keepContacts })).toBe(once);
    }),
    RUNS,
  );
});

test("every line break stays", () => {
  const breaks = (text: string): string[] => text.match(/\r\n|[\r\n\u2028]/g) ?? [];
  fc.assert(
    fc.property(noise, list, (text, deny) => {
      expect(breaks(createRedactor({ allow: [], deny })(text))).toEqual(breaks(text));
    }),
    RUNS,
  );
});

test("a planted secret never survives, whatever is around it and whatever is denied", () => {
  const planted = fc.integer({ min: 1 }).chain((seed) => {
    const secret = random(24, seed);
    const carriers = [`DB_PASSWORD=${secret}`, `{"api_key": "${secret}"}`, `https://me:${secret}@localhost`, `Authorization: Bearer ${secret}`, `Cookie: sid=${secret}`];
    return fc.constantFrom(...carriers.map((line) => [line, secret]), ...[...Object.values(vendorTokens(seed)), jwt(seed)].map((token) => [token, token]));
  });
  fc.assert(
    fc.property(noise, planted, noise, list, (head, [line, secret], tail, deny) => {
      const masked = createRedactor({ allow: [], deny })(`${head} ${line} ${tail}`);
      expect(masked).not.toContain(secret.slice(-12));
      expect(masked).not.toContain(secret.slice(0, 20));
    }),
    RUNS,
  );
});

test("a wildcard matches where the equivalent regular expression does", () => {
  const over = (letters: string, maxLength: number): fc.Arbitrary<string> => fc.string({ unit: fc.constantFrom(...letters), maxLength, size: "max" });
  fc.assert(
    fc.property(over("ab *", 6).filter((item) => /[ab]/.test(item)), over("ab ", 20), (item, text) => {
      const matches: string[] = [];
      findWildcard(text, parseWildcard(item), (start, end) => matches.push(text.slice(start, end)));
      const pattern = item.replaceAll("*", "\\S*");
      expect(matches.length > 0).toBe(new RegExp(pattern).test(text));
      for (const match of matches) expect(match).toMatch(new RegExp(`^${pattern}$`));
    }),
    RUNS,
  );
});
