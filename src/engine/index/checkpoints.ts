const FIRST_GAP_MS = 5000;

/** A long build saves as it goes, so that an interrupted one is not lost. The gaps double, because each save is larger than the last. */
export function checkpointGapMs(savesSoFar: number): number {
  return FIRST_GAP_MS * 2 ** savesSoFar;
}
