import type { Erased, EraseRequest } from "../../api/archive";
import { decodeText, splitLines } from "../../platform/decode-text";
import { MemoryError } from "../../platform/errors";
import { inAllCheckouts, SPARE_COPIES } from "../../workspace/worktree";
import type { DeletedNote } from "../backup/deleted-notes";
import { SpareCopy } from "../backup/spare-copy";
import type { SpareCopyUpdater } from "../backup/spare-copy-updater";
import type { Layout } from "../store/layout";
import { assertNotMixed } from "../store/tracked";
import { matcherFor } from "../text/escaped-match";

/** Runs an erasure so that it reaches the spare copy too. It cannot reach into files that wait to be restored. */
export async function reachingSpareCopy(
  request: EraseRequest,
  { layout, spareCopy }: { layout: Layout; spareCopy: SpareCopyUpdater },
  erase: () => Promise<Erased>,
): Promise<Erased> {
  assertNotMixed(layout);
  spareCopy.update();
  spareCopy.assertNoneVanished("erase");
  const result = await erase().finally(() => spareCopy.flush());
  if (spareCopy.fault)
    throw new MemoryError(
      "storage",
      `${spareCopy.fault.message} Delete ${SPARE_COPIES}/ in the git folder, which may still hold the text.`,
    );
  return { ...result, items: [...result.items, ...eraseDeletedNotes(request, result, layout)] };
}

/** A deleted note goes whole if it holds the text, or is a version of a file that was erased from. */
function eraseDeletedNotes({ matching, confirmed }: EraseRequest, { items }: Erased, layout: Layout): Erased["items"] {
  const holds = matching === undefined ? undefined : matcherFor(matching);
  const pathOf = ({ name }: DeletedNote): string => `${layout.folder}/${name}`;
  const isReached = (note: DeletedNote): boolean | undefined =>
    items.some(({ path }) => path === pathOf(note)) || holds?.(splitLines(decodeText(note.read())).join("\n"));
  return SpareCopy.of(layout, inAllCheckouts(layout.localRoot)).flatMap(({ deleted }) => {
    const found = deleted.all().filter(isReached);
    if (confirmed) deleted.remove(found);
    return found.map((note) => ({
      path: pathOf(note),
      startLine: 1,
      endLine: 1,
      text: "A deleted version of this note, in the spare copy",
    }));
  });
}
