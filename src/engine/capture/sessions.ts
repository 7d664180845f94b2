import { join } from "node:path";
import type { Settings } from "../../api/settings";
import { readJson, writeJson } from "../../platform/json-file";
import { isInside } from "../../platform/paths";
import { isRunning } from "../../platform/process-mark";
import { TRANSIENT_FILES, type Layout } from "../store/layout";

export interface OpenSession {
  /** Names its bookkeeping file. */
  key: string;
  agent: string;
  session: string;
  /** Its record, relative to `raw/`. */
  record: string;
  lastEventAt: number;
  /** We made up its name, so the agent's unnamed events join it. */
  unnamed: boolean;
  /** The editor process that is recording it. */
  owner?: number;
}

/** For a name that bookkeeping gives, which must not lead out of `raw/`. */
export function recordFile(layout: Layout, name: string): string | undefined {
  const raw = layout.localDir("raw");
  return isInside(raw, join(raw, name)) ? join(raw, name) : undefined;
}

/** Which sessions have not ended. Ending one changes no record, so one cut off by a crash needs no repair: it is simply over. */
export class Sessions {
  constructor(
    private readonly layout: Layout,
    private readonly settings: Pick<Settings, "session.idleMinutes">,
    private readonly now: () => Date,
  ) {}

  openAt(time: number, listed = this.listed()): OpenSession[] {
    return listed.filter(({ lastEventAt, owner }) => time - lastEventAt <= this.idleMs && (owner === undefined || isRunning(owner)));
  }

  open(): OpenSession[] {
    return this.openAt(this.now().getTime());
  }

  /** The most recently active one. */
  current(): string | undefined {
    return this.open().sort((one, other) => other.lastEventAt - one.lastEventAt)[0]?.session;
  }

  /** Every write of events saves it. */
  get file(): string {
    return join(this.layout.bookkeepingDir, TRANSIENT_FILES.openSessions);
  }

  get idleMs(): number {
    return this.settings["session.idleMinutes"] * 60_000;
  }

  /** Also those that have ended since the list was written. */
  listed(): OpenSession[] {
    const { file } = this;
    const listed = this.layout.contains(file) ? readJson<OpenSession[]>(file) : [];
    return Array.isArray(listed) ? listed.filter((each) => typeof each?.record === "string" && /^\w+$/.test(each.key)) : [];
  }

  /** Only under the capture lock. */
  save(sessions: OpenSession[]): void {
    writeJson(this.layout.localFile(TRANSIENT_FILES.openSessions), sessions);
  }
}
