import type { VNode } from "preact";
import { ACTION_LABELS, actionsOn, mayActOn } from "../../api/curation";
import { factsLine, LAYER_LABELS, minuteOf } from "../../api/labels";
import type { Card } from "../../vscode/panel/messages";
import { host } from "../host";
import { IconButton } from "../parts/icons";
import { dayLabel } from "../parts/labels";
import { usePanel } from "../view";
import { whyItMatched } from "./why";

export function Actions({ card: { folder, entry }, open }: { card: Card; open: () => void }): VNode {
  const started = usePanel().folders.some((each) => each.folder === folder && each.started);
  // A card has no room for the one that is seldom wanted.
  const actions = mayActOn(entry, started) ? actionsOn(entry).filter((action) => action !== "sharePersonal") : [];
  return (
    <div class="actions" role="group" aria-label="Actions">
      <IconButton {...ACTION_LABELS.open} onClick={open} />
      {actions.map((action) => (
        <IconButton key={action} {...ACTION_LABELS[action]} onClick={() => host.act({ folder, id: entry.id, action })} />
      ))}
    </div>
  );
}

export function CardFacts({ card: { folder, entry, line, match } }: { card: Card }): VNode {
  const { folders } = usePanel();
  const time = entry.undated ? undefined : `${dayLabel(entry.timestamp)}${entry.layer === "raw" ? ` ${minuteOf(entry.timestamp)}` : ""}`;
  const facts = [
    folders.length > 1 && folders.find((each) => each.folder === folder)?.name,
    LAYER_LABELS[entry.layer].one,
    entry.agent ?? entry.author,
    time,
  ];
  return (
    <p class="facts">
      {match && <span class="why">{whyItMatched(match)}</span>}
      <span>{factsLine(facts)}</span>
      <span class="place" title={`${entry.path}:${line}`}>
        {entry.path}:{line}
      </span>
    </p>
  );
}
