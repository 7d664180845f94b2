import { editor } from "./host";
import { FIRST_VIEW, type View } from "./view";

/** Raise it when `View` changes shape, since the editor keeps the state across updates. */
const VERSION = 3;

interface Saved {
  version: number;
  view: View;
  /** By tab, how far it was scrolled and in which list. */
  scroll: Record<string, { list: string; top: number } | undefined>;
}

const restored = editor.getState() as Saved | undefined;

export const saved: Saved = restored?.version === VERSION ? restored : { version: VERSION, view: FIRST_VIEW, scroll: {} };

export function save(changes: Partial<Saved>): void {
  editor.setState(Object.assign(saved, changes));
}
