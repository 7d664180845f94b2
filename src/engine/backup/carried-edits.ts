import { blockHash, merge, splitIntoBlocks } from "../digest/documents/merge";
import { PublisherState, STATE_FILE } from "../digest/documents/publisher-state";
import type { Layout } from "../store/layout";
import { contentHash } from "../text/hashes";

/** Carries over what a person did to digests and insights. The rest of those files, the archivist writes again. */
export class CarriedEdits {
  private readonly here: PublisherState;
  private readonly there: PublisherState;

  constructor(
    private readonly layout: Layout,
    carried?: Buffer,
  ) {
    this.here = PublisherState.read(layout.localFile(STATE_FILE));
    this.there = new PublisherState(carried?.toString() ?? "");
  }

  /** The carried file is used as it is. */
  adopt(name: string): void {
    const key = keyOf(name);
    const theirs = this.there.get(key);
    if (theirs) this.here.set(key, { ...theirs, input: "" });
  }

  /** The text to append to the present file. Nothing unless both are generated ones. */
  carryOver(name: string, carried: string, present: string): string | undefined {
    const key = keyOf(name);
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
    this.here.save(this.layout.localFile(STATE_FILE));
  }
}

/** As the publisher names a local file. */
function keyOf(name: string): string {
  return contentHash(`:/${name}`);
}
