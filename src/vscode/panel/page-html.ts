import * as vscode from "vscode";

/** Only our own script, styles and icon font can load. No image can, from anywhere. */
export function pageHtml(webview: vscode.Webview, assets: vscode.Uri): string {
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
