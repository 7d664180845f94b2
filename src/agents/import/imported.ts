import type { Warning } from "../../platform/errors";
import { count, listInWords } from "../../platform/strings";
import { sourceNamed } from "./sources";

export interface ImportRequest {
  host: string;
  /** A file or folder, wherever its sessions ran. Without one, this workspace's sessions are sought where the host keeps them. */
  paths?: string[];
  /** The person says that these paths hold their own sessions, whatever git shows. */
  mine?: boolean;
  /** The editor's own storage folder for this workspace. */
  storage?: string;
}

export interface ImportProgress {
  /** `importing` counts bytes, and `digesting` has no measure. */
  phase: "importing" | "digesting";
  done: number;
  total: number;
}

export interface Imported {
  host: string;
  /** Files found, and those of them that have not changed since they were imported. */
  files: number;
  unchanged: number;
  /** For files that are kept in the project: how many were not made in this clone. */
  someoneElses?: number;
  /** Sessions that had something new, and the new events in them. */
  sessions: number;
  recorded: number;
  /** Memory files that were new or changed. */
  notes: number;
  /** Events that were not recorded, and how many for each reason. */
  skipped: number;
  reasons: Record<string, number>;
  /** Lines of a kind that we do not know, that are cut off or not JSON, and that are over the limit. */
  passedOver: { unknown: number; unreadable: number; overlong: number };
  /** What all of memory now holds, with the paths of its insights. Missing when digests are turned off. */
  found?: { digests: number; fixes: number; inbox: number; insights: string[] };
  warnings: Warning[];
}

export function describeImport({ host, files, someoneElses, sessions, recorded, notes, passedOver, found }: Imported): string[] {
  const { title } = sourceNamed(host);
  const brought = [
    recorded > 0 && `${count(recorded, "event")} from ${count(sessions, `${title} session`)}`,
    notes > 0 && count(notes, "memory file"),
  ].filter(Boolean);
  const { unknown, unreadable, overlong } = passedOver;
  const lines = [
    unknown && `${unknown} of an unknown kind`,
    unreadable && `${unreadable} cut off or not JSON`,
    overlong && `${overlong} too long`,
  ];
  const held = found
    ? [
        count(found.digests, "session digest"),
        count(found.fixes, "proven fix", "proven fixes"),
        `${count(found.inbox, "note")} in its inbox`,
      ]
    : [];
  return [
    brought.length > 0 ? `Imported ${brought.join(", and ")}.` : `Nothing new in ${count(files, `${title} file`)}.`,
    someoneElses &&
      recorded > 0 &&
      `Git does not show ${count(someoneElses, "file")} to have been made in this clone. Such history counts as someone else's: it is searched, and nothing is learnt from it. If it is yours, run \`memory import ${host} --mine PATH\`.`,
    lines.some(Boolean) && `Passed over ${count(unknown + unreadable + overlong, "line")}: ${lines.filter(Boolean).join(", ")}.`,
    found && brought.length > 0 && `Memory now has ${listInWords(held)}.`,
  ].filter((sentence) => typeof sentence === "string");
}
