import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ProfileChoice } from "../../vscode/panel/messages";
import { NO_MEMORY, type Remark } from "../../vscode/status/remedies";
import { host } from "../host";
import { FolderSelect, QueryBox } from "../parts/controls";
import { Icon, IconButton } from "../parts/icons";
import { indexAfterKey } from "../parts/keyboard";
import { Remarks } from "../parts/remarks";
import { Scroller } from "../parts/scroller";
import { useAnswer } from "../use-answer";
import { usePanel } from "../view";
import { comparedProfiles, describeOverlap, type Answers } from "./overlap";
import { stepsIn, totalMs, type Phase } from "./stages";
import { TrialColumn } from "./trial-column";
import { useTrials } from "./use-trials";

export function CompareTab(): VNode {
  const { view, change, current } = usePanel();
  const { folder, started } = current;
  const { value: known, failure, busy: listing } = useAnswer(host.profiles, { folder });
  const profiles = started && known ? comparedProfiles(known.profiles, view.compared ?? known.compared) : [];
  const names = profiles.map(({ name }) => name);
  const { outcomeOf, again } = useTrials(folder, view.query, names);
  const [pointed, point] = useState<string>();
  const choose = (compared: string[]): void => {
    change({ compared });
    void host.keepCompared({ compared });
  };
  const use = (profile: string): void => {
    // The first choice follows the profile in force, and the columns must not move.
    choose(names);
    void host.setProfile({ folder, profile });
  };

  const outcomes = names.map(outcomeOf);
  const answers: Answers = new Map(
    outcomes.flatMap(({ report, outdated }, at) => (report?.cards && !outdated ? [[names[at], report.cards]] : [])),
  );
  const busy = listing || outcomes.some(({ report, failure, stalled, outdated }) => outdated || !(report?.cards ?? failure ?? stalled));
  const slowest = (phase: Phase): number => Math.max(0, ...outcomes.map(({ report }) => totalMs(stepsIn(phase, report?.steps))));
  const reports = outcomes.flatMap(({ report }) => report ?? []);
  const isCommon = ({ text }: Remark): boolean => reports.every(({ remarks }) => remarks.some((each) => each.text === text));
  const prompt =
    names.length === 0
      ? "Choose the profiles to compare."
      : view.query.trim() === ""
        ? "A profile is a way of searching the same memory. Type a question to see what each one finds."
        : "";
  const common: Remark[] = started ? (reports[0]?.remarks.filter(isCommon) ?? []) : [{ ...NO_MEMORY, folder }];

  return (
    <>
      <div class="toolbar column" role="search">
        <div class="compare-query">
          <QueryBox label="The question to compare" placeholder="Ask one question of several profiles" />
          <FolderSelect />
          <IconButton icon="refresh" label="Run again" onClick={again} />
        </div>
        {started && known && <ProfileChips profiles={known.profiles} chosen={names} choose={choose} />}
      </div>
      <Scroller list={`${folder} ${view.query}`} busy={busy}>
        <p class="summary" role="status">
          {started && known && (prompt || (busy ? "Comparing…" : describeOverlap(answers)))}
        </p>
        <Remarks failure={failure} remarks={common} />
        <div class="trials">
          {profiles.map((profile, at) => (
            <TrialColumn
              key={profile.name}
              profile={profile}
              outcome={outcomes[at]}
              remarks={outcomes[at].report?.remarks.filter((remark) => !isCommon(remark)) ?? []}
              fullMs={{ search: slowest("search"), build: slowest("build") }}
              comparison={{ answers, pointed, point }}
              use={() => use(profile.name)}
            />
          ))}
        </div>
      </Scroller>
    </>
  );
}

interface ChipsProps {
  profiles: ProfileChoice[];
  chosen: string[];
  choose: (names: string[]) => void;
}

/** One tab stop, with arrow keys inside. */
function ProfileChips({ profiles, chosen, choose }: ChipsProps): VNode {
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
