import type { VNode } from "preact";
import { useId } from "preact/hooks";
import { markNames, matchLabel } from "../../api/labels";
import { capitalised } from "../../platform/strings";
import type { Card } from "../../vscode/panel/messages";
import { host } from "../host";
import { highlighted } from "../parts/highlight";
import { indexAfterKey, onRowKeys } from "../parts/keyboard";
import { MarkBadges } from "../parts/mark-badges";
import { whyItMatched } from "../search/why";
import { cardKeyOf, sharingOf, type Answers, type Sharing } from "./overlap";

export interface Comparison {
  answers: Answers;
  /** The key of the entry under the pointer or the focus, which lights up in every column. */
  pointed?: string;
  point: (key?: string) => void;
}

const SHARING_LABELS: Record<Sharing["kind"], string> = { all: "in all", some: "in several", alone: "only here" };

export function Hits({ profile, cards, comparison }: { profile: string; cards: Card[]; comparison: Comparison }): VNode {
  return (
    <div class="hits" role="list" aria-label={`Results of ${profile}`}>
      {cards.map((card, at) => (
        <Hit
          key={cardKeyOf(card)}
          card={card}
          rank={at + 1}
          sharing={sharingOf(card, profile, comparison.answers)}
          comparison={comparison}
        />
      ))}
    </div>
  );
}

interface HitProps {
  card: Card;
  rank: number;
  sharing?: Sharing;
  comparison: Comparison;
}

function Hit({ card, rank, sharing, comparison: { pointed, point } }: HitProps): VNode {
  const { folder, entry, name, line, words, match } = card;
  const label = match && matchLabel(match);
  const bodyId = useId();
  const key = cardKeyOf(card);
  const open = (): void => void host.open({ folder, path: entry.path, line });
  const across = (event: KeyboardEvent): void => stepAcross(event, key, rank);
  const onKeyDown = onRowKeys({ enter: open, arrowleft: across, arrowright: across });
  const ranks = sharing?.elsewhere.flatMap(({ profile, rank }) => (rank ? `#${rank} in ${profile}` : []));
  return (
    <div
      class={`hit ${sharing?.kind ?? ""} ${pointed === key ? "pointed" : ""}`}
      role="listitem"
      data-row
      data-entry={key}
      tabIndex={-1}
      aria-label={[`${rank}. ${name}`, sharing && SHARING_LABELS[sharing.kind]].filter(Boolean).join(", ")}
      aria-describedby={bodyId}
      onKeyDown={onKeyDown}
      onMouseEnter={() => point(key)}
      onMouseLeave={() => point()}
      onFocusIn={() => point(key)}
      onFocusOut={() => point()}
    >
      <div class="head">
        <span class="rank">{rank}</span>
        <span class="name" title={entry.title}>
          {highlighted(name, words)}
        </span>
        {sharing && <span class="sharing">{SHARING_LABELS[sharing.kind]}</span>}
      </div>
      <div id={bodyId}>
        <p class="excerpt" title={match && whyItMatched(match)} onClick={() => getSelection()?.isCollapsed !== false && open()}>
          {highlighted(card.snippet, words)}
        </p>
        <p class="facts">
          <MarkBadges names={markNames(card.entry)} />
          {label && <span class="why">{capitalised(label)}</span>}
          {Boolean(ranks?.length) && <span class="ranks">{ranks?.join(" · ")}</span>}
        </p>
        <button class="link where" tabIndex={-1} title={`Open ${entry.path}:${line}`} onClick={open}>
          <span class="name">{entry.path.split("/").at(-1)}</span>:{line}
        </button>
      </div>
    </div>
  );
}

/** Goes to the same entry in the next column, or else to the same rank. */
function stepAcross(event: KeyboardEvent, key: string, rank: number): void {
  const lists = [...document.querySelectorAll(".hits:has(.hit)")];
  const own = lists.findIndex((list) => list.contains(event.currentTarget as Node));
  const rows = [...lists[indexAfterKey(event, own, lists.length, "horizontal") ?? own].querySelectorAll<HTMLElement>(".hit")];
  (rows.find(({ dataset }) => dataset.entry === key) ?? rows[Math.min(rank, rows.length) - 1]).focus();
}
