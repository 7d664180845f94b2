import * as vscode from "vscode";
import type { ContextRequest, Source } from "../../api/archive";
import type { MemoryEvent, Observed } from "../../api/events";
import type { Remembered, RememberRequest } from "../../api/memory";
import type { Hit, Mode, SearchRequest } from "../../api/search";
import { checked, text as aText, texts, whole } from "../../platform/check-fields";
import { MemoryError } from "../../platform/errors";
import type { Recorders } from "../capture/recorders";
import { requireRoots } from "../roots/pick-root";
import type { Hook } from "../hooks/hook-manager";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { checkEvents, checkHook, checkOptions } from "./check-arguments";

interface Where {
  /** A workspace folder, or the address or path of anything in one. The first folder by default. */
  folder?: vscode.WorkspaceFolder | vscode.Uri | string;
}

type PublicHit = Pick<Hit, "id" | "path" | "startLine" | "endLine" | "title" | "text" | "snippet" | "layer" | "timestamp" | "score">;

/** What other extensions get. It can only ever grow, so results name their fields rather than pass on the engine's. */
export interface MemoryApi {
  observe(events: MemoryEvent | MemoryEvent[], options?: Where): Promise<Pick<Observed, "recorded" | "skipped" | "errors">>;
  search(
    query: string,
    options?: Where & Pick<SearchRequest, "limit" | "layer" | "agent" | "session" | "since" | "until">,
  ): Promise<{ mode: Mode; hits: PublicHit[] }>;
  context(
    query: string,
    options?: Where & Pick<ContextRequest, "maxTokens" | "agent" | "session">,
  ): Promise<{ text: string; tokens: number; sources: Source[] }>;
  remember(
    text: string,
    options?: Where & Pick<RememberRequest, "kind" | "tags" | "files" | "supersedes">,
  ): Promise<Pick<Remembered, "id" | "path">>;
  registerHook(hook: Hook): { dispose(): void };
}

export function createApi(roots: MemoryRoots, recorders: Recorders): MemoryApi {
  async function rootOf({ folder }: Where): Promise<MemoryRoot> {
    const all = await requireRoots(roots);
    if (folder === undefined) return all[0];
    const uri = typeof folder === "string" ? vscode.Uri.file(folder) : folder instanceof vscode.Uri ? folder : folder?.uri;
    const root = uri instanceof vscode.Uri ? roots.containing(uri) : undefined;
    if (!root) throw new MemoryError("usage", '"folder" must be in a workspace folder where memory is enabled.');
    return root;
  }

  return Object.freeze<MemoryApi>({
    async observe(events, options = {}) {
      checkOptions(options, {});
      const copies = checkEvents(events);
      const { recorded, skipped, errors } = await recorders.observe(await rootOf(options), copies);
      return { recorded, skipped, errors };
    },
    async search(query, options = {}) {
      const filters = checkOptions(options, {
        limit: whole,
        layer: aText,
        agent: aText,
        session: aText,
        since: aText,
        until: aText,
      });
      const { mode, hits } = await (await rootOf(options)).memory.call("search", { ...filters, query: checked("query", query, aText) });
      return { mode, hits: hits.map(publicHit) };
    },
    async context(query, options = {}) {
      const request = {
        ...checkOptions(options, { maxTokens: whole, agent: aText, session: aText }),
        query: checked("query", query, aText),
      };
      const { text, tokens, sources } = await (await rootOf(options)).memory.call("context", request);
      return { text, tokens, sources: sources.map(({ path, startLine, endLine }) => ({ path, startLine, endLine })) };
    },
    async remember(text, options = {}) {
      const request = {
        ...checkOptions(options, { kind: aText, tags: texts, files: texts, supersedes: aText }),
        text: checked("text", text, aText),
      };
      const { id, path } = await (await rootOf(options)).memory.call("remember", request);
      return { id, path };
    },
    registerHook: (hook) => recorders.hooks.register(checkHook(hook)),
  });
}

function publicHit({ id, path, startLine, endLine, title, text, snippet, layer, timestamp, score }: Hit): PublicHit {
  return { id, path, startLine, endLine, title, text, snippet, layer, timestamp, score };
}
