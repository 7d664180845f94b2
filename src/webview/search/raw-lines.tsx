import type { VNode } from "preact";
import { host } from "../host";
import { highlighted } from "../parts/highlight";
import { Remarks } from "../parts/remarks";
import { useAnswer } from "../use-answer";

/** An entry among its neighbours, as the file has them. */
export function RawLines({ folder, reference, words }: { folder: string; reference: string; words: string[] }): VNode {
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
