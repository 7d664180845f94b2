import type { VNode } from "preact";
import { LAYERS } from "../../api/entry";
import { LAYER_LABELS, RECENT_PERIODS } from "../../api/labels";
import { count } from "../../platform/strings";
import { host } from "../host";
import { AgentSelect, FolderSelect, QueryBox, Select, type SelectOption } from "../parts/controls";
import { IconButton } from "../parts/icons";
import { focusStart } from "../parts/keyboard";
import { Remarks } from "../parts/remarks";
import { Scroller } from "../parts/scroller";
import { useAnswer } from "../use-answer";
import { FIRST_RESULTS, NO_FILTERS, RESULTS_STEP, usePanel, type View } from "../view";
import { Cards } from "./cards";

const MOST_RESULTS = 300;
const LAYER_CHOICES: SelectOption[] = [["", "All layers"], ...LAYERS.map((layer): SelectOption => [layer, LAYER_LABELS[layer].many])];
const TIME_CHOICES: SelectOption[] = [["", "Any time"], ...Object.entries(RECENT_PERIODS)];

export function SearchTab(): VNode {
  const { view, change, folders } = usePanel();
  const { query, layer, agent, since, limit } = view;
  const folder = view.folder || undefined;
  const request = { query, folder, layer: layer || undefined, agent: agent || undefined, since: since || undefined };
  const { value: results, failure, busy } = useAnswer(host.results, { ...request, limit });
  const filter = (changes: Partial<View>): void => change({ ...changes, ...FIRST_RESULTS });
  const nameOf = (path: string): string | undefined =>
    folders.length > 1 ? folders.find((each) => each.folder === path)?.name : undefined;
  const clearFilters = (): void => {
    filter(NO_FILTERS);
    focusStart();
  };

  return (
    <>
      <div class="toolbar column" role="search">
        <QueryBox label="Search memory" placeholder="Ask a question or type keywords" />
        <div class="filters">
          <FolderSelect offersAll />
          <Select label="Layer" value={layer} choices={LAYER_CHOICES} onChange={(layer) => filter({ layer })} />
          <AgentSelect folder={folder} value={agent} onChange={(agent) => filter({ agent })} />
          <Select label="Time" value={since} choices={TIME_CHOICES} onChange={(since) => filter({ since })} />
          {(layer || agent || since) && <IconButton icon="clear-all" label="Clear filters" onClick={clearFilters} />}
        </div>
      </div>
      <Scroller list={JSON.stringify(request)} busy={busy}>
        <p class="summary" role="status">
          {results?.summary && <span class="unseen">{count(results.cards.length, "result")}. </span>}
          {results?.summary}
        </p>
        <Remarks remarks={results?.remarks} failure={failure} nameOf={nameOf} />
        {results && <Cards cards={results.cards} label="Results" />}
        {results?.more && limit < MOST_RESULTS && (
          <button class="button more" onClick={() => change({ limit: limit + RESULTS_STEP })}>
            Show More
          </button>
        )}
      </Scroller>
    </>
  );
}
