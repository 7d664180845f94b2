import type { Fix } from "../../api/archive";
import type { EntryAction } from "../../api/curation";
import type { MarkedEntry } from "../../api/entry";
import { factsLine } from "../../api/labels";
import type { LessonAction } from "../../api/learning-text";
import type { Lesson } from "../../api/lessons";
import type { MemoryRoot } from "../roots/memory-root";
import type { StatusAction } from "../status/remedies";

/** What a row allows and what it is, for the `when` clauses that choose its menu. */
export type Trait = EntryAction | `${LessonAction}Lesson` | "inbox" | "todo" | "done" | "contradiction" | "fix" | "session" | "playbook";

export interface TreeNode {
  root: MemoryRoot;
  /** Tells it from its siblings, and is stable, so that what is unfolded or focused stays so through a change. */
  key: string;
  label: string;
  description?: string;
  tooltip?: string;
  icon?: string;
  /** Whether it starts unfolded. */
  expanded?: boolean;
  /** Called only while it is unfolded. */
  children?: () => TreeNode[] | Promise<TreeNode[]>;
  opens?: { path: string; line?: number };
  action?: StatusAction;
  traits?: Trait[];
  entry?: MarkedEntry;
  lesson?: Lesson;
  fix?: Fix;
  session?: string;
}

export function details(...parts: (string | false | undefined)[]): string | undefined {
  return factsLine(parts) || undefined;
}
