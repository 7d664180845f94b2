import { mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { parseJson } from "../../../platform/json";
import { OWNER_FOLDER } from "../../../platform/owner-only";
import { writeWhole } from "../../../platform/whole-file";
import type { Authorship } from "./merge";

/** `input` stands for what the file was made from. It is empty until the file is known to be written. */
export type Written = Authorship & { input: string };

interface Saved {
  documents?: Record<string, Written>;
  bases?: Record<string, string>;
  proposals?: Record<string, string>;
  hasLessons?: true;
}

const DOCUMENT_LINE = /^,?"([\da-f]{16})":(\{.*\})$/s;

/** What the archivist has written. Its JSON has a line for each document, which is decoded only if that one is asked for. */
export class PublisherState {
  /** By key, for a document that is only made when needed: its basis when it was last made, marked if it came out empty. */
  bases: Record<string, string>;
  /** By id, the hash of the note as we wrote it. */
  proposals: Record<string, string>;
  /** Set once the notes from before lessons have been retired. */
  hasLessons?: true;
  /** By `Layout.keyOf`. */
  private readonly documents = new Map<string, Written | string>();

  static read(file: string): PublisherState {
    try {
      return new PublisherState(readFileSync(file, "utf8"));
    } catch {
      return new PublisherState("");
    }
  }

  constructor(text: string) {
    let rest = "";
    for (const line of text.split("\n")) {
      const found = DOCUMENT_LINE.exec(line);
      if (found) this.documents.set(found[1], found[2]);
      else rest += line;
    }
    const saved = parseJson(rest) as Saved | null | undefined;
    if (!saved) this.documents.clear();
    for (const [key, written] of Object.entries(saved?.documents ?? {})) this.documents.set(key, written);
    [this.bases, this.proposals, this.hasLessons] = [saved?.bases ?? {}, saved?.proposals ?? {}, saved ? saved.hasLessons : true];
  }

  has(key: string): boolean {
    return this.documents.has(key);
  }

  isWritten(key: string): boolean {
    const written = this.documents.get(key);
    return typeof written === "string" ? !written.includes('"input":""') : Boolean(written?.input);
  }

  get(key: string): Written | undefined {
    const written = this.documents.get(key);
    return typeof written === "string" ? (parseJson(written) as Written | undefined) : written;
  }

  set(key: string, written: Written): void {
    this.documents.set(key, written);
  }

  save(file: string): void {
    const { bases, proposals, hasLessons } = this;
    const lines = Array.from(
      this.documents,
      ([key, written]) => `${JSON.stringify(key)}:${typeof written === "string" ? written : JSON.stringify(written)}`,
    );
    mkdirSync(dirname(file), OWNER_FOLDER);
    writeWhole(file, `{"documents":{\n${lines.join("\n,")}\n},${JSON.stringify({ bases, proposals, hasLessons }).slice(1)}`, {
      durable: true,
    });
  }
}
