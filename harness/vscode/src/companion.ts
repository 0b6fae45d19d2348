// Receives problems from Competitive Companion, and opens each one's solution.

import * as vscode from "vscode";

import type { Event } from "./events";
import { judge, Trouble } from "./judge";
import { explain, offer } from "./offers";

/** A workspace that was listening when it was closed listens again. */
const WAS_LISTENING = "listening";
/** A contest's problems come one after another, and only the first is opened. */
const CONTEST_GAP_MS = 3000;

export class Companion implements vscode.Disposable {
  private readonly status = vscode.window.createStatusBarItem(
    "judge.listening",
    vscode.StatusBarAlignment.Left,
  );
  private listener: vscode.CancellationTokenSource | undefined;
  private lastReceived = 0;

  constructor(private readonly memory: vscode.Memento) {
    this.status.name = "judge";
    this.status.command = "judge.stopListening";
    this.status.tooltip = "judge is receiving problems from Competitive Companion. Click to stop.";
  }

  resume(): void {
    if (this.memory.get(WAS_LISTENING) && vscode.workspace.isTrusted) this.listen().catch(explain);
  }

  /** Ends when the listener does. */
  async listen(): Promise<void> {
    const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
    if (folder === undefined) throw new Trouble("Open a folder for the problems to go into.");
    if (this.listener) return;
    const { token: cancel } = (this.listener = new vscode.CancellationTokenSource());
    try {
      // It goes on until it is cancelled or has an error to tell.
      const { message } = await judge(["listen"], folder, "error", {
        cancel,
        onEvent: (event) => this.hear(event),
      });
      throw new Trouble(message);
    } finally {
      this.listener = undefined;
      this.status.hide();
      await vscode.commands.executeCommand("setContext", "judge.isListening", false);
    }
  }

  async stop(): Promise<void> {
    this.listener?.cancel();
    await this.memory.update(WAS_LISTENING, undefined);
  }

  dispose(): void {
    this.listener?.cancel();
    this.status.dispose();
  }

  private hear(event: Event): void {
    if (event.event === "listening") {
      this.status.text = `$(radio-tower) judge :${event.port}`;
      this.status.show();
      void this.memory.update(WAS_LISTENING, true);
      void vscode.commands.executeCommand("setContext", "judge.isListening", true);
    } else if (event.event === "received") {
      const solution = vscode.Uri.file(event.solution);
      offer("Information", `${vscode.workspace.asRelativePath(solution)}: ${event.summary}`);
      if (Date.now() - this.lastReceived > CONTEST_GAP_MS) {
        void vscode.window.showTextDocument(solution, { preview: false, viewColumn: vscode.ViewColumn.One });
      }
      this.lastReceived = Date.now();
    } else if (event.event === "warning") {
      offer("Warning", `judge ${event.message}`);
    }
  }
}
