import { useEffect, useRef, useState } from "preact/hooks";
import { host, onMemoryChange } from "../host";
import { takeTurns, type TrialOutcome } from "./take-turns";

const TYPING_PAUSE_MS = 200;

export interface Trials {
  /** An answer to an earlier query stays on show, as `outdated`, while the next is fetched. */
  outcomeOf: (profile: string) => TrialOutcome & { outdated: boolean };
  again: () => void;
}

const rest = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Starts over when the request or the memory changes, and stops when the tab is left. */
export function useTrials(folder: string, query: string, profiles: string[]): Trials {
  const [outcomes, setOutcomes] = useState(new Map<string, TrialOutcome & { query: string }>());
  const [round, setRound] = useState(0);
  const underWay = useRef<Promise<unknown>>(Promise.resolve());

  useEffect(() => {
    const stop = new AbortController();
    let queued = false;
    // Changes wait for the run under way, or steady recording would keep the last column from ever having its turn.
    const run = (): void => {
      if (queued) return;
      queued = true;
      underWay.current = Promise.all([underWay.current, rest(TYPING_PAUSE_MS)]).then(() => {
        queued = false;
        return takeTurns(profiles, {
          ask: (profile) => host.trial({ folder, profile, query }),
          show: (profile, outcome) => setOutcomes((all) => new Map(all).set(`${folder} ${profile}`, { ...outcome, query })),
          rest: (ms) => Promise.race([rest(ms), stopped]),
          signal: stop.signal,
        });
      });
    };
    const stopped = new Promise<void>((resolve) => stop.signal.addEventListener("abort", () => resolve()));
    const stopListening = onMemoryChange(run);
    run();
    return () => {
      stopListening();
      stop.abort();
    };
  }, [folder, query, JSON.stringify(profiles), round]);

  return {
    outcomeOf: (profile) => {
      const outcome = outcomes.get(`${folder} ${profile}`);
      return { ...outcome, outdated: outcome?.query !== query };
    },
    again: () => {
      setOutcomes(new Map());
      setRound(round + 1);
    },
  };
}
