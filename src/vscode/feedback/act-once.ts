import { MemoryError } from "../../platform/errors";

/** By root and row, the last action that was begun on it. One that fails is not kept. */
const latest = new WeakMap<object, Map<string, { action: string; isDone: boolean }>>();

/**
 * A row stays on show for a moment after an action, and may be clicked again. That does nothing while the first click is at work,
 * and is no error if the first has taken the entry away. Otherwise it runs, since the first may have been undone.
 */
export async function actOnce(root: object, id: string, action: string, work: () => unknown): Promise<void> {
  const rows = latest.get(root) ?? new Map<string, { action: string; isDone: boolean }>();
  latest.set(root, rows);
  const before = rows.get(id);
  if (before?.action === action && !before.isDone) return;
  const attempt = { action, isDone: false };
  rows.set(id, attempt);
  try {
    await work();
  } catch (error) {
    if (before?.action === action && error instanceof MemoryError && error.code === "not_found") return;
    if (rows.get(id) === attempt) rows.delete(id);
    throw error;
  } finally {
    attempt.isDone = true;
  }
}
