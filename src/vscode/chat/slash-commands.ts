import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { SECRET_MASKED } from "../../api/labels";
import { reachOf } from "../../api/timeline-pages";
import { parsePlace } from "../../api/why";
import { MemoryError } from "../../platform/errors";
import { askFirst, placesOf, timelineAcross } from "../../tools/folders";
import { selectedCode } from "../code/selected-code";
import { pickRoot } from "../roots/pick-root";
import type { MemoryRoot } from "../roots/memory-root";
import { parseQuery } from "../search/query-filters";
import { searchRoots } from "../search/search-roots";
import { asFolders, askRoots, handoversOf } from "../tools/tool-memory";
import { asRemarks } from "./chat-text";
import { fixParts, handoverParts, insightParts, pageParts, recallParts, TIMELINE_ITEMS, timelineParts } from "./look-up-parts";
import { placeAt, type ReplyPart } from "./reply-parts";
import { LIKE_A_PATH, timelineRequest, withBarePaths } from "./timeline-request";
import { whyParts } from "./why-parts";

type Reply = Promise<ReplyPart[]>;

/** None is given the model. */
export const SLASH_COMMANDS: Partial<Record<string, (roots: readonly MemoryRoot[], text: string) => Reply>> = {
  recall,
  raw,
  timeline,
  why,
  remember,
  insights,
  fix,
  handover,
};

async function recall(roots: readonly MemoryRoot[], text: string): Reply {
  const request = parseQuery(text);
  if (request.query.trim() === "") return ["Name a topic, as in `/recall connection pool`."];
  return recallParts(await searchRoots(roots, request));
}

async function raw(roots: readonly MemoryRoot[], text: string): Reply {
  if (text === "") return ["Name a memory file, as in `/raw memory/MEMORY.md`. Add `:20` to start at that line."];
  return inFirstRoot(roots, text, async (root, reference) => {
    const page = await root.memory.call("get", reference);
    return pageParts(root, page, roots.length > 1, await root.memory.call("entries", page.path));
  });
}

/** Words that name no file, as in `/why is this so slow?`, are about the selection. */
async function why(roots: readonly MemoryRoot[], text: string): Reply {
  const place = withBarePaths(text);
  const selected = selectedCode(roots);
  const ofSelection = async (): Reply =>
    selected
      ? whyParts(selected.root, await selected.root.memory.call("why", selected.request))
      : ["Select some code, or name it, as in `/why src/pool.ts:12-20`."];
  if (place === "") return ofSelection();
  return inFirstRoot(roots, place, async (root, named) => whyParts(root, await root.memory.call("why", parsePlace(named)))).catch(
    (error: unknown) => {
      if (error instanceof MemoryError && error.code === "not_found" && !LIKE_A_PATH.test(place)) return ofSelection();
      throw error;
    },
  );
}

function inFirstRoot(roots: readonly MemoryRoot[], text: string, reply: (root: MemoryRoot, reference: string) => Reply): Reply {
  return askFirst(placesOf(text, asFolders(roots)), ({ folder, name }) => reply(folder.root, name));
}

async function timeline(roots: readonly MemoryRoot[], text: string): Reply {
  const folders = asFolders(roots);
  const request = timelineRequest(text, (path) =>
    placesOf(path, folders).some(({ folder, name }) => existsSync(resolve(folder.path, name))),
  );
  const { placed, failures } = await timelineAcross(folders, { ...request, ...reachOf(request.until, TIMELINE_ITEMS) });
  return [...timelineParts(placed, text), asRemarks(failures)];
}

async function remember(roots: readonly MemoryRoot[], text: string): Reply {
  if (text === "") return ["Say what to keep, as in `/remember Deploys happen on Tuesdays`."];
  const root = await pickRoot(roots, "Remember in which folder?");
  if (!root) return ["Nothing was saved."];
  const { path, redacted } = await root.change("remember", { text });
  return ["Remembered in ", placeAt(root, path, 1), asRemarks(redacted ? [SECRET_MASKED] : [])];
}

async function insights(roots: readonly MemoryRoot[]): Reply {
  const { answers, failures } = await askRoots(roots, async (root) => {
    const files = (await root.memory.call("files")).filter(({ layer }) => layer === "insights");
    return Promise.all(files.map(async ({ path }) => ({ root, entries: await root.memory.call("entries", path) })));
  });
  const files = answers.flatMap(({ result }) => result);
  return [...insightParts(files, roots.length > 1), asRemarks(failures)];
}

async function fix(roots: readonly MemoryRoot[], text: string): Reply {
  if (text === "") return ["Paste the error after `/fix`."];
  const { answers, failures } = await askRoots(roots, (root) => root.memory.call("fix", text));
  return [...fixParts(answers.map(({ root, result }) => ({ root, ...result }))), asRemarks(failures)];
}

async function handover(roots: readonly MemoryRoot[]): Reply {
  const { handovers, failures } = await handoversOf(roots, { untitled: true });
  return [...handoverParts(handovers), asRemarks(failures)];
}
