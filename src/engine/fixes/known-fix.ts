import type { Fix } from "../../api/archive";
import { MemoryError } from "../../platform/errors";
import { mayRecur } from "./routine";
import { bugKeyOf, isOneStep } from "./same-fix";
import type { StoredFix } from "./stored-fix";

/** What is at hand for every fix, as a row, since a year has tens of thousands. The first id is its own, and spaces part them. */
export type Brief = [ids: string, session: string, agent: string, time: number, bug: string, traits: number];

const TRAITS = { isLasting: 1, mayRecur: 2, isOneStep: 4 };

export function briefOf({ fix, otherIds, session, routine, isEcho }: StoredFix): Brief {
  const traits =
    (routine || isEcho ? 0 : TRAITS.isLasting) + (mayRecur(fix) ? TRAITS.mayRecur : 0) + (isOneStep(fix) ? TRAITS.isOneStep : 0);
  return [[fix.id, ...otherIds].join(" "), session, fix.agent, Date.parse(fix.time), bugKeyOf(fix), traits];
}

/** A fix that is chosen by its brief. Asking for `fix` or `sources` reads its day's file. */
export class KnownFix {
  readonly session: string;
  readonly agent: string;
  readonly time: number;
  /** Equal for the same cure of the same error. */
  readonly bug: string;
  /** The same cure has ended the same error again since. */
  recurs = false;
  private found?: StoredFix;

  constructor(
    readonly id: string,
    private readonly brief: Brief,
    /** Its stamp changes with anything that a fix of that day says. */
    readonly day: { stamp: string; fixes: () => StoredFix[] },
  ) {
    this.session = brief[1];
    this.agent = brief[2];
    this.time = brief[3];
    this.bug = brief[4];
  }

  /** Neither routine nor another face of an earlier one. */
  get isLasting(): boolean {
    return (this.brief[5] & TRAITS.isLasting) > 0;
  }

  get mayRecur(): boolean {
    return (this.brief[5] & TRAITS.mayRecur) > 0;
  }

  get isOneStep(): boolean {
    return (this.brief[5] & TRAITS.isOneStep) > 0;
  }

  get fix(): Fix {
    return { ...this.stored.fix, id: this.id };
  }

  get sources(): StoredFix["sources"] {
    return this.stored.sources;
  }

  private get stored(): StoredFix {
    this.found ??= this.day.fixes().find(({ fix }) => this.brief[0].startsWith(fix.id));
    if (!this.found) throw new MemoryError("storage", "The records changed while they were being read. Try again.");
    return this.found;
  }
}

/** The first fix of each bug, without the routine ones. It notes on each whether its bug came back. */
export function oneForEachBug(fixes: KnownFix[]): KnownFix[] {
  const bugs = new Map<string, KnownFix>();
  for (const known of fixes.filter(({ isLasting }) => isLasting)) {
    const first = bugs.get(known.bug);
    if (first) first.recurs = true;
    else bugs.set(known.bug, known);
  }
  return [...bugs.values()];
}
