import type { VNode } from "preact";
import { host } from "../host";
import { useAnswer } from "../use-answer";
import { FIRST_RESULTS, usePanel, WHOLE_TIMELINE } from "../view";
import { Icon } from "./icons";
import { allRows, isPlainKey } from "./keyboard";

export type SelectOption = [value: string, label: string];

interface SelectProps {
  label: string;
  value: string;
  choices: SelectOption[];
  onChange: (value: string) => void;
}

export function Select({ label, value, choices, onChange }: SelectProps): VNode {
  return (
    <span class="select">
      <select aria-label={label} title={label} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {choices.map(([each, text]) => (
          <option key={each} value={each}>
            {text}
          </option>
        ))}
      </select>
      <Icon name="chevron-down" />
    </span>
  );
}

export function AgentSelect({ folder, value, onChange }: { folder?: string } & Pick<SelectProps, "value" | "onChange">): VNode {
  const { value: agents = [] } = useAnswer(host.agents, { folder });
  const names = [...new Set([...agents, value].filter(Boolean))];
  return (
    <Select
      label="Agent"
      value={value}
      choices={[["", "Any agent"], ...names.map((name): SelectOption => [name, name])]}
      onChange={onChange}
    />
  );
}

export function FolderSelect({ offersAll = false }: { offersAll?: boolean }): VNode | null {
  const { view, change, folders, current } = usePanel();
  if (folders.length < 2) return null;
  const choices = folders.map(({ folder, name }): SelectOption => [folder, name]);
  return (
    <Select
      label="Folder"
      value={offersAll ? view.folder : current.folder}
      choices={offersAll ? [["", "All folders"], ...choices] : choices}
      onChange={(folder) => change({ folder, ...FIRST_RESULTS, timeline: WHOLE_TIMELINE })}
    />
  );
}

/** Search, Context and Compare share their query, so that one tab explains the other. */
export function QueryBox({ label, placeholder }: { label: string; placeholder: string }): VNode {
  const { view, change } = usePanel();
  const setQuery = (query: string): void => change({ query, ...FIRST_RESULTS });
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!isPlainKey(event) || !["ArrowDown", "Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") setQuery("");
    else allRows()[0]?.focus();
  };
  return (
    <label class="query">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={placeholder}
        spellcheck={false}
        value={view.query}
        onInput={({ currentTarget }) => setQuery(currentTarget.value)}
        onKeyDown={onKeyDown}
      />
    </label>
  );
}
