import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ProfileChoice } from "../../vscode/panel/messages";
import { Icon } from "../parts/controls";
import { indexAfterKey } from "../parts/keyboard";

interface ChipsProps {
  profiles: ProfileChoice[];
  chosen: string[];
  choose: (names: string[]) => void;
}

/** One tab stop, with arrow keys inside. */
export function ProfileChips({ profiles, chosen, choose }: ChipsProps): VNode {
  const [visited, setVisited] = useState(0);
  const stop = Math.min(visited, profiles.length - 1);
  const onKeyDown = (event: KeyboardEvent): void => {
    const next = indexAfterKey(event, stop, profiles.length, "horizontal");
    if (next !== undefined) (event.currentTarget as HTMLElement).querySelectorAll("button")[next].focus();
  };
  return (
    <div class="profile-chips" role="toolbar" aria-label="Profiles to compare" onKeyDown={onKeyDown}>
      {profiles.map(({ name, description, fault }, at) => (
        <button
          key={name}
          class="chip"
          title={fault ?? description}
          aria-pressed={chosen.includes(name)}
          tabIndex={at === stop ? 0 : -1}
          onFocus={() => setVisited(at)}
          onClick={() => choose(chosen.includes(name) ? chosen.filter((each) => each !== name) : [...chosen, name])}
        >
          {chosen.includes(name) && <Icon name="check" />}
          <span class="name">{name}</span>
          {fault && <Icon name="warning" />}
        </button>
      ))}
    </div>
  );
}
