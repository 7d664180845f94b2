import { withoutStamp, type MarkedEntry } from "../../api/entry";
import { LESSON_KINDS } from "../../api/lessons";
import { foldedDetail } from "../../api/merge-hits";
import type { Hit } from "../../api/search";
import { clip } from "../../platform/strings";
import type { RootState } from "../roots/root-state";
import { flatten, nameOf, oneLineOf } from "../text/entry-text";
import type { Card } from "./messages";

const SNIPPET_LENGTH = 240;

export function entryCard(root: RootState, entry: MarkedEntry, detail: Card["detail"]): Card {
  const snippet = clip(flatten(entry.preview ?? oneLineOf(entry) ?? entry.text), SNIPPET_LENGTH);
  return { folder: root.path, entry, name: cardName(entry), line: entry.startLine, detail, snippet, words: [] };
}

export function hitCard(root: RootState, hit: Hit): Card {
  const { snippet, highlights, matchLine, matchedBy, matchedWords, weak, standing, supersedes } = hit;
  const words = [...new Set([...matchedWords, ...highlights.map((span) => snippet.slice(...span))])];
  return {
    ...entryCard(root, hit, foldedDetail(hit)),
    snippet: flatten(snippet),
    words,
    line: matchLine,
    match: { matchedBy, matchedWords, weak, standing, supersedes },
  };
}

function cardName({ title, path, layer, name, noteKind, personal }: MarkedEntry): string {
  if (personal) return "Personal note";
  // A record's heading ends in its time, which the row shows anyway.
  if (layer === "raw") return nameOf({ path, title: withoutStamp(title) });
  // An untitled note's name is its opening words, which the card shows right below.
  if (name) return Object.entries(LESSON_KINDS).find(([kind]) => kind === noteKind)?.[1].title ?? "Saved note";
  return nameOf({ title, path });
}
