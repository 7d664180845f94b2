import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { MOMENTS, type Moment } from "../../api/delivery";
import { host } from "../host";
import { Select } from "../parts/controls";
import { Icon } from "../parts/icons";
import { usePanel } from "../view";

export function MomentSelect(): VNode {
  const { view, change } = usePanel();
  return (
    <Select
      label="Moment"
      value={view.moment ?? ""}
      choices={[["", "When an agent asks"], ...Object.entries(MOMENTS)]}
      onChange={(moment) => change({ moment: (moment || undefined) as Moment | undefined })}
    />
  );
}

export function CopyButton({ text }: { text?: string }): VNode {
  const [copied, setCopied] = useState<string>();
  const done = Boolean(text) && copied === text;
  return (
    <button
      class="button"
      aria-disabled={!text}
      aria-live="polite"
      onClick={() => void (text && host.copy({ text }).then(() => setCopied(text)))}
      onBlur={() => setCopied(undefined)}
    >
      <Icon name={done ? "check" : "copy"} />
      {done ? "Copied" : "Copy"}
    </button>
  );
}

export function GivenText({ text }: { text: string }): VNode {
  return (
    <pre class="context-text" tabIndex={0} role="document" aria-label="Context">
      {text}
    </pre>
  );
}
