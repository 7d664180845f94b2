import type { VNode } from "preact";
import { actionsOn, mayActOn, type EntryAction } from "../../api/curation";
import { marksOn } from "../../api/labels";
import type { Card } from "../../vscode/panel/messages";
import { host } from "../host";
import { IconButton } from "../parts/icons";
import { clockLabel, dayLabel, LAYER_LABELS } from "../parts/labels";
import { usePanel } from "../view";
import { whyItMatched } from "./why";

export function Marks({ card: { entry } }: { card: Card }): VNode {
  return (
    <>
      {marksOn(entry).map(({ name }) => (
        <span key={name} class="badge">
          {name}
        </span>
      ))}
    </>
  );
}

const BUTTONS: Partial<Record<EntryAction, { icon: string; label: string }>> = {
  confirm: { icon: "check", label: "Confirm" },
  pin: { icon: "pin", label: "Pin" },
  unpin: { icon: "pinned", label: "Unpin" },
  correct: { icon: "edit", label: "Correct" },
  share: { icon: "repo-push", label: "Share" },
  forget: { icon: "eye-closed", label: "Forget" },
};

export function Actions({ card: { folder, entry }, open }: { card: Card; open: () => void }): VNode {
  const started = usePanel().folders.some((each) => each.folder === folder && each.started);
  const button = (action: EntryAction): VNode | undefined =>
    BUTTONS[action] && <IconButton key={action} {...BUTTONS[action]} onClick={() => host.act({ folder, id: entry.id, action })} />;
  return (
    <div class="actions" role="group" aria-label="Actions">
      <IconButton icon="go-to-file" label="Open" onClick={open} />
      {mayActOn(entry, started) && actionsOn(entry).map(button)}
    </div>
  );
}

export function Facts({ card: { folder, entry, line, match } }: { card: Card }): VNode {
  const { folders } = usePanel();
  const time = entry.undated ? undefined : `${dayLabel(entry.timestamp)}${entry.layer === "raw" ? ` ${clockLabel(entry.timestamp)}` : ""}`;
  const facts = [
    folders.length > 1 && folders.find((each) => each.folder === folder)?.name,
    LAYER_LABELS[entry.layer].one,
    entry.agent ?? entry.author,
    time,
  ];
  return (
    <p class="facts">
      {match && <span class="why">{whyItMatched(match)}</span>}
      <span>{facts.filter(Boolean).join(" · ")}</span>
      <span class="place" title={`${entry.path}:${line}`}>
        {entry.path}:{line}
      </span>
    </p>
  );
}
