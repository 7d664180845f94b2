import * as vscode from "vscode";
import { isCommitPath } from "../../api/commits";
import { hostNamed, HOSTS } from "../../agents/hosts/all";
import { USUAL_ROOM } from "../../api/delivery";
import type { Lesson, LessonState } from "../../api/lessons";
import type { Memory } from "../../api/memory";
import { MemoryError } from "../../platform/errors";
import { isPersonalPath } from "../../platform/user-paths";
import { switchProfile } from "../commands/choose-profile";
import { actOnce } from "../feedback/act-once";
import { actOnId, ENTRY_ACTIONS } from "../code/entry-actions";
import { saveEditedLesson, LESSON_ACTIONS } from "../commands/lesson-actions";
import { reportFailure } from "../feedback/report-failure";
import type { Method } from "../host/protocol";
import { cursorAt } from "../notes/open-note";
import type { MemoryRoot } from "../roots/memory-root";
import type { MemoryRoots } from "../roots/memory-roots";
import { canStart } from "../roots/root-state";
import { REMEDIES } from "../status/remedies";
import { entryCard } from "./cards";
import { findResults } from "./find-results";
import { existsInside, lineOfHeading, linkTarget } from "./link-target";
import type { Destination, PanelFolder, HostFunctions } from "./messages";
import { profileChoices, runTrial } from "./trials";

export interface HostOptions {
  roots: MemoryRoots;
  /** Outlives the panel, unlike the page's own state. */
  kept: vscode.Memento;
  takeDestination: () => Destination | undefined;
  /** Where files open, so that the panel stays in view. */
  otherColumn: () => vscode.ViewColumn;
}

type Answer<Name extends Method> = Promise<Awaited<ReturnType<Memory[Name]>>>;

const COMPARED = "comparedProfiles";

/** A look-up that fails is shown by the page. An action that fails is a notification, as it is from any other view. */
export function hostFunctions({ roots, kept, takeDestination, otherColumn }: HostOptions): HostFunctions {
  const rootsAt = async (folder?: string): Promise<readonly MemoryRoot[]> => (folder ? [await roots.required(folder)] : roots.settled());
  const call = async <Name extends Method>(folder: string, method: Name, ...args: Parameters<Memory[Name]>): Answer<Name> =>
    (await roots.required(folder)).memory.call(method, ...args);
  const perform = (folder: string, work: (root: MemoryRoot) => PromiseLike<unknown>): Promise<void> =>
    reportFailure(roots.required(folder).then(work));

  return {
    state: async () => ({ folders: (await roots.settled()).map(folderOf), destination: takeDestination() }),
    results: async (request) => findResults(await rootsAt(request.folder), request),
    agents: async ({ folder }) => {
      const lists = await Promise.all((await rootsAt(folder)).map((root) => root.memory.call("agents").catch(() => [])));
      return [...new Set(lists.flat())].sort();
    },
    sources: async ({ folder, id }) => {
      const root = await roots.required(folder);
      return (await root.memory.call("sources", id)).map((entry) => entryCard(root, entry, "full"));
    },
    page: ({ folder, reference }) => call(folder, "get", reference),
    lessons: ({ folder, state }) => call(folder, "lessons", { state }),
    citedLines: ({ folder, about, ...source }) => call(folder, "citedLines", source, about),
    actOnLesson: ({ folder, id, state, action }) =>
      perform(folder, (root) =>
        actOnce(root, id, `${action}Lesson`, async () => LESSON_ACTIONS[action](root, await lessonOf(root, id, state))),
      ),
    editLesson: async ({ folder, id, text }) => {
      const root = await roots.required(folder);
      await saveEditedLesson(root, await lessonOf(root, id, "live"), text);
    },
    context: ({ folder, ...request }) => call(folder, "context", request),
    hosts: () => Promise.resolve(HOSTS.map(({ name, title, room = USUAL_ROOM }) => ({ name, title, room }))),
    preview: ({ folder, moment, agent, text }) =>
      call(folder, "preview", { moment, agent, text, files: [text.trim()], room: hostNamed(agent).room }),
    given: ({ folder, limit }) => call(folder, "given", { limit }),
    timeline: ({ folder, ...request }) => call(folder, "timeline", request),
    sessions: async ({ folder, ...filters }) => (await call(folder, "sessions", { ...filters, limit: Number.MAX_SAFE_INTEGER })).sessions,
    requests: ({ folder, sessions }) => call(folder, "requests", sessions),
    steps: ({ folder, ...request }) => call(folder, "steps", request),
    activity: ({ folder, ...request }) => call(folder, "activity", request),
    profiles: async ({ folder }) => ({
      profiles: profileChoices(await call(folder, "profiles")),
      compared: kept.get<string[]>(COMPARED),
    }),
    keepCompared: ({ compared }) => reportFailure(kept.update(COMPARED, compared)),
    trial: async ({ folder, profile, query }) => runTrial(await roots.required(folder), profile, query),
    setProfile: ({ folder, profile }) => perform(folder, (root) => switchProfile(root, profile)),
    open: ({ folder, ...target }) => perform(folder, (root) => openFile(root, target, otherColumn())),
    follow: ({ folder, from, link }) => perform(folder, (root) => openFile(root, linkTarget(from, link), otherColumn())),
    act: ({ folder, id, action }) => perform(folder, (root) => actOnId(root, id, action, ENTRY_ACTIONS[action])),
    remedy: ({ folder, remedy }) => reportFailure(vscode.commands.executeCommand(REMEDIES[remedy].command, folder)),
    copy: ({ text }) => reportFailure(vscode.env.clipboard.writeText(text)),
  };
}

async function lessonOf({ memory }: MemoryRoot, id: string, state: LessonState): Promise<Lesson> {
  const lesson = (await memory.call("lessons", { state })).find((each) => each.id === id);
  if (!lesson) throw new MemoryError("not_found", "That lesson has just been changed, and is no longer in this list.");
  return lesson;
}

function folderOf(root: MemoryRoot): PanelFolder {
  return { folder: root.path, name: root.name, started: !canStart(root), maxTokens: root.settings["context.maxTokens"] };
}

async function openFile(
  root: MemoryRoot,
  { path, line, heading }: ReturnType<typeof linkTarget>,
  viewColumn: vscode.ViewColumn,
): Promise<void> {
  // In a linked worktree, some memory files are in the main checkout.
  const allowed =
    isPersonalPath(path) ||
    isCommitPath(path) ||
    (await existsInside(root.path, path)) ||
    (await root.memory.call("files")).some((file) => file.path === path);
  if (!allowed) throw new MemoryError("not_found", `${path} is not a file in ${root.name}.`);
  const uri = root.uriOf(path);
  const at = heading ? lineOfHeading((await vscode.workspace.openTextDocument(uri)).getText(), heading) : line;
  // A link may lead to a picture, which no text editor opens.
  await vscode.commands.executeCommand("vscode.open", uri, { viewColumn, selection: cursorAt(at) });
}
