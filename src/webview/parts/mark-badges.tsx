import type { VNode } from "preact";
import type { Marks } from "../../api/entry";
import { markNames } from "../../api/labels";

export function MarkBadges({ entry }: { entry: Marks }): VNode {
  return (
    <>
      {markNames(entry).map((name) => (
        <span key={name} class="badge">
          {name}
        </span>
      ))}
    </>
  );
}
