import type { FunctionComponent, VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { PanelFolder, Tab } from "../vscode/panel/messages";
import { NO_FOLDER } from "../vscode/roots/root-state";
import { CompareTab } from "./compare/compare-tab";
import { ContextTab } from "./context/context-tab";
import { GivenTab } from "./given/given-tab";
import { host, onMemoryChange } from "./host";
import { LessonsTab } from "./lessons/lessons-tab";
import { Icon } from "./parts/icons";
import { focusStart, forgetFocus, indexAfterKey, keepFocusAcrossVisits } from "./parts/keyboard";
import { Remarks } from "./parts/remarks";
import { save, saved } from "./saved";
import { SearchTab } from "./search/search-tab";
import { TimelineTab } from "./timeline/timeline-tab";
import { changesFor, PanelContext, type View } from "./view";

const TABS: Record<Tab, { label: string; icon: string; Content: FunctionComponent }> = {
  search: { label: "Search", icon: "search", Content: SearchTab },
  lessons: { label: "Lessons", icon: "mortar-board", Content: LessonsTab },
  context: { label: "Context", icon: "layers", Content: ContextTab },
  given: { label: "Given", icon: "output", Content: GivenTab },
  timeline: { label: "Timeline", icon: "history", Content: TimelineTab },
  compare: { label: "Compare", icon: "split-horizontal", Content: CompareTab },
};

export function App(): VNode | null {
  const [view, setView] = useState(saved.view);
  const [folders, setFolders] = useState<PanelFolder[]>();
  const [arrivals, setArrivals] = useState(0);
  const change = (changes: Partial<View>): void => {
    save({ view: { ...saved.view, ...changes } });
    setView(saved.view);
  };

  useEffect(() => {
    const readState = async (): Promise<void> => {
      const { folders, destination } = await host.state();
      if (destination) change(changesFor(destination));
      if (saved.view.folder && !folders.some(({ folder }) => folder === saved.view.folder)) change({ folder: "" });
      setFolders(folders);
      if (destination) setArrivals((count) => count + 1);
    };
    void readState();
    keepFocusAcrossVisits();
    return onMemoryChange(() => void readState());
  }, []);
  useLayoutEffect(() => {
    forgetFocus();
    if (document.hasFocus()) focusStart();
  }, [arrivals, folders === undefined]);

  if (!folders) return null;
  if (folders.length === 0) return <Remarks remarks={[{ severity: "info", text: NO_FOLDER }]} />;
  const current = folders.find(({ folder }) => folder === view.folder) ?? folders.find(({ started }) => started) ?? folders[0];
  const { Content } = TABS[view.tab];
  return (
    <PanelContext.Provider value={{ view, change, folders, current }}>
      <Tabs selected={view.tab} select={(tab) => change({ tab })} />
      <div role="tabpanel" id="content" aria-labelledby={`tab-${view.tab}`}>
        <Content />
      </div>
    </PanelContext.Provider>
  );
}

function Tabs({ selected, select }: { selected: Tab; select: (tab: Tab) => void }): VNode {
  const tabs = Object.keys(TABS) as Tab[];
  const onKeyDown = (event: KeyboardEvent): void => {
    const next = indexAfterKey(event, tabs.indexOf(selected), tabs.length, "horizontal");
    if (next === undefined) return;
    select(tabs[next]);
    document.getElementById(`tab-${tabs[next]}`)?.focus();
  };
  return (
    <div class="tabs column" role="tablist" aria-label="Memory" onKeyDown={onKeyDown}>
      {tabs.map((tab) => (
        <button
          key={tab}
          id={`tab-${tab}`}
          role="tab"
          aria-controls="content"
          aria-selected={tab === selected}
          tabIndex={tab === selected ? 0 : -1}
          onClick={() => select(tab)}
        >
          <Icon name={TABS[tab].icon} />
          {TABS[tab].label}
        </button>
      ))}
    </div>
  );
}
