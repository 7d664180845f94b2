import type { VNode } from "preact";
import { sizeIn, type Moment } from "../../api/delivery";
import { HOST_NAMES } from "../../api/names";
import { count } from "../../platform/strings";
import { host } from "../host";
import { Select, type SelectOption } from "../parts/controls";
import { Remarks } from "../parts/remarks";
import { Scroller } from "../parts/scroller";
import { useAnswer } from "../use-answer";
import { usePanel } from "../view";
import { CopyButton, GivenText } from "./controls";

const ASKED: Partial<Record<Moment, string>> = {
  prompt: "A prompt",
  file: "A file's path, such as src/pool.ts",
  command: "A command, such as npm test",
  failure: "What a failed command printed",
};

/** What a hook would give a new session at this moment. */
export function MomentPreview({ moment }: { moment: Moment }): VNode {
  const { view, change, current } = usePanel();
  const { value: hosts = [] } = useAnswer(host.hosts, undefined);
  const [asked, text, agent] = [ASKED[moment], view.typed?.[moment] ?? "", view.host ?? HOST_NAMES[0]];
  const { value: given, failure, busy } = useAnswer(host.preview, { folder: current.folder, moment, agent, text });
  const room = asked ? undefined : hosts.find(({ name }) => name === agent)?.room;
  const silence = asked && !text.trim() ? "Type one above to see what an agent would be told." : "Memory would say nothing here.";

  return (
    <>
      <div class="toolbar column">
        {asked && (
          <textarea
            class="typed"
            rows={1}
            aria-label={asked}
            placeholder={asked}
            spellcheck={false}
            value={text}
            onInput={({ currentTarget }) => change({ typed: { ...view.typed, [moment]: currentTarget.value } })}
          />
        )}
        <div class="filters">
          <Select
            label="Agent"
            value={agent}
            choices={hosts.map(({ name, title }): SelectOption => [name, title])}
            onChange={(name) => change({ host: name })}
          />
          <CopyButton text={busy ? undefined : given?.text} />
        </div>
      </div>
      <Scroller list={`${current.folder} ${moment}`} busy={busy}>
        <Remarks
          failure={failure}
          remarks={given && (given.reason || !given.text) ? [{ severity: "info", text: given.reason ?? silence }] : []}
        />
        {given?.text && (
          <>
            <p class="summary">
              Exactly what a new session gets
              {room && `: ${sizeIn(room, given.text).toLocaleString("en")} of ${count(room.most, room.unit.slice(0, -1))}`}
            </p>
            <GivenText text={given.text} />
          </>
        )}
      </Scroller>
    </>
  );
}
