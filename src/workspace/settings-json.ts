import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { closest, distance } from "fastest-levenshtein";
import { applyEdits, modify, parse, printParseErrorCode, type ParseError } from "jsonc-parser";
import { SETTING_KEYS, type RawSettings, type SettingKey } from "../api/settings";
import { decodeText, splitLines } from "../platform/decode-text";
import { systemCode } from "../platform/errors";
import { writeWhole } from "../platform/whole-file";

const PREFIX = "memory.";

/** What a setting is called in a `settings.json`. */
export function fullNameOf(key: string): string {
  return PREFIX + key;
}

/** By full name. As the editor does, keeps what can be read of a file with a slip in it: a missing comma must not switch off a deny list. */
export function valuesIn(text: string, warn?: (message: string) => void, section?: string): Map<string, unknown> {
  const errors: ParseError[] = [];
  const whole = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) as Record<string, unknown> | undefined;
  const values = new Map(flattened(section ? whole?.[section] : whole));
  if (errors.length > 0) {
    const line = splitLines(text.slice(0, errors[0].offset)).length;
    warn?.(`Some of its settings may be missed: line ${line} is not valid JSON (${printParseErrorCode(errors[0].error)}).`);
  }
  return values;
}

/** Ours, by key. A `.code-workspace` file has them in a `section`. */
export function settingsOf(bytes: Buffer, warn?: (message: string) => void, section?: string): RawSettings {
  const values = valuesIn(decodeText(bytes), warn, section);
  for (const name of [...values.keys()].filter((each) => each.toLowerCase().startsWith(PREFIX))) {
    const meant = fullNameOf(closest(name.slice(PREFIX.length), SETTING_KEYS));
    if (name !== meant && distance(name.toLowerCase(), meant.toLowerCase()) <= 2)
      warn?.(`${name} is not a setting. Did you mean ${meant}?`);
  }
  return Object.fromEntries(SETTING_KEYS.map((key) => [key, values.get(fullNameOf(key))]));
}

/** The editor also takes `"memory.redaction": { "deny": [] }`. A key has at most three parts. */
function flattened(group: unknown, prefix = ""): [string, unknown][] {
  if (typeof group !== "object" || group === null || Array.isArray(group)) return [];
  return Object.entries(group).flatMap(([key, value]): [string, unknown][] => [
    [prefix + key, value],
    ...(/^memory(\.\w+)?$/i.test(prefix + key) ? flattened(value, `${prefix}${key}.`) : []),
  ]);
}

/**
 * Writes the editor's user settings where the command line reads them. Only keys that were `copiedBefore` are ever
 * removed, so what a person or another editor put in the file stays.
 */
export async function copyUserSettings(file: string, settings: RawSettings, copiedBefore: SettingKey[]): Promise<void> {
  const before = await readFile(file).then(decodeText, (error: unknown) => {
    if (systemCode(error) === "ENOENT") return "{}\n";
    throw error;
  });
  let text = before;
  for (const key of new Set([...copiedBefore, ...(Object.keys(settings) as SettingKey[])])) {
    text = applyEdits(text, modify(text, [fullNameOf(key)], settings[key], { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
  }
  if (text === before) return;
  await mkdir(dirname(file), { recursive: true });
  writeWhole(file, text);
}
