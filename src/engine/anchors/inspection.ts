import { LRUCache } from "lru-cache";
import type { Entry } from "../../api/entry";
import type { Settings } from "../../api/settings";
import { contentHash } from "../../platform/hashes";
import { pacer } from "../../platform/pace";
import { oneLine } from "../../platform/strings";
import type { Catalog } from "../index/catalog";
import type { Redactor } from "../redaction/redactor";
import type { Layout } from "../store/layout";
import { filesListedBy, meansEverywhere } from "../store/listed-files";
import { printFile, readFilePrint, survivingShare } from "./file-print";
import { judge, survivalOf, type AnchorCheck, type SeenAnchor } from "./judge";
import { MoveFinder } from "./move-finder";
import { namedPaths, type NamedPath } from "./named-paths";
import type { WrittenAnchor } from "./parse-anchors";
import { Sightings } from "./sightings";
import { SourceFiles } from "./source-files";
import { anchorToFile, readAnchors } from "./written-anchors";

export interface AnchorServices {
  layout: Layout;
  settings: Settings;
  catalog: Catalog;
  redact: Redactor;
  now: () => Date;
  /** Neither forgotten nor superseded. */
  isCurrent: (entry: Entry) => boolean;
}

/** A baseline that says that the note holds whatever becomes of the file. */
export const UNWATCHED = "-";
const SEARCH_AGAIN_MS = 60_000;
/** A file that keeps less of its last print is printed again, so that a later move can be recognised. */
const DRIFTED_SHARE = 0.9;
const MOST_VERDICTS = 20_000;

/** What earlier looks found. A verdict depends only on the anchor and the file's bytes, so an unchanged file is not judged again. */
const verdictsByMemory = new WeakMap<Catalog, LRUCache<string, AnchorCheck>>();

/** A path that a note names, and what has become of it. */
export interface Tie extends NamedPath, AnchorCheck {
  /** The file's name now. Missing when it is gone. */
  file?: string;
  /** The key of its baseline. */
  subject: string;
}

/** One look at notes and their code. It reads each file once, so it lasts for one call. */
export class Inspection {
  readonly files: SourceFiles;
  readonly sightings: Sightings;
  private readonly finder: MoveFinder;
  private readonly verdicts: LRUCache<string, AnchorCheck>;
  /** A first look at every note can take seconds. */
  private readonly pace = pacer();
  private readonly written = new Map<string, Promise<WrittenAnchor[]>>();

  constructor(private readonly services: AnchorServices) {
    this.files = new SourceFiles(services);
    this.sightings = new Sightings(services);
    this.finder = new MoveFinder(services.layout, this.files);
    this.verdicts = verdictsByMemory.get(services.catalog) ?? new LRUCache({ max: MOST_VERDICTS });
    verdictsByMemory.set(services.catalog, this.verdicts);
  }

  /** One for each file that the entry is or was about. A word that was never seen to be a file gives none. */
  async tiesOf(
    entry: Entry,
    named = entry.layer === "note" && entry.document !== "project" ? namedPaths(entry, this.services.layout) : [],
  ): Promise<Tie[]> {
    await this.pace();
    const anchors = named.length > 0 && this.isOurs(entry.path) ? await this.anchorsOf(entry.path) : [];
    const ties = named.flatMap((each) => {
      const anchor = anchors.find(({ file }) => file === each.path);
      // Links between notes are not about code, wherever the notes are kept.
      const target = this.services.catalog.records.get(each.path);
      return anchor || each.listed || !target || target.isDoc ? (this.tie(entry, each, anchor) ?? []) : [];
    });
    return ties.filter(({ file }, at) => file === undefined || ties.findIndex((other) => other.file === file) === at);
  }

  /** What a note is about: the paths that it lists, with their later names, or else the files that it names. */
  async filesOf(entry: Entry, listed = filesListedBy(entry, this.services.layout)): Promise<string[]> {
    const tied = (await this.tiesOf(entry)).flatMap((tie) => ((tie.listed || listed.length === 0) && tie.file) || []);
    return [...listed, ...tied].filter((path) => !meansEverywhere(path));
  }

  isOurs(notePath: string): boolean {
    const { lastingId, wantedId } = this.services.catalog.records.get(notePath) ?? {};
    return (lastingId ?? wantedId) !== undefined;
  }

  /** What the front matter says, if the note is one of ours. */
  anchorsOf(notePath: string): Promise<WrittenAnchor[]> {
    const { layout } = this.services;
    const file = layout.fileOf(notePath);
    const anchors =
      this.written.get(notePath) ?? (this.isOurs(notePath) && layout.contains(file) ? readAnchors(file) : Promise.resolve([]));
    this.written.set(notePath, anchors);
    return anchors;
  }

