import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Each note and event holds one word of its own, such as `tag12x`. */
export const TAG = /\btag\d+x\b/g;

/** `kept` is there once and found; `hidden` is there once and not found; `either` is there once; `open` is there at most once. */
export type Promised = "kept" | "hidden" | "either" | "open";

export interface Scene {
  workspace: string;
  promises: Map<string, Promised>;
  /** What may still be forgotten. */
  notes: { tag: string; id: string }[];
  faults: string[];
  pick: (below: number) => number;
}

export interface Action {
  args: string[];
  input?: string;
  /** About how many steps of writing it takes. */
  steps: number;
  /** An event with an id is sent again after a kill, as an import does. */
  isSentAgain?: boolean;
  acknowledge?: (answer: string) => void;
}

function newTag({ promises }: Scene): string {
  const tag = `tag${promises.size}x`;
  promises.set(tag, "open");
  return tag;
}

function remember(scene: Scene): Action {
  const tag = newTag(scene);
  return {
    args: ["remember", `The zebra pool is called ${tag}`],
    steps: 10,
    acknowledge(answer) {
      scene.promises.set(tag, "kept");
      scene.notes.push({ tag, id: (JSON.parse(answer) as { id: string }).id });
    },
  };
}

function observe(scene: Scene): Action {
  const tags = Array.from({ length: 1 + scene.pick(3) }, () => newTag(scene));
  // A count of tokens changes the front matter, so the record is rewritten and not appended to.
  const events = tags.map((id) => ({ type: "message", role: "user", text: `Look at zebra ${id}`, id, session: `s${scene.pick(3)}`, tokens: scene.pick(2) || undefined }));
  return {
    args: ["observe"],
    input: events.map((event) => `${JSON.stringify(event)}\n`).join(""),
    steps: 30,
    isSentAgain: true,
    acknowledge: () => tags.forEach((tag) => scene.promises.set(tag, "kept")),
  };
}

function hook(scene: Scene): Action {
  const tag = newTag(scene);
  const call = { tool_name: "Bash", tool_use_id: tag, tool_input: { command: `npm test -- zebra ${tag}` }, tool_response: { stdout: "ok" } };
  return {
    args: ["hook", "claude-code"],
    input: JSON.stringify({ hook_event_name: "PostToolUse", session_id: `h${scene.pick(2)}`, cwd: scene.workspace, ...call }),
    steps: 16,
    isSentAgain: true,
    acknowledge: () => scene.promises.set(tag, "kept"),
  };
}

function forget(scene: Scene): Action {
  const [note] = scene.notes.splice(scene.pick(scene.notes.length), 1);
  if (!note) return remember(scene);
  scene.promises.set(note.tag, "either");
  return { args: ["forget", note.id], steps: 30, acknowledge: () => scene.promises.set(note.tag, "hidden") };
}

/** As a person's editor does. */
function save({ workspace }: Scene, name: string, text: string): void {
  writeFileSync(join(workspace, "saving"), `---\ndate: 2026-01-01\n---\n${text}\n`);
  renameSync(join(workspace, "saving"), join(workspace, "memory/knowledge_base", name));
}

/** Forgetting a person's note goes to the ledger. */
function writeAndSearch(scene: Scene): Action {
  const tag = newTag(scene);
  save(scene, `${tag}.md`, `My zebra is ${tag}`);
  scene.promises.set(tag, "kept");
  const acknowledge = (answer: string): void => {
    const { hits } = JSON.parse(answer) as { hits: { id: string; text: string }[] };
    const hit = hits.find(({ text }) => text.includes(tag));
    if (hit) scene.notes.push({ tag, id: hit.id });
    else scene.faults.push(`${tag} was not found after it was saved.`);
  };
  return { args: ["search", tag], steps: 10, acknowledge };
}

function editAndSearch(scene: Scene): Action {
  save(scene, `${scene.pick(3)}.md`, `# Pool\n${"zebra ".repeat(1 + scene.pick(4))}number ${scene.pick(1000)}`);
  return { args: ["search", "zebra"], steps: 10 };
}

export const ACTIONS: ((scene: Scene) => Action)[] = [
  remember,
  remember,
  observe,
  observe,
  hook,
  hook,
  forget,
  forget,
  writeAndSearch,
  editAndSearch,
  () => ({ args: ["digest"], steps: 40 }),
  () => ({ args: ["index"], steps: 12 }),
];
