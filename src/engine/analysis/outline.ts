import { once } from "../../platform/once";
import { firstWordsOf, partsOf } from "../shell/command-key";
import { POINT_LISTS, type Analysis } from "./analyse";

/** Every record has these, and few runs need those of an old one. */
const DETAILS = ["tasks", "files", "tools", "lastRuns", "wanted", "done", "ended"] as const;

export const OUTLINED_LISTS = POINT_LISTS.filter((list): list is keyof AnalysisOutline & typeof list => !isDetail(list));

export type Details = Pick<Analysis, (typeof DETAILS)[number]>;

/** The small part of an analysis, which is at hand for every record. */
export interface AnalysisOutline extends Omit<Analysis, keyof Details> {
  /** Its `names`, one to a line. They are most of an outline, and few runs need them. */
  nameLines: [files: string, commands: string];
}

/** Its details are read when one is first asked for. Spreading it leaves them out, so change one with `revised`, or spread `wholeOf` it. */
export type OutlinedAnalysis = AnalysisOutline &
  Details & {
    /** The paths that changed, and the first words of the commands that ran. */
    readonly names: { files: string[]; commands: string[] };
  };

export const NO_DETAILS: Details = { tasks: [], files: [], tools: [], lastRuns: [] };

export function outlineOf(analysis: Analysis): AnalysisOutline {
  const commands = analysis.lastRuns.flatMap(({ command }) => partsOf(command)).map(firstWordsOf);
  return { ...withoutDetails(analysis), nameLines: [analysis.files.map(({ text }) => text).join("\n"), [...new Set(commands)].join("\n")] };
}

const READ = Symbol("read");
/** The getters are inherited, so that making thousands of analyses costs next to nothing. */
const GETTERS = Object.defineProperties(
  {},
  {
    ...Object.fromEntries(
      DETAILS.map((key) => [
        key,
        {
          get(this: { [READ]: () => Details }): unknown {
            return this[READ]()[key];
          },
        },
      ]),
    ),
    names: {
      get(this: AnalysisOutline): OutlinedAnalysis["names"] {
        const [files, commands] = this.nameLines.map((lines) => (lines ? lines.split("\n") : []));
        return { files, commands };
      },
    },
  },
);

export function withDetails(outline: AnalysisOutline, read: () => Details): OutlinedAnalysis {
  return Object.assign(Object.create(GETTERS) as OutlinedAnalysis, outline, { [READ]: once(read) });
}

/** A plain copy, with its details. */
export function wholeOf(analysis: OutlinedAnalysis): Analysis {
  // The names are made from its lists, so a copy would outlive an erasure from those.
  const rest = { ...withoutDetails(analysis), nameLines: undefined };
  return { ...rest, ...(Object.fromEntries(DETAILS.map((key) => [key, analysis[key]])) as Details) };
}

export function revised(analysis: OutlinedAnalysis, outline: Partial<AnalysisOutline>, details?: () => Partial<Details>): OutlinedAnalysis {
  return withDetails({ ...withoutDetails(analysis), ...outline }, () => ({ ...wholeOf(analysis), ...details?.() }));
}

function withoutDetails<Whole extends Analysis>(analysis: Whole): Omit<Whole, keyof Details> {
  const rest: Partial<Whole> = {};
  for (const key in analysis) if (!isDetail(key)) rest[key] = analysis[key];
  return rest as Whole;
}

function isDetail(key: string): boolean {
  return (DETAILS as readonly string[]).includes(key);
}
