import { setTimeout as sleep } from "node:timers/promises";
import type { ChangedFile, GitRewrite } from "../../../api/events";
import { relativePath } from "../../../platform/paths";
import { textOfBlob } from "../../../workspace/git";
import type { Layout } from "../../store/layout";
import { blobIn } from "./find-operations";
import { fileKey, GitWork } from "./git-work";

const WAIT = { stepMs: 100, steps: 50 };
const MOST = { texts: 40, bytes: 256 * 1024 };

/** Which of the files that an editor saw change were written by git, and what a person did to them on either side of that. */
export async function rewrittenByGit(files: ChangedFile[], layout: Layout): Promise<GitRewrite[]> {
  let work = new GitWork(layout);
  for (let step = 0; work.isBusy && step < WAIT.steps; step++) work = await sleep(WAIT.stepMs).then(() => new GitWork(layout));
  const { root } = work;
  const operations = work.recent.map((each) => ({ ...each, files: new Set(each.files) }));
  let room = MOST.texts;
  /** Null where the trees lack the file, and nothing where its text is not to be had. */
  const textIn = (trees: string[], name: string): string | null | undefined => {
    if (room-- <= 0) return undefined;
    const blob = blobIn(root, trees, name);
    return !blob ? null : blob.size > MOST.bytes ? undefined : textOfBlob(root, blob.hash);
  };
  return files.flatMap(({ path, seenAt, changedAt }): GitRewrite[] => {
    const name = relativePath(root, layout.fileOf(path));
    const own = operations.filter(({ at, files: keys }) => at >= seenAt && keys.has(fileKey(name)));
    const isWrite = ({ left, took }: (typeof own)[number]): boolean => left.length > 0 || took.length === 0;
    const last = own.findLast(isWrite);
    if (!last) return [];
    const taking = own.slice(0, own.findIndex(isWrite) + 1).findLast(({ took }) => took.length > 0);
    const taken = taking && textIn(taking.took, name);
    // Only the newest operation is sure to be timed to less than a second.
    const mayHaveChanged = changedAt === undefined || changedAt > last.at - (last === operations.at(-1) ? 0 : 1000);
    const left = mayHaveChanged && last.left.length > 0 ? textIn(last.left, name) : undefined;
    return [{ path, left, ...(typeof taken === "string" && { taken: { text: taken, at: own[0].at } }) }];
  });
}
