import { blockHash, merge, splitIntoBlocks } from "../digest/documents/merge";
import { PublisherState } from "../digest/documents/publisher-state";
import { ARCHIVIST_FILES, type Layout } from "../store/layout";

/** Carries over what a person did to digests and insights. The rest of those files, the archivist writes again. */
export class CarriedEdits {
  private readonly here: PublisherState;
  private readonly there: PublisherState;

  constructor(
    private readonly layout: Layout,
    carried?: Buffer,
  ) {
    this.here = PublisherState.read(layout.localFile(ARCHIVIST_FILES.generated));
    this.there = new PublisherState(carried?.toString() ?? "");
  }

  /** The carried file is used as it is. */
  adopt(path: string): void {
    const key = this.layout.keyOf(path);
    const theirs = this.there.get(key);
    if (theirs) this.here.set(key, { ...theirs, input: "" });
  }

  /** The text to append to the present file. Nothing unless both are generated ones. */
  carryOver(path: string, carried: string, present: string): string | undefined {
    const key = this.layout.keyOf(path);
    const [theirs, ours] = [this.there.get(key), this.here.get(key)];
    if (!theirs || !ours) return undefined;
    const { taken } = merge({ fields: [], blocks: [] }, carried, theirs).authorship;
    this.here.set(key, { ...ours, taken: [...new Set([...ours.taken, ...taken])], input: "" });
    const known = new Set([...theirs.blocks.map(([, hash]) => hash), ...splitIntoBlocks(present).blocks.map(blockHash)]);
    return splitIntoBlocks(carried)
      .blocks.flatMap((text) => (known.has(blockHash(text)) ? [] : `\n${text}\n`))
      .join("");
  }

  save(): void {
    this.here.proposals = { ...this.there.proposals, ...this.here.proposals };
    this.here.hasLessons &&= this.there.hasLessons;
    this.here.save(this.layout.localFile(ARCHIVIST_FILES.generated));
  }
}
