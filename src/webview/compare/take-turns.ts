import type { TrialReport } from "../../vscode/panel/messages";

/** The rests after rounds in which nothing advanced. After the last, asking stops. */
const RESTS_MS = [500, 1000, 2000, 4000, 8000];

export interface TrialOutcome {
  report?: TrialReport;
  failure?: string;
  /** Its index is unfinished and has stopped growing. */
  stalled?: boolean;
}

export interface Turns {
  ask: (profile: string) => Promise<TrialReport>;
  show: (profile: string, outcome: TrialOutcome) => void;
  rest: (ms: number) => Promise<void>;
  signal: AbortSignal;
}

/** Asks until each profile has answered, since a call builds only part of an index. One at a time, or each would be timed with the others' work. */
export async function takeTurns(profiles: string[], { ask, show, rest, signal }: Turns): Promise<void> {
  const unfinished = new Map<string, TrialReport | undefined>(profiles.map((profile) => [profile, undefined]));
  let idleRounds = 0;
  while (unfinished.size > 0) {
    let advanced = false;
    for (const [profile, before] of unfinished) {
      if (signal.aborted) return;
      const outcome = await ask(profile).then(
        (report): TrialOutcome => ({ report }),
        ({ message }: Error): TrialOutcome => ({ failure: message }),
      );
      if (signal.aborted) return;
      show(profile, outcome);
      const { report } = outcome;
      if (!report || report.cards) unfinished.delete(profile);
      else unfinished.set(profile, report);
      advanced ||= !unfinished.has(profile) || report?.holdings?.pending !== before?.holdings?.pending;
      // What it waits for, such as embedding, is moving on.
      if (report?.remarks[0]?.text !== before?.remarks[0]?.text) idleRounds = 0;
    }
    idleRounds = advanced ? 0 : idleRounds + 1;
    if (idleRounds > RESTS_MS.length) break;
    if (idleRounds > 0) await rest(RESTS_MS[idleRounds - 1]);
  }
  for (const [profile, report] of unfinished) show(profile, { report, stalled: true });
}
