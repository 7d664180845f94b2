import { closenessOf, dot } from "../../../platform/vectors";

/** One short statement. It has no vector when the model is off, or does not know its language. */
export interface Claim {
  text: string;
  vector?: Float32Array;
}

export interface Closeness {
  /** From this cosine up, two statements probably say the same, unless their words show otherwise. */
  paraphraseCosine: number;
}

/** 0 at the model's bar for a paraphrase and 1 for identical vectors, so that one rule suits every model. Without vectors, far below 0. */
export function nearness({ vector: one }: Claim, { vector: other }: Claim, closeness?: Closeness): number {
  return closeness && one && one.length === other?.length ? closenessOf(dot(one, other), closeness.paraphraseCosine) : -Infinity;
}
