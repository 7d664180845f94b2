import type { VNode } from "preact";
import type { Context } from "../../api/archive";
import { LAYERS } from "../../api/entry";
import { LAYER_LABELS } from "../../api/labels";
import { count } from "../../platform/strings";

export function BudgetBar({ context: { tokens, maxTokens, tokensByLayer } }: { context: Context }): VNode {
  const layers = LAYERS.map((layer) => ({ kind: layer, label: LAYER_LABELS[layer].many, size: tokensByLayer[layer] }));
  const frame = Math.max(0, tokens - layers.reduce((sum, { size }) => sum + size, 0));
  const parts = [...layers, { kind: "frame", label: "Headings", size: frame }].filter(({ size }) => size > 0);
  const used = `${tokens.toLocaleString("en")} of ${count(maxTokens, "token")}`;
  return (
    <div>
      <div
        class="budget-bar"
        role="meter"
        aria-label="Token budget"
        aria-valuemin={0}
        aria-valuemax={maxTokens}
        aria-valuenow={tokens}
        aria-valuetext={used}
      >
        {parts.map(({ kind, label, size }) => (
          <span
            key={kind}
            class={`fill ${kind}`}
            title={`${label}: ${count(size, "token")}`}
            style={{ width: `${(size / maxTokens) * 100}%` }}
          />
        ))}
      </div>
      <ul class="legend" aria-label="Tokens by layer">
        <li class="total">{used}</li>
        {parts.map(({ kind, label, size }) => (
          <li key={kind}>
            <span class={`swatch fill ${kind}`} />
            {label} {size.toLocaleString("en")}
          </li>
        ))}
      </ul>
    </div>
  );
}
