import { changesFolder } from "./programs";

export type Joint = ";" | "&&" | "||" | "|" | "&";

/** One simple command of a command line, as written but without quotes. */
export interface CommandPart {
  /** What joins it to the part before. */
  joint: Joint;
  words: string[];
  /** Files after `<`, and after `>` or `>>` on standard output. */
  reads: string[];
  writes: string[];
  /** The text of its here-documents. */
  input: string;
  /** Command lines inside `$(…)`, `<(…)` and backticks. */
  nested: string[];
  /** Where in the line its last word or file ends. */
  end: number;
}

const OPERATOR = /(&&|\|\||\|&?|[;\n()]|&(?!>))|([\d&*]?>[>|]?(?:&[\d-])?|<<[<-]?|<(?!\())/y;
const PLAIN = /[^\s;&|()<>'"`\\$]+/y;
const ESCAPABLE = /[\s'"`\\$;&|()<>#]/;
/** `C:\work\` or `\\server\share`, up to an option, a comment or the end of its command. After `cd`, nothing in it is an escape, a comment or a bracket. */
const WINDOWS_FOLDER = /("?)((?:[a-z]:\\(?!\\)|\\\\\w)[^\n;&|<>"`$]{0,500}?)\1(?=\s?(?:[\n;&|]|$)|\s(?:#|-[a-z]))/iy;
/** The first backslash of `\\server\share` does not escape the second. */
const NETWORK_SHARE = /\\\\(?=[\w.$?-]{1,255}\\\w)/y;

/** A forgiving reader for bash, zsh and PowerShell. A backslash before a letter stays, as it is then a Windows path. */
export function splitCommand(line: string): CommandPart[] {
  const parts: CommandPart[] = [];
  let part = emptyPart(";");
  let hereDocuments: { owner: CommandPart; end: string }[] = [];
  let redirection = "";
  let at = 0;

  const upTo = (text: string, from: number): number => {
    const found = line.indexOf(text, from);
    return found < 0 ? line.length : found;
  };
  const readNested = (): string => {
    const start = at;
    if (line[at] === "`") at = upTo("`", at + 1);
    else for (let depth = 0; ++at < line.length && (depth += Number(line[at] === "(") - Number(line[at] === ")")) > 0;);
    part.nested.push(line.slice(start + (line[start] === "`" ? 1 : 2), at));
    return line.slice(start, ++at);
  };
  const readDoubleQuoted = (): string => {
    const start = ++at;
    while (at < line.length && line[at] !== '"') {
      if (line.startsWith("$(", at)) readNested();
      else at += line[at] === "\\" ? 2 : 1;
    }
    return line.slice(start, at++).replaceAll('\\"', '"');
  };
  const readWord = (): string => {
    NETWORK_SHARE.lastIndex = at;
    let word = NETWORK_SHARE.exec(line)?.[0] ?? "";
    at += word.length;
    while (at < line.length) {
      const character = line[at];
      PLAIN.lastIndex = at;
      if (PLAIN.test(line)) word += line.slice(at, (at = PLAIN.lastIndex));
      else if (character === "'") word += line.slice(at + 1, (at = upTo("'", at + 1) + 1) - 1);
      else if (character === '"') word += readDoubleQuoted();
      else if (character === "`" || ("$<".includes(character) && line[at + 1] === "(")) word += readNested();
      else if (character === "\\" && ESCAPABLE.test(line[at + 1] ?? "")) word += line[(at += 2) - 1];
      else if (character === "\\" || character === "$") word += line[at++];
      else break;
    }
    return word;
  };
  const readWindowsFolder = (): string | undefined => {
    WINDOWS_FOLDER.lastIndex = at;
    const found = WINDOWS_FOLDER.exec(line);
    if (!found || !changesFolder(part.words[0] ?? "")) return undefined;
    at += found[0].trimEnd().length;
    return found[2].trimEnd();
  };
  const readHereDocuments = (): void => {
    for (const { owner, end } of hereDocuments) {
      const start = at;
      while (at < line.length && line.slice(at, (at = upTo("\n", at) + 1)).trim() !== end);
      owner.input += line.slice(start, at);
    }
    hereDocuments = [];
  };
  const endPart = (operator: string): void => {
    const joint = operator === "|&" ? "|" : "\n()".includes(operator) ? ";" : (operator as Joint);
    if (part.words.length + part.writes.length > 0) {
      parts.push(part);
      part = emptyPart(joint);
    } else if (joint !== ";" && parts.length > 0) part.joint = joint;
    redirection = "";
  };

  while (at < line.length) {
    OPERATOR.lastIndex = at;
    const [written, joint] = OPERATOR.exec(line) ?? [];
    if (written) {
      at += written.length;
      if (joint) endPart(joint);
      else redirection = />&[\d-]/.test(written) ? "" : written;
      if (joint === "\n") readHereDocuments();
    } else if (/\s/.test(line[at])) at++;
    else if (/^[\\`]\r?\n/.test(line.slice(at, at + 3))) at = upTo("\n", at) + 1;
    else if (line[at] === "#") at = upTo("\n", at);
    else {
      const word = readWindowsFolder() ?? readWord();
      if (!redirection) part.words.push(word);
      else if (redirection === "<") part.reads.push(word);
      else if (redirection === "<<<") part.input += word;
      else if (redirection.startsWith("<<")) hereDocuments.push({ owner: part, end: word.replace(/^\\/, "") });
      else if (!redirection.startsWith("2") && !/^(\/dev\/null|\$null|nul)$/i.test(word)) part.writes.push(word);
      redirection = "";
      part.end = at;
    }
  }
  endPart(";");
  return parts;
}

function emptyPart(joint: Joint): CommandPart {
  return { joint, words: [], reads: [], writes: [], input: "", nested: [], end: 0 };
}
