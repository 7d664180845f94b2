import { withLock } from "../../platform/lock";
import { makeLocalFolder } from "../store/folders";
import type { Layout } from "../store/layout";

export function withCaptureLock<Result>(layout: Layout, work: () => Result | Promise<Result>): Promise<Result> {
  makeLocalFolder(layout);
  return withLock(layout.localFile("capture.lock"), work);
}
