// Adds, edits and deletes stored tests.

import { readFile, writeFile } from "node:fs/promises";
import * as vscode from "vscode";

import type { Problem, StoredTest, TestFiles } from "./events";
import { Trouble } from "./judge";
import { withScratchFile } from "./scratch";
import type { Solution } from "./solution";
import { forHtml } from "./text";

/** What the form sends. */
interface Typed {
  input: string;
  answer: string;
}

/** Tells whether a test was added. judge validates it, and has a reference answer it if the user does not. */
export function add(solution: Solution, problem: Problem, home: vscode.Uri, input = ""): Promise<boolean> {
  const panel = vscode.window.createWebviewPanel("judge.form", "New test", vscode.ViewColumn.Beside, {
    enableScripts: true,
    retainContextWhenHidden: true,
    localResourceRoots: [home],
  });
  panel.webview.html = form(panel.webview, home, solution, problem, input);
  return new Promise((resolve) => {
    panel.onDidDispose(() => resolve(false));
    panel.webview.onDidReceiveMessage(async (typed: Typed) => {
      try {
        await store(solution, problem, typed);
        resolve(true);
        panel.dispose();
      } catch (error) {
        await panel.webview.postMessage(error instanceof Error ? error.message : String(error));
      }
    });
  });
}

/** Asks for the answer if nothing gave one. */
export async function keep(
  solution: Solution,
  problem: Problem,
  home: vscode.Uri,
  files: TestFiles,
): Promise<boolean> {
  const input = solution.file(files.input).fsPath;
  if (files.answer === null && !problem.interactive)
    return add(solution, problem, home, await readFile(input, "utf8"));
  const answer = files.answer === null ? [] : [`--answer=${solution.file(files.answer).fsPath}`];
  await solution.judge(["add", input, ...answer], "added");
  return true;
}

export async function edit(solution: Solution, test: StoredTest): Promise<void> {
  for (const [position, file] of filesOf(solution, test).entries()) {
    const viewColumn = position === 0 ? vscode.ViewColumn.Two : vscode.ViewColumn.Three;
    await vscode.window.showTextDocument(file, { viewColumn, preserveFocus: position > 0 });
  }
}

export async function remove(solution: Solution, test: StoredTest): Promise<void> {
  const files = filesOf(solution, test);
  const detail = files.map((file) => vscode.workspace.asRelativePath(file)).join("\n");
  if (
    await vscode.window.showWarningMessage(`Delete the test ${test.name}?`, { modal: true, detail }, "Delete")
  ) {
    const deletion = new vscode.WorkspaceEdit();
    files.forEach((file) => deletion.deleteFile(file));
    await vscode.workspace.applyEdit(deletion);
  }
}

function filesOf(solution: Solution, { name, input, answer }: StoredTest): vscode.Uri[] {
  if (input === null)
    throw new Trouble(`${name} has no files of its own: change the statement or archive that holds it.`);
  return [input, ...(answer === null ? [] : [answer])].map((file) => solution.file(file));
}

async function store(solution: Solution, problem: Problem, { input, answer }: Typed): Promise<void> {
  const asLines = (text: string) => (text.endsWith("\n") ? text : `${text}\n`);
  await withScratchFile("answer.txt", async (file) => {
    await writeFile(file, asLines(answer));
    const source = answer.trim()
      ? [`--answer=${file}`]
      : problem.references.map((known) => `--reference=${known}`);
    await solution.judge(
      ["add", ...source],
      "added",
      { stdin: asLines(input) },
      { input: solution.choices.input },
    );
  });
}

function form(
  webview: vscode.Webview,
  home: vscode.Uri,
  solution: Solution,
  problem: Problem,
  input: string,
): string {
  const address = (...parts: string[]) =>
    webview.asWebviewUri(vscode.Uri.joinPath(home, ...parts)).toString();
  let answerRule = "required";
  if (problem.references.length > 0)
    answerRule = 'placeholder="Leave it empty to have the brute force answer"';
  if (problem.interactive) answerRule = 'placeholder="An interactive problem needs none"';
  return `<!DOCTYPE html>
    <html lang="en">
    <meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}">
    <link rel="stylesheet" href="${address("media", "form.css")}">
    <form>
      <h2>A new test for ${forHtml(solution.name)}</h2>
      <label>Input <textarea name="input" rows="7" spellcheck="false" required autofocus>\n${forHtml(input)}</textarea></label>
      <label>Expected output <textarea name="answer" rows="3" spellcheck="false" ${answerRule}></textarea></label>
      <pre role="alert"></pre>
      <button>Add the Test</button>
    </form>
    <script src="${address("out", "src", "form.js")}"></script>`;
}
