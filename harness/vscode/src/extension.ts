// Joins the parts to VS Code's commands and events. Every verdict comes from `judge --events`.

import * as vscode from "vscode";

import { copyBundle } from "./bundle";
import { chooseReference, describe } from "./choices";
import { Companion } from "./companion";
import { Diagnostics } from "./diagnostics";
import * as editing from "./editing";
import { Hunts } from "./hunt";
import { Trouble } from "./judge";
import { command, explain, offer } from "./offers";
import { Report } from "./report";
import type { Solution } from "./solution";
import { Testing } from "./testing";

export function activate({ subscriptions, workspaceState, extensionUri }: vscode.ExtensionContext): void {
  const diagnostics = new Diagnostics();
  const report = new Report();
  const testing = new Testing(workspaceState, diagnostics);
  const companion = new Companion(workspaceState);
  const hunts = new Hunts(report, diagnostics);

  const runTests = async (): Promise<void> => {
    const solution = await testing.current();
    if ((await testing.refresh()).tests.length === 0) {
      offer("Information", `${solution.name} has no tests yet.`, { "Add a Test": command("judge.addTest") });
      return;
    }
    await testing.reveal();
    await testing.runAll();
  };
  /** An offer passes the command that it came from, to be tried again. */
  const choosing = (ask: (solution: Solution) => Promise<boolean>) => async (origin?: { retry?: string }) => {
    if (!(await ask(await testing.current()))) return;
    await testing.refresh();
    if (origin?.retry) await vscode.commands.executeCommand(origin.retry);
  };

  const commands: Record<string, (parameter: never) => Promise<unknown>> = {
    runTests,
    stress: async () => hunts.stress(await testing.current()),
    worst: async () => hunts.worst(await testing.current()),
    describe: choosing(describe),
    chooseReference: choosing(chooseReference),
    copyBundle: async () => copyBundle(await testing.current()),
    listen: () => companion.listen(),
    stopListening: () => companion.stop(),
    showTest: async (item: vscode.TestItem) =>
      hunts.showTest(await testing.current(), testing.testOf(item).name),
    editTest: async (item: vscode.TestItem) => editing.edit(await testing.current(), testing.testOf(item)),
    async deleteTest(item: vscode.TestItem) {
      await editing.remove(await testing.current(), testing.testOf(item));
      await testing.refresh();
    },
    async addTest() {
      if (await editing.add(await testing.current(), await testing.refresh(), extensionUri)) await runTests();
    },
    async keep() {
      if (report.find === undefined)
        throw new Trouble("There is no failing input to keep: stress-test first.");
      const { solution, files } = report.find;
      await vscode.window.showTextDocument(solution.uri, { viewColumn: vscode.ViewColumn.One });
      const problem = await solution.judge(["test", "--list"], "problem");
      if (!(await editing.keep(solution, problem, extensionUri, files))) return;
      report.offerToKeep(undefined);
      await runTests();
    },
  };
  for (const [name, perform] of Object.entries(commands)) {
    const id = `judge.${name}`;
    const guarded = (parameter: never) => perform(parameter).catch((error: unknown) => explain(error, id));
    subscriptions.push(vscode.commands.registerCommand(id, guarded));
  }

  const followEditor = () => void testing.follow(vscode.window.activeTextEditor?.document);
  subscriptions.push(
    diagnostics,
    report,
    testing,
    companion,
    vscode.window.onDidChangeActiveTextEditor(followEditor),
    vscode.workspace.onDidGrantWorkspaceTrust(followEditor),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("judge")) followEditor();
    }),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => {
      diagnostics.forget(uri);
      testing.noteSave(uri).catch(explain);
    }),
  );
  followEditor();
  companion.resume();
}
