import { workspace } from "./workspace";

export const START = Date.UTC(2026, 1, 11, 10);
/** Well after the events, so that their sessions have gone idle. */
export const LATER = new Date(START + 86_400_000).toISOString();

export const fail = (command, output, more) => ({ type: "exec", command, exitCode: 1, output, ...more });
export const pass = (command, more) => ({ type: "exec", command, exitCode: 0, output: "ok", ...more });
export const edit = (path, from, to, more) => ({ type: "edit_file", path, diff: `@@ -1 +1 @@\n-${from}\n+${to}`, ...more });
export const say = (role, text, more) => ({ type: "message", role, text, ...more });

export const POOL_ERROR = "Error: pool timeout after 5000 ms\n    at Pool.acquire (/srv/app/src/pool.ts:42:11)";
export const POOL_STORY = [fail("npm test", POOL_ERROR), edit("src/pool.ts", "max: 2", "max: 20"), pass("npm test")];

/** One event every ten seconds. */
export function timed(events, start = START) {
  return events.map((event, at) => ({ time: new Date(start + at * 10_000).toISOString(), ...event }));
}

/** A workspace that has agreed to recording, with these events in it. */
export async function recording(events = [], { files, ...options } = {}) {
  const place = workspace(files);
  const memory = await place.open({ now: LATER, ...options });
  await memory.setRecording("agree");
  const observed = await memory.observe(timed(events));
  const paths = (folder) => place.list("memory").filter((path) => path.startsWith(folder) && path.endsWith(".md")).map((path) => `memory/${path}`);
  return {
    ...place,
    memory,
    observed,
    paths,
    text: (folder) => paths(folder).map(place.read).join("\n"),
    /** Every byte that we keep in the workspace, names included. */
    everything: () => place.list().map((path) => `${path}\n${place.readIfFile(path)}`).join("\n"),
  };
}
