export function dot(one: Float32Array, other: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < one.length; at++) sum += one[at] * other[at];
  return sum;
}

/** Models' cosines sit in unlike bands. This is 0 at one of a model's thresholds, such as that for related text, and 1 for equal text. */
export function closenessOf(cosine: number, threshold: number): number {
  return (cosine - threshold) / (1 - threshold);
}

export function lengthOf(vector: Float32Array): number {
  return Math.sqrt(dot(vector, vector));
}
