import { posix, sep } from "node:path";
import type { Source } from "../../../api/archive";
import { citation, removedCitation } from "../../../api/citations";
import { minuteOf } from "../../../api/labels";
import { distinct } from "../../../platform/grouping";
import { contentHash } from "../../../platform/hashes";
import { localDay, localTimestamp } from "../../../platform/local-time";
import { inline } from "../../../platform/markdown";
import type { Point } from "../../analysis/point";
import { pathFactsOf } from "../../store/path-facts";
import type { Layout } from "../../store/layout";
import { yamlField } from "../../text/fields";

/** A heading, a bullet or a front matter field. Its key stays the same when its wording is brought up to date. */
export interface DocumentBlock {
  key: string;
  text: string;
}

export interface DocumentContext {
  /** Absolute, with `/`. */
  workspace: string;
  /** The workspace path of the memory folder that holds the local files. */
  folder: string;
  /** Whether retention has removed this record. */
  isGone: (path: string) => boolean;
  /** The keys of the statements in a file that a person has changed or removed. */
  takenIn: (path: string) => Set<string>;
}

export function documentFoldersOf(layout: Layout): Pick<DocumentContext, "workspace" | "folder"> {
  return { workspace: layout.workspace.replaceAll(sep, "/").replace(/^(?!\/)/, "/"), folder: layout.pathOf(layout.localMemoryDir) };
}

const MOST_LINKS = 6;
const MOST_RAW_SOURCES = 50;

/** One generated file under construction. Every statement goes in with its sources. */
export class Document {
  readonly path: string;
  readonly blocks: DocumentBlock[] = [];
  readonly cited = new Set<string>();
  private pendingHeadings: DocumentBlock[] = [];
  private latest = 0;

  constructor(
    name: string,
    title: string,
    private readonly context: DocumentContext,
    private readonly ownFields: Record<string, string | undefined> = {},
  ) {
    this.path = `${context.folder}/${name}`;
    this.pendingHeadings = [{ key: "#", text: `# ${inline(title)}` }];
  }

  get isEmpty(): boolean {
    return this.blocks.length === 0;
  }

  get fields(): DocumentBlock[] {
    const sources = [...this.cited]
      .filter((path) => pathFactsOf(path).layer === "raw")
      .sort()
      .slice(-MOST_RAW_SOURCES);
    const values = {
      ...this.ownFields,
      last_updated: localTimestamp(new Date(this.latest)),
      raw_sources: sources.map((path) => this.relative(path)),
    };
    return Object.entries(values)
      .map(([key, value]) => ({ key, text: yamlField(key, value) }))
      .filter(({ text }) => text);
  }

  /** A section with no statement gets no heading. */
  section(heading: string): void {
    this.pendingHeadings = [
      ...this.pendingHeadings.filter(({ key }) => key === "#"),
      { key: `## ${heading}`, text: `## ${inline(heading)}` },
    ];
  }

  /** `details` are nested lines, already in Markdown. */
  bullet(text: string, evidence: Evidence[], { key = text, checkbox = false, details = [] as string[] } = {}): void {
    const links = evidence.length > 0 ? ` ${this.cite(evidence)}` : "";
    const lines = [`- ${checkbox ? "[ ] " : ""}${inline(text)}${links}`, ...details.map((line) => `  - ${line}`)];
    this.blocks.push(...this.pendingHeadings.splice(0), { key: contentHash(key), text: lines.join("\n") });
  }

  /** Adds items until this many show. One that a person has dismissed takes up no place. */
  fill<Item>(items: Item[], most: number, add: (item: Item) => void): void {
    const taken = this.context.takenIn(this.path);
    let shown = 0;
    for (const item of items) {
      if (shown >= most) break;
      add(item);
      if (!taken.has(this.blocks[this.blocks.length - 1].key)) shown++;
    }
  }

  cite(evidence: Evidence[]): string {
    const each = evidence.flatMap(({ sources, time, label }) => sources.map((source) => ({ source, time, label })));
    const labels = new Set<string>();
    const links = distinct(each, ({ source }) => JSON.stringify(source))
      .slice(0, MOST_LINKS)
      .map(({ source, time, label }) => {
        this.latest = Math.max(this.latest, time);
        const text = label ?? `${localDay(new Date(time))} ${minuteOf(new Date(time))}`;
        const isRepeat = labels.has(text);
        labels.add(text);
        return this.link(source, isRepeat ? `line ${source.startLine}` : text);
      });
    return `(${links.join(", ")})`;
  }

  private link(source: Source, label: string): string {
    if (this.context.isGone(source.path)) return removedCitation(label);
    this.cited.add(source.path);
    return citation(label, { ...source, path: this.relative(source.path) });
  }

  private relative(path: string): string {
    return posix.relative(posix.resolve(this.context.workspace, posix.dirname(this.path)), posix.resolve(this.context.workspace, path));
  }
}

export type Evidence = Pick<Point, "sources" | "time"> & { label?: string };
