import type { VNode } from "preact";
import { REMEDIES, type Remark } from "../../vscode/status/remedies";
import { host } from "../host";
import { Icon } from "./icons";

interface RemarksProps {
  remarks?: Remark[];
  /** Why a request has no answer. */
  failure?: string;
  nameOf?: (folder: string) => string | undefined;
}

export function Remarks({ remarks = [], failure, nameOf }: RemarksProps): VNode {
  const all: Remark[] = failure ? [{ severity: "error", text: failure }, ...remarks] : remarks;
  return (
    <>
      {all.map(({ severity, lead, text, folder, remedy }) => (
        <div key={`${folder} ${text}`} class={`remark ${severity}`} role={severity === "error" ? "alert" : "note"}>
          <Icon name={severity} />
          <span>
            {folder && nameOf?.(folder) && <b>{nameOf(folder)}: </b>}
            {lead ? `${lead}: ${text}` : text}{" "}
            {folder && remedy && (
              <button class="link" onClick={() => void host.remedy({ folder, remedy })}>
                {REMEDIES[remedy].title}
              </button>
            )}
          </span>
        </div>
      ))}
    </>
  );
}
