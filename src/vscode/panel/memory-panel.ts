import * as vscode from "vscode";
import { createBirpc } from "birpc";
import { OWN_PROFILES_FOLDER } from "../../workspace/memory-folder";
import { requireRoots } from "../roots/pick-root";
import { reportFailure } from "../feedback/report-failure";
import { CHANNEL } from "../host/protocol";
import type { MemoryRoots } from "../roots/memory-roots";
import { checkRequest } from "./check-request";
import { hostFunctions } from "./host-functions";
import type { Destination, HostFunctions, PageFunctions } from "./messages";

const VIEW_TYPE = "memory.panel";

type OpenPanel = { panel: vscode.WebviewPanel; show: (destination: Destination) => void };

/** The one Memory panel of a window, and the commands that open it. */
export function createMemoryPanel(roots: MemoryRoots, context: vscode.ExtensionContext): vscode.Disposable {
  let open: OpenPanel | undefined;
  const adopt = (panel: vscode.WebviewPanel): OpenPanel => {
    open?.panel.dispose();
    panel.onDidDispose(() => (open = undefined));
    return (open = servePanel(panel, roots, context));
  };
  const show = async (destination: Destination): Promise<void> => {
    if (roots.all.length === 0) await requireRoots(roots);
    (open ?? adopt(vscode.window.createWebviewPanel(VIEW_TYPE, "Memory", vscode.ViewColumn.Active, { enableFindWidget: true }))).show(
      destination,
    );
  };
  // Menus pass arguments of their own.
  const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
  const commands: Record<string, (argument?: Record<string, unknown>) => Destination> = {
    "memory.openPanel": (query) => ({ tab: "search", query: text(query) }),
    "memory.reviewLessons": (folder) => ({ tab: "lessons", folder: text(folder) }),
    "memory.previewContext": (query) => ({ tab: "context", query: text(query) }),
    "memory.compareProfiles": (folder) => ({ tab: "compare", folder: text(folder) }),
    "memory.showTimeline": (of) => ({
      tab: "timeline",
      folder: text(of) ?? text(of?.folder),
      file: text(of?.file),
      session: text(of?.session),
    }),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([id, destinationOf]) =>
      vscode.commands.registerCommand(id, (argument?: Record<string, unknown>) => reportFailure(show(destinationOf(argument)))),
    ),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, { deserializeWebviewPanel: (panel) => Promise.resolve(void adopt(panel)) }),
  );
}

function servePanel(panel: vscode.WebviewPanel, roots: MemoryRoots, { extensionUri, workspaceState }: vscode.ExtensionContext): OpenPanel {
  // It waits here until the page asks, since a page that is hidden or still loading hears nothing.
  let waiting: Destination | undefined;
  const { webview } = panel;
  const functions = hostFunctions({
    roots,
    kept: workspaceState,
    takeDestination: () => {
      const destination = waiting;
      waiting = undefined;
      return destination;
    },
    otherColumn: () => (panel.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Two : vscode.ViewColumn.One),
  });
  const page = createBirpc<PageFunctions, HostFunctions>(functions, {
    ...CHANNEL,
    eventNames: ["changed"],
    post: (message) => void webview.postMessage(message),
    on: (receive) => void webview.onDidReceiveMessage(receive),
    resolver: (name) => (request: unknown) => {
      const checked = checkRequest(name, request);
      return functions[name as keyof HostFunctions](checked as never);
    },
  });
  const tellPage = (): void => void (panel.visible && page.changed());
  const following = vscode.Disposable.from(
    roots.onDidChange(tellPage),
    // A profile is not an entry, so the engine announces no change to one.
    vscode.workspace.onDidSaveTextDocument(({ uri }) => uri.path.includes(`/${OWN_PROFILES_FOLDER}/`) && tellPage()),
  );
  panel.onDidDispose(() => void following.dispose());

  const assets = vscode.Uri.joinPath(extensionUri, "dist", "webview");
  panel.iconPath = vscode.Uri.joinPath(extensionUri, "media", "icon.png");
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [assets] };
  webview.html = pageHtml(webview, assets);

  const show = (destination: Destination): void => {
    waiting = destination;
    panel.reveal();
    tellPage();
  };
  return { panel, show };
}

/** Only our own script, styles and icon font can load. No image can, from anywhere. */
function pageHtml(webview: vscode.Webview, assets: vscode.Uri): string {
  const nonce = crypto.randomUUID();
  const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; font-src ${webview.cspSource}; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Memory</title>
    <link rel="stylesheet" href="${asset("panel.css")}">
  </head>
  <body>
    <div id="panel"></div>
    <script nonce="${nonce}" src="${asset("panel.js")}"></script>
  </body>
</html>`;
}