  /** Whether a path is worth a closer look. For a given `stamp`, the answer stays the same. */
  isPlausible(entry: Entry, named: NamedPath): boolean {
    const { files, sightings } = this;
    if (named.listed || this.isOurs(entry.path) || files.mayExist(named.path) || sightings.laterNames(named.path).length > 0) return true;
    return sightings.get("baseline", this.subjectOf(entry, named)) !== undefined;
  }

  stamp(): string {
    return contentHash([this.sightings.stamp(), ...this.files.topNames()].join("/"));
  }

  private subjectOf(entry: Entry, { path, listed }: NamedPath): string {
    return `${listed ? (this.services.catalog.records.get(entry.path)?.lastingId ?? entry.path) : entry.id} ${path}`;
  }

  private tie(entry: Entry, named: NamedPath, written: WrittenAnchor | undefined): Tie | undefined {
    const { files, sightings } = this;
    const { path } = named;
    const subject = this.subjectOf(entry, named);
    const names = [path, ...sightings.laterNames(path)].filter((name) => files.has(name));
    if (!written && names.length > 0 && sightings.get("baseline", subject) === undefined) {
      const { contents } = anchorToFile(names[0], files);
      if (contents) sightings.set("baseline", subject, contents);
    }
    const span = `${subject} ${written?.code}`;
    const anchor: SeenAnchor = written
      ? { ...written, laterSymbol: sightings.get("called", span) }
      : { file: path, contents: sightings.get("baseline", subject) };
    const isWatched = readFilePrint(anchor.contents) !== undefined;
    if (names.length === 0 && !isWatched) return undefined;

    const known = new Map(names.map((file) => [file, this.verdicts.get(this.keyOf(anchor, file))]));
    const judged = (file: string): Tie => {
      const verdict = known.get(file) ?? judge(anchor, file, files.code(file));
      // Unsaved text has no version, and its verdict is not kept.
      if (!known.get(file) && files.versionOf(file)) this.verdicts.set(this.keyOf(anchor, file), verdict);
      // A name that is read from the code may be one to mask.
      const symbol = verdict.symbol && this.services.redact(verdict.symbol) === verdict.symbol ? verdict.symbol : undefined;
      return { ...named, subject, file, ...verdict, symbol };
    };
    const present = names.map(judged);
    const holding = present.find(({ reason }) => !reason);
    if (holding?.file && isWatched && !known.get(holding.file)) this.noteDrift(anchor, holding.file);
    // A renamed function is known by its text, and a rewritten one by its name, so each rename has to be kept.
    if (holding?.lines && holding.symbol && holding.symbol !== (anchor.laterSymbol ?? anchor.symbol))
      sightings.set("called", span, holding.symbol);
    if (holding) return holding;
    const moved = present.length === 0 ? this.findMoved(anchor) : undefined;
    if (moved) sightings.addName(path, moved);
    const tie = moved ? judged(moved) : (present[0] ?? { ...named, subject, reason: `${path} is gone.` });
    // A file that git has since been told to ignore comes and goes like any build output.
    if (!files.isWatchable(tie.file ?? path)) return tie.file === undefined ? undefined : { ...tie, reason: undefined };
    return { ...tie, reason: tie.reason && this.services.redact(oneLine(tie.reason, 400)) };
  }

  private keyOf(anchor: WrittenAnchor, file: string): string {
    return JSON.stringify([anchor, file, this.files.versionOf(file)]);
  }

  private noteDrift(anchor: WrittenAnchor, file: string): void {
    const { file: path, contents } = anchor;
    const [last, code] = [readFilePrint(this.sightings.get("latest", path) ?? contents), this.files.code(file)];
    if (!last || !code || last.hash === code.hash) return;
    if (survivingShare(last, code) >= DRIFTED_SHARE && code.tokens.length <= last.tokens * 2) return;
    this.sightings.set("latest", path, printFile(code));
    // This look may not get to save, so the next one has to notice the same.
    this.verdicts.delete(this.keyOf(anchor, file));
  }

  private findMoved(anchor: WrittenAnchor): string | undefined {
    const { sightings, finder } = this;
    const subject = `${anchor.file} ${anchor.contents}`;
    const now = this.services.now().getTime();
    if (Math.abs(now - Number(sightings.get("searched", subject))) < SEARCH_AGAIN_MS) return undefined;
    const latest = sightings.get("latest", anchor.file);
    const found = finder.find(sightings.laterNames(anchor.file)[0] ?? anchor.file, (code) => survivalOf(anchor, latest, code));
    if (!found && finder.isCostly) sightings.set("searched", subject, String(now));
    return found;
  }
}
