import type { VNode } from "preact";
import { useId, useMemo } from "preact/hooks";
import { withoutPinMark } from "../../api/entry";
import { LAYER_LABELS, markNames } from "../../api/labels";
import type { Card } from "../../vscode/panel/messages";
import { host } from "../host";
import { Icon } from "../parts/icons";
import { highlighted } from "../parts/highlight";
import { foldingKeys, onRowKeys } from "../parts/keyboard";
import { MarkBadges } from "../parts/mark-badges";
import { Remarks } from "../parts/remarks";
import { renderMarkdown } from "../parts/render-markdown";
import { useAnswer } from "../use-answer";
import { useUnfolded } from "../view";
import { Actions, CardFacts } from "./card-parts";

/** `under` is the key of the card whose sources these are. */
export function Cards({ cards, label, under = "" }: { cards: Card[]; label: string; under?: string }): VNode {
  return (
    <div class="cards" role="list" aria-label={label}>
      {cards.map((card) => {
        const key = `${under}/${card.folder}/${card.entry.id}`;
        return <CardRow key={key} id={key} card={card} />;
      })}
    </div>
  );
}

function CardRow({ id, card }: { id: string; card: Card }): VNode {
  const { folder, entry, name, line, words } = card;
  const [unfolded, setUnfolded] = useUnfolded(id, card.detail === "full");
  const [stepped, setStepped] = useUnfolded(`${id} step`);
  const bodyId = useId();
  const step = entry.layer === "raw" ? "Surrounding lines" : entry.hasSources ? "Sources" : undefined;
  const open = (): void => void host.open({ folder, path: entry.path, line });

  const onKeyDown = onRowKeys({
    ...foldingKeys(unfolded, setUnfolded),
    enter: open,
    arrowright: () => (unfolded ? setStepped(step !== undefined) : setUnfolded(true)),
    arrowleft: () => (unfolded && stepped ? setStepped(false) : setUnfolded(false)),
  });
  const unfoldUnlessSelecting = (): void => void (getSelection()?.isCollapsed !== false && setUnfolded(true));

  return (
    <div
      class={`card ${unfolded ? "full" : card.detail === "reference" ? "reference" : "snippet"}`}
      role="listitem"
      data-row
      tabIndex={-1}
      aria-label={`${LAYER_LABELS[entry.layer].one}: ${name}`}
      aria-describedby={bodyId}
      onKeyDown={onKeyDown}
    >
      <div class="head">
        <button class="twisty" tabIndex={-1} aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
          <Icon name={unfolded ? "chevron-down" : "chevron-right"} />
          <span class={`layer ${entry.layer}`} title={LAYER_LABELS[entry.layer].one}>
            <Icon name={LAYER_LABELS[entry.layer].icon} />
          </span>
          <span class="name" title={entry.title}>
            {highlighted(name, words)}
          </span>
        </button>
        <MarkBadges names={markNames(card.entry)} />
        <Actions card={card} open={open} />
      </div>
      <div class="body">
        {entry.stale && (
          <Remarks remarks={[{ severity: "warning", text: entry.staleReason ?? "The code that this is about has changed." }]} />
        )}
        <div id={bodyId}>
          {unfolded ? (
            <FullText card={card} />
          ) : (
            <p class="excerpt" onClick={unfoldUnlessSelecting}>
              {highlighted(card.snippet, words)}
            </p>
          )}
        </div>
        <CardFacts card={card} />
        {unfolded && step && (
          <button class="link step" aria-expanded={stepped} onClick={() => setStepped(!stepped)}>
            <Icon name={stepped ? "chevron-down" : "chevron-right"} />
            {step}
          </button>
        )}
        {unfolded &&
          stepped &&
          (entry.hasSources ? <Sources card={card} id={id} /> : <RawLines folder={folder} reference={entry.id} words={words} />)}
      </div>
    </div>
  );
}

function FullText({ card: { folder, entry, words } }: { card: Card }): VNode {
  const follow = (link: string): void => void host.follow({ folder, from: entry.path, link });
  return (
    <div class="markdown">{useMemo(() => renderMarkdown(withoutPinMark(entry.text), { words, follow }), [entry.text, words.join()])}</div>
  );
}

function Sources({ card: { folder, entry }, id }: { card: Card; id: string }): VNode {
  const { value: cards, failure } = useAnswer(host.sources, { folder, id: entry.id });
  return (
    <div class="sources">
      <Remarks failure={failure} />
      {cards?.length === 0 && <p class="summary">It cites no lines that are still in memory.</p>}
      {cards && <Cards cards={cards} label="Sources" under={id} />}
    </div>
  );
}

/** An entry among its neighbours, as the file has them. */
function RawLines({ folder, reference, words }: { folder: string; reference: string; words: string[] }): VNode {
  const { value: page, failure } = useAnswer(host.page, { folder, reference });
  if (!page) return <Remarks failure={failure} />;
  const { startLine = 0, endLine = 0 } = page.entry ?? {};
  return (
    <div class="lines" role="group" aria-label={`Lines ${page.startLine} to ${page.endLine} of ${page.path}`}>
      {page.text.split("\n").map((text, at) => {
        const line = page.startLine + at;
        return (
          <div key={line} class={line >= startLine && line <= endLine ? "own" : undefined} data-line={line}>
            <span>{highlighted(text, words)}</span>
          </div>
        );
      })}
    </div>
  );
}
