import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Moment } from "../api/delivery";
import type { LessonState } from "../api/lessons";
import type { Destination, PanelFolder, Tab } from "../vscode/panel/messages";
import type { DayRange } from "./timeline/bars";

export const RESULTS_STEP = 15;

/** What the user has chosen. The editor keeps it while the page is hidden, and across restarts. An empty text is no choice. */
export interface View {
  tab: Tab;
  query: string;
  folder: string;
  layer: string;
  agent: string;
  since: string;
  limit: number;
  /** By key, what the user has opened or closed. */
  unfolded: Record<string, boolean>;
  lessonState?: LessonState;
  maxTokens?: number;
  /** What the Context tab previews, where that is not a question, for which agent, and what was typed for each moment. */
  moment?: Moment;
  host?: string;
  typed?: Partial<Record<Moment, string>>;
  timeline: TimelineView;
  /** The names of the profiles to compare, in the order of their columns. */
  compared?: string[];
  stagesShown?: boolean;
}

export interface TimelineView {
  /** `OVERVIEW`, or the kinds of event to list. */
  show: string;
  agent: string;
  file: string;
  session: string;
  /** Each lies inside the one before, and the last is the filter. */
  periods: DayRange[];
  /** One for each page that was turned. */
  cursors: string[];
}

export const OVERVIEW = "overview";
export const WHOLE_TIMELINE: TimelineView = { show: OVERVIEW, agent: "", file: "", session: "", periods: [], cursors: [] };
export const NO_FILTERS = { layer: "", agent: "", since: "" };
export const FIRST_RESULTS = { limit: RESULTS_STEP, unfolded: {} };
export const FIRST_VIEW: View = { tab: "search", query: "", folder: "", ...NO_FILTERS, ...FIRST_RESULTS, timeline: WHOLE_TIMELINE };

/** Filters that were left on must not hide what a command asks for. */
export function changesFor({ tab, query, folder, file = "", session = "" }: Destination): Partial<View> {
  return {
    tab,
    ...(folder && { folder }),
    ...(query !== undefined && { query, folder: "", ...NO_FILTERS, ...FIRST_RESULTS }),
    ...(tab === "lessons" && { lessonState: "live" }),
    ...(tab === "context" && query !== undefined && { moment: undefined }),
    ...(tab === "timeline" && { timeline: { ...WHOLE_TIMELINE, file, session, ...(file && { show: "" }) } }),
  };
}

export interface Panel {
  view: View;
  change: (changes: Partial<View>) => void;
  folders: PanelFolder[];
  /** For a tab that shows one folder at a time. */
  current: PanelFolder;
}

export const PanelContext = createContext<Panel | undefined>(undefined);

export function usePanel(): Panel {
  return useContext(PanelContext) as Panel;
}

export function useUnfolded(key: string, byDefault = false): [boolean, (unfolded: boolean) => void] {
  const { view, change } = usePanel();
  return [view.unfolded[key] ?? byDefault, (unfolded) => change({ unfolded: { ...view.unfolded, [key]: unfolded } })];
}
