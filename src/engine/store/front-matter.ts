import { parse as parseToml } from "smol-toml";
import { formatBytes, LIMITS } from "../../api/limits";
import { MemoryError } from "../../platform/errors";
import { findFences, NESTING, plainFields, type Fields } from "../text/fields";
import { parseYaml } from "../text/parse-yaml";

export interface FrontMatter {
  fields: Fields;
  /** Line indexes of the two `---` lines, or TOML's `+++`. Both are -1 when there is none. */
  open: number;
  close: number;
  /** It cannot be parsed, as is usual in Cursor's rules and in templates. Its plain lines and list items are in `fields` all the same. */
  isLoose?: true;
  /** Set only where that may cost something. */
  problem?: string;
}

/** They decide whether a note holds and when it is given, so a misreading matters. */
const DECISIVE = ["anchors", "supersedes", "retracted", "pinned", "files", "commands"];
const PAST_A_LIMIT = /nested more than|excessive alias/i;
const PROPERTY = /^(?:- )?([\w-]+):: (.*)/;

export function readFrontMatter(lines: string[]): FrontMatter {
  const { open, close, block, isToml } = findFences(lines);
  if (close < 0) return { fields: pageProperties(lines.slice(open, open + 30)), open: -1, close: -1 };

  const yaml = block.join("\n");
  if (Buffer.byteLength(yaml) > LIMITS.frontMatterBytes) {
    throw new MemoryError("limit", `its front matter is over the limit of ${formatBytes(LIMITS.frontMatterBytes)}`);
  }
  try {
    const data = isToml ? parseToml(yaml) : parseMapping(yaml);
    return { fields: toFields(data), open, close };
  } catch (error) {
    const line = (error as { linePos?: { line: number }[] }).linePos?.[0].line;
    const where = line === undefined ? "" : ` near line ${open + 1 + line}`;
    const fields = plainFields(block);
    const matters = !isToml && (DECISIVE.some((key) => fields.has(key)) || PAST_A_LIMIT.test(String(error)));
    const problem = matters ? `Its front matter is not valid YAML${where}, so it is read as plain text.` : undefined;
    return { fields, open, close, isLoose: true, problem };
  }
}

function parseMapping(yaml: string): Record<string, unknown> {
  const data = parseYaml(yaml, { schema: "failsafe", uniqueKeys: false }) ?? {};
  if (typeof data !== "object" || Array.isArray(data)) throw new Error("not a mapping");
  return data as Record<string, unknown>;
}

function toFields(data: Record<string, unknown>): Fields {
  const nested = NESTING.flatMap((key) => (typeof data[key] === "object" ? Object.entries(data[key] ?? {}) : []));
  const textOf = (item: unknown): string => (item instanceof Date ? item.toISOString() : typeof item === "string" ? item.trim() : "");
  // A wiki link with no quotes is a list in a list.
  const texts = (value: unknown): string[] => [value].flat(3).map(textOf).filter(Boolean);
  return new Map([...nested, ...Object.entries(data)].map(([key, value]) => [key.toLowerCase(), texts(value)]));
}

/** Logseq opens a page with `title:: Plans` lines. They stay part of its text. */
function pageProperties(lines: string[]): Fields {
  const end = lines.findIndex((line) => !PROPERTY.test(line));
  return new Map(
    lines.slice(0, end < 0 ? undefined : end).flatMap((line): [string, string[]][] => {
      const [, key, value] = PROPERTY.exec(line) as string[];
      return /^(title|tags|date)$/i.test(key) ? [[key.toLowerCase(), [value.replace(/\[\[|\]\]/g, "").trim()]]] : [];
    }),
  );
}
