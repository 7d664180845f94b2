import { markIcon } from "../../api/labels";
import { actionsOnLesson, backlogToOffer, byKind, learningOffer, lessonMarks, originLabelOf } from "../../api/learning-text";
import type { Backlog, Lesson } from "../../api/lessons";
import { withoutTicks } from "../../platform/markdown";
import { clip, count, oneLine } from "../../platform/strings";
import type { RemoteMemory } from "../host/engine-host";
import type { MemoryRoot } from "../roots/memory-root";
import { REMEDIES } from "../status/remedies";
import { askOnce } from "./ask";
import { paged } from "./ranges";
import { details, type TreeNode } from "./tree-node";

/** With more than this, the kinds start folded, so that the other sections stay in view. */
const FEW = 12;
const BACKLOG_MS = 300_000;

/** Lessons come from sessions, or from teammates who shared them. */
export function hasLessonSection({ status }: MemoryRoot): boolean {
  return status !== undefined && (status.lessonNotes > 0 || status.layers.raw.files + status.layers.digest.files > 0);
}

export async function lessonNodes(root: MemoryRoot): Promise<TreeNode[]> {
  const lessons = (await askOnce(root, "lessons")).filter(({ personal }) => !personal);
  const kinds = byKind(lessons).map(({ kind, title, icon, own }): TreeNode => ({
    root,
    key: kind,
    label: title,
    description: `${own.length}`,
    icon,
    expanded: lessons.length <= FEW,
    children: () =>
      paged(
        root,
        own.map((lesson) => lessonNode(root, lesson)),
      ),
  }));
  const nodes = [...kinds, ...(await offerNodes(root, lessons.length))];
  const tooltip = "Rules, how-tos, decisions, gotchas and dead ends show here as they are learnt from your sessions.";
  return nodes.length > 0 ? nodes : [{ root, key: "none", label: "No lessons yet", tooltip }];
}

export function personalSection(root: MemoryRoot): TreeNode[] {
  if (!root.status?.personalNotes) return [];
  const children = async (): Promise<TreeNode[]> =>
    paged(
      root,
      (await askOnce(root, "lessons", { personal: true })).map((lesson) => lessonNode(root, lesson)),
    );
  const tooltip = "Your own notes, which your agents are given in every project.";
  return [{ root, key: "Personal", label: "Personal", tooltip, icon: "person", expanded: root.status.personalNotes <= FEW, children }];
}

function lessonNode(root: MemoryRoot, lesson: Lesson): TreeNode {
  const { id, text, quote, path, staleReason } = lesson;
  return {
    root,
    key: `lesson ${id}`,
    label: oneLine(withoutTicks(text), 200),
    description: details(...lessonMarks(lesson)),
    tooltip: [text, `${originLabelOf(lesson).title}${quote ? `: “${clip(quote, 400)}”` : "."}`, staleReason].filter(Boolean).join("\n\n"),
    icon: markIcon(lesson) ?? originLabelOf(lesson).icon,
    opens: { path },
    traits: actionsOnLesson(lesson).map((action) => `${action}Lesson` as const),
    lesson,
  };
}

async function offerNodes(root: MemoryRoot, lessons: number): Promise<TreeNode[]> {
  const backlog = await backlogToOffer(root.settings, () => recentBacklog(root, lessons));
  if (!backlog) return [];
  const label = `Learn from ${count(backlog.sessions, "session")}…`;
  const action = REMEDIES.learn;
  return [{ root, key: "learn", label, tooltip: learningOffer(backlog), icon: "sparkle", action }];
}

const backlogs = new WeakMap<RemoteMemory, { stamp: string; until: number; backlog: Promise<Backlog | undefined> }>();

/** Counting reads every unread record, so it is done again only when a record or a lesson has come or gone, or after some minutes. */
function recentBacklog({ memory, status }: MemoryRoot, lessons: number): Promise<Backlog | undefined> {
  const [known, stamp] = [backlogs.get(memory), `${status?.layers.raw.files} ${lessons}`];
  if (known?.stamp === stamp && Date.now() < known.until) return known.backlog;
  // The lessons are listed even if this fails.
  const backlog = memory.call("backlog").catch(() => undefined);
  backlogs.set(memory, { stamp, until: Date.now() + BACKLOG_MS, backlog });
  return backlog;
}
