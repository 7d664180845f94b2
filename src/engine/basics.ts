import type { Settings, SettingsInput } from "../api/settings";
import type { Warning } from "../platform/errors";
import { Consent } from "./capture/consent";
import { Sessions } from "./capture/sessions";
import { redactorFor, type Redactor } from "./redaction/redactor";
import { assertKnownFormat } from "./store/folders";
import { Layout, realWorkspace } from "./store/layout";
import { loadSettings } from "./store/settings-files";

/** What both ways into the engine start from. It loads no index and no parser. */
export interface Basics {
  settings: Settings;
  settingWarnings: Warning[];
  layout: Layout;
  consent: Consent;
  sessions: Sessions;
  redact: Redactor;
  /** For personal notes, whose words no repository's settings may change. */
  redactPersonal: Redactor;
  now: () => Date;
}

/** Where the settings turn memory off, only which of them does. */
export async function openBasics(folder: string, fixedNow?: Date, input?: SettingsInput): Promise<Basics | { turnedOffIn: string }> {
  const workspace = realWorkspace(folder);
  const { settings, trusted, warnings: settingWarnings, turnedOffIn } = await loadSettings(workspace, input);
  if (turnedOffIn) return { turnedOffIn };
  const layout = new Layout(workspace, settings.folder);
  assertKnownFormat(layout);
  const now = (): Date => fixedNow ?? new Date();
  const [consent, sessions] = [new Consent(layout.localRoot, settings), new Sessions(layout, settings, now)];
  return { settings, settingWarnings, layout, consent, sessions, redact: redactorFor(settings), redactPersonal: redactorFor(trusted), now };
}
