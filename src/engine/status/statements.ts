import { oneLine } from "../../platform/strings";
import { firstSentenceOf } from "../records/citations";

/** In characters. Less of a line that was cut short could be the start of anything. */
const LEAST_KEPT = 20;

/** A test of whether a text is in one of these statements of digests and insights. A digest sets it after a label or another, and may cut it short. */
export function saidInTest(statements: string[]): (text: string) => boolean {
  const tails = statements
    .map(firstSentenceOf)
    .flatMap((line) => [line, ...Array.from(line.matchAll(/[:;→] /g), ({ index }) => line.slice(index + 2))]);
  const cuts = tails.map((tail) => tail.slice(0, Math.max(tail.lastIndexOf("…"), 0))).filter((kept) => kept.length >= LEAST_KEPT);
  return (text) => {
    const said = oneLine(text).replace(/…$/, "");
    return said !== "" && (tails.some((tail) => tail.startsWith(said)) || cuts.some((kept) => said.startsWith(kept)));
  };
}
