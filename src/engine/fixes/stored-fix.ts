import type { Fix, FixResult, Source } from "../../api/archive";
import type { Gap } from "../capture/gaps";
import type { RecordedEvent } from "../records/event-kinds";
import { newLastingId } from "../store/entry-id";
import { findFixes, type ProvenFix } from "./find-fixes";

/** A fix with what the archivist needs besides what people are shown. */
export interface StoredFix {
  fix: Fix;
  /** The failure's excerpt, for matching. */
  output: string;
  routine: boolean;
  session: string;
  /** The ids that this failure's fix has when another file leads it. */
  otherIds: string[];
  /** Another face of a bug that an earlier fix stands for. */
  isEcho: boolean;
  sources: { failure: Source; changes: Source[]; proof: Source };
}

export type StoredFlake = FixResult["flaky"][number] & { output: string; session: string; sources: Source[] };

export interface Proven {
  fixes: StoredFix[];
  flaky: StoredFlake[];
}

/** A mark or a note that hangs on a failure's fix stays with it. */
export function idInUse(ids: string[], isInUse: (id: string) => boolean): string {
  return ids.find(isInUse) ?? ids[0];
}

/** What first passed in this time. `events` reach further on both sides. */
export function provenIn({ since, before }: { since: number; before: number }, events: RecordedEvent[], gaps: Gap[]): Proven {
  const isWithin = (time: number): boolean => time >= since && time < before;
  if (!events.some(({ type, time }) => type === "exec" && isWithin(time))) return { fixes: [], flaky: [] };
  const { fixes, flaky } = findFixes(
    events.sort((one, other) => one.time - other.time),
    gaps,
    since,
    before,
  );
  return {
    fixes: fixes.filter(({ firstPassed }) => isWithin(firstPassed)).map(file),
    flaky: flaky
      .filter(({ proof }) => isWithin(proof.time))
      .map((run) => ({
        ...outcomeOf(run),
        output: run.failure.output,
        session: run.proof.session,
        sources: [run.failure.source, run.proof.source],
      })),
  };
}

function outcomeOf({ failure, proof, error }: Pick<ProvenFix, "failure" | "proof" | "error">): FixResult["flaky"][number] {
  const reference = ({ source }: RecordedEvent): string => `${source.path}:${source.startLine}`;
  // Without a `| tail` that only one of the runs had.
  const command = failure.command.startsWith(proof.command) ? proof.command : failure.command;
  return { command, error, time: new Date(proof.time).toISOString(), source: reference(failure), proof: reference(proof) };
}

function file(proven: ProvenFix): StoredFix {
  const { failure, proof, files, steps, leftOut, routine, isPartial, isEcho } = proven;
  const diffs = files.map(({ path, diff }) => ({ path, diff }));
  const [id, ...otherIds] = proven.touched.map((path) =>
    newLastingId(JSON.stringify([failure.agent, failure.session, failure.time, failure.command, failure.output, path])),
  );
  return {
    fix: {
      id,
      ...outcomeOf(proven),
      files: diffs.map(({ path }) => path),
      diffs,
      steps: steps.map(({ command }) => command),
      ...(leftOut > 0 && { leftOut }),
      ...(isPartial && { isPartial }),
      agent: proof.agent,
    },
    output: failure.output,
    routine,
    session: proof.session,
    otherIds,
    isEcho,
    sources: {
      failure: failure.source,
      changes: [...files.flatMap(({ edits }) => edits), ...steps].map(({ source }) => source),
      proof: proof.source,
    },
  };
}
