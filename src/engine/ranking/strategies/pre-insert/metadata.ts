import type { Entry } from "../../../../api/entry";
import { localDay, MONTH_NAMES } from "../../../../platform/local-time";
import { pathFactsOf } from "../../../store/path-facts";
import type { Strategy } from "../../stages";
import { withKeys } from "./each-item";

/** An entry seldom repeats its subject or its day, so add what its tags, files, kind, name and date say. */
export const metadata: Strategy<"pre-insert"> = {
  defaults: {},
  run: (items) =>
    items.map((item) => withKeys(item, [...item.entry.tags, ...(item.entry.files ?? []), nameWords(item.entry), dateWords(item.entry)])),
};

function nameWords({ id, path, commit, author }: Entry): string {
  if (commit) return `${commit.slice(0, 7)} ${id} ${author}`;
  const name = path.slice(path.lastIndexOf("/") + 1).replace(/\.\w+$/, "");
  const kind = pathFactsOf(path).noteKind ?? "";
  return `${kind} ${name.replace(/^[\d_.-]{8,}/, "")}`.replace(/[-_]/g, " ").trim();
}

function dateWords({ timestamp, undated }: Entry): string {
  const date = new Date(timestamp);
  return undated ? "" : `${localDay(date)} ${MONTH_NAMES[date.getMonth()]}`;
}
