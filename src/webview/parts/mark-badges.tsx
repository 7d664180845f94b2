import type { VNode } from "preact";

export function MarkBadges({ names }: { names: string[] }): VNode {
  return (
    <>
      {names.map((name) => (
        <span key={name} class="badge">
          {name}
        </span>
      ))}
    </>
  );
}
