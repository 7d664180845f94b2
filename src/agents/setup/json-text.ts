import { createScanner, findNodeAtLocation, parseTree, printParseErrorCode, type JSONPath, type Node, type ParseError } from "jsonc-parser";
import { splitLines } from "../../platform/decode-text";
import { BrokenConfig } from "./config-file";

/**
 * Edits to JSON with comments that touch no other byte. jsonc-parser's own `modify` lays out the neighbouring
 * lines again when it adds, and takes the neighbours' comments along when it removes.
 */
export class JsonText {
  private root: Node;
  private readonly lineEnd: string;
  private readonly step: string;

  constructor(public text: string) {
    this.lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
    this.step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    if (tokenAt(text, 0).word === "") this.text += `${/[^\r\n]$/.test(text) ? this.lineEnd : ""}{}${this.lineEnd}`;
    this.root = this.parse();
    this.container([], "object");
  }

  at(path: JSONPath): Node | undefined {
    return findNodeAtLocation(this.root, path);
  }

  /** Throws if what is at this path is of another type, or is there twice. */
  container(path: JSONPath, type: "object" | "array"): void {
    const node = this.at(path);
    const twin = node?.parent?.parent?.children?.filter((pair) => pair.type === "property" && pair.children?.[0].value === path.at(-1))[1];
    if (twin) throw this.brokenAt(twin.offset, `"${path.at(-1)}" is there twice`);
    if (node && node.type !== type)
      throw this.brokenAt(
        node.offset,
        `${path.length > 0 ? `"${path.at(-1)}"` : "the file"} should be ${type === "array" ? "a list" : "an object"}`,
      );
  }

  /** Makes the objects on the way. An index past the end of a list adds to it. */
  set(path: JSONPath, value: unknown): void {
    const [within, key] = [path.slice(0, -1), path[path.length - 1]];
    const [node, parent] = [this.at(path), this.at(within)];
    if (node) this.splice(node.offset, endOf(node), this.written(value, this.indentAt(node.offset), this.isInline(node)));
    else if (parent) this.append(parent, typeof key === "string" ? `${JSON.stringify(key)}: ` : "", value);
    else return this.set(within, typeof key === "string" ? { [key]: value } : [value]);
    this.root = this.parse();
  }

  remove(path: JSONPath): void {
    const value = this.at(path);
    const node = value?.parent?.type === "property" ? value.parent : value;
    if (!node?.parent?.children) return;
    const { parent } = node;
    const previous = node.parent.children[node.parent.children.indexOf(node) - 1] as Node | undefined;
    const following = tokenAt(this.text, endOf(node));
    if (following.word === ",") this.splice(following.offset, following.offset + 1);
    // A line break stays if it may be what ends a comment.
    const takesItsLine = /^[ \t]*[\r\n]/.test(this.text.slice(endOf(node))) || !this.startsLine(node.offset);
    this.splice(takesItsLine ? this.text.slice(0, node.offset).trimEnd().length : node.offset, endOf(node));
    const comma = following.word !== "," && previous && tokenAt(this.text, endOf(previous));
    if (comma) this.splice(comma.offset, comma.offset + 1);
    this.text = this.text.slice(0, parent.offset) + this.text.slice(parent.offset).replace(/^([[{])\s+(?=[\]}])/, "$1");
    this.root = this.parse();
  }

  /** One with a comment in it is not empty. */
  removeIfEmpty(path: JSONPath): void {
    const node = this.at(path);
    if (node && /^[[{]\s*[\]}]$/.test(this.text.slice(node.offset, endOf(node)))) this.remove(path);
  }

  private append(parent: Node, label: string, value: unknown): void {
    const last = parent.children?.at(-1);
    const close = endOf(parent) - 1;
    const end = this.text.slice(0, close).trimEnd().length;
    const outer = this.indentAt(parent.offset);
    const indent = last && this.startsLine(last.offset) ? this.indentAt(last.offset) : outer + this.step;
    const isInline = this.isInline(parent);
    const hasTrailingComma = last !== undefined && tokenAt(this.text, endOf(last)).word === ",";
    const opening = isInline ? " " : this.lineEnd + indent;
    const closing = !last && !/[\r\n]/.test(this.text.slice(end, close)) ? this.lineEnd + outer : "";
    this.splice(end, end, opening + label + this.written(value, indent, isInline) + (hasTrailingComma ? "," : "") + closing);
    if (last && !hasTrailingComma) this.splice(endOf(last), endOf(last), ",");
  }

  private written(value: unknown, indent: string, isInline: boolean): string {
    return isInline ? JSON.stringify(value) : JSON.stringify(value, undefined, this.step).replaceAll("\n", this.lineEnd + indent);
  }

  private isInline(node: Node): boolean {
    return Boolean(node.children?.length) && !/[\r\n]/.test(this.text.slice(node.offset, endOf(node)));
  }

  private lineBefore(offset: number): string {
    const before = this.text.slice(0, offset);
    return before.slice(Math.max(before.lastIndexOf("\n"), before.lastIndexOf("\r")) + 1);
  }

  private startsLine(offset: number): boolean {
    return this.lineBefore(offset).trim() === "";
  }

  private indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.lineBefore(offset))?.[0] ?? "";
  }

  private splice(start: number, end: number, text = ""): void {
    this.text = this.text.slice(0, start) + text + this.text.slice(end);
  }

  private parse(): Node {
    const errors: ParseError[] = [];
    const root = parseTree(this.text, errors, { allowTrailingComma: true });
    if (root && errors.length === 0) return root;
    const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&");
    throw this.brokenAt(errors[0].offset, `this is not valid JSON (${cause.toLowerCase()})`);
  }

  private brokenAt(offset: number, cause: string): BrokenConfig {
    return new BrokenConfig(cause, splitLines(this.text.slice(0, offset)).length);
  }
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

/** The next thing that is neither space nor comment. */
function tokenAt(text: string, offset: number): { word: string; offset: number } {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return { word: text.slice(scanner.getTokenOffset(), scanner.getPosition()), offset: scanner.getTokenOffset() };
}
