import { withLock } from "../../platform/lock";
import { makeLocalFolder } from "../store/folders";
import type { Layout } from "../store/layout";

/**
 * Whoever needs several locks takes them in this order, or two could wait for each other: learning, archivist, inbox, capture,
 * and last one that guards a single write, such as edit or ledger.
 */
export function withCaptureLock<Result>(layout: Layout, work: () => Result | Promise<Result>): Promise<Result> {
  makeLocalFolder(layout);
  return withLock(layout.localFile("capture.lock"), work);
}
