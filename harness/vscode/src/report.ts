// Shows judge's own page beside the solution, with a button that keeps the failing input.

import * as vscode from "vscode";

import type { TestFiles } from "./events";
import type { Solution } from "./solution";

export interface Find {
  solution: Solution;
  files: TestFiles;
}

const BUTTON =
  "position: fixed; top: 20px; right: 20px; z-index: 1; padding: 5px 14px; border-radius: 4px; font-size: 13px; " +
  "background: var(--vscode-button-background); color: var(--vscode-button-foreground); text-decoration: none";

export class Report implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private page = "";
  /** The failing input on the page, until it is kept. */
  find: Find | undefined;

  show(title: string, page: string, find?: Find): void {
    if (this.panel === undefined) {
      const place = { viewColumn: vscode.ViewColumn.Two, preserveFocus: true };
      const options = { enableCommandUris: ["judge.keep"], enableFindWidget: true, localResourceRoots: [] };
      this.panel = vscode.window.createWebviewPanel("judge.report", title, place, options);
      this.panel.onDidDispose(() => (this.panel = undefined));
    }
    this.panel.title = title;
    this.panel.reveal(undefined, true);
    this.page = page;
    this.offerToKeep(find);
  }

  offerToKeep(find: Find | undefined): void {
    this.find = find;
    const button = find ? `<a href="command:judge.keep" style="${BUTTON}">Keep as a Test</a>` : "";
    if (this.panel) this.panel.webview.html = this.page.replace("<body>", `<body>${button}`);
  }

  dispose(): void {
    this.panel?.dispose();
  }
}
