// Says what went wrong and, where something is missing, offers the next step.

import * as vscode from "vscode";

import { binary, type Lack, Trouble } from "./judge";
import { forNotification } from "./text";

export type Offers = Record<string, () => unknown>;

/** Does not wait for the answer, since a notification may stay for good. */
export function offer(kind: "Information" | "Warning" | "Error", message: string, offers: Offers = {}): void {
  const shown = vscode.window[`show${kind}Message`](forNotification(message), ...Object.keys(offers));
  void shown.then((choice) => (choice === undefined ? undefined : offers[choice]?.()));
}

export function command(name: string, ...parameters: unknown[]): () => unknown {
  return () => vscode.commands.executeCommand(name, ...parameters);
}

/** `retry` is the command that failed. */
export function explain(error: unknown, retry?: string): void {
  if (error instanceof vscode.CancellationError) return;
  const message = error instanceof Error ? error.message : String(error);
  const lack = error instanceof Trouble ? error.lack : null;
  const [firstLine = "", ...rest] = message.trim().split("\n");
  // A notification runs all lines together, and an error may point into one of them.
  const details: Offers = rest.length > 0 ? { Details: () => showText(message) } : {};
  offer("Error", firstLine, { ...nextSteps(lack, retry), ...details });
}

function nextSteps(lack: Lack | null, retry: string | undefined): Offers {
  switch (lack?.what) {
    case "binary":
      return { "Locate It": locateBinary, "How to Install": command("extension.open", "judge.judge") };
    case "trust":
      return { "Manage Trust": command("workbench.trust.manage") };
    case "solution":
      return { "Open a File": command("workbench.action.quickOpen") };
    case "compiler":
      return {
        ...(lack.install && { "Install It": () => typeInTerminal(lack.install ?? "") }),
        "Check All Compilers": showDoctor,
      };
    case "description":
      return { "Describe the Input": command("judge.describe", { retry }) };
    case undefined:
      return {};
  }
}

async function locateBinary(): Promise<void> {
  const [file] = (await vscode.window.showOpenDialog({ title: "The program judge" })) ?? [];
  if (file) await vscode.workspace.getConfiguration("judge").update("path", file.fsPath, true);
}

/** The user presses Enter. */
function typeInTerminal(line: string): void {
  const terminal = vscode.window.createTerminal("judge");
  terminal.show();
  terminal.sendText(line, false);
}

/** As a task, whose terminal stays open, and which VS Code starts only in a trusted workspace. */
async function showDoctor(): Promise<void> {
  const execution = new vscode.ProcessExecution(binary(), ["doctor"]);
  await vscode.tasks.executeTask(
    new vscode.Task({ type: "process" }, vscode.TaskScope.Workspace, "doctor", "judge", execution),
  );
}

let details: vscode.OutputChannel | undefined;

function showText(text: string): void {
  details ??= vscode.window.createOutputChannel("judge", "plaintext");
  details.replace(text);
  details.show(true);
}
