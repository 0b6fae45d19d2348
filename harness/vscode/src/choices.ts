// Asks for a description of the input, and for a brute force.

import * as vscode from "vscode";

import type { Solution } from "./solution";
import { forNotification } from "./text";

/** Tells whether there is a new one. An empty answer leaves it to `problem.toml` and the statement. */
export async function describe(solution: Solution): Promise<boolean> {
  const objection = async (input: string): Promise<string | undefined> => {
    try {
      await solution.judge(["test", "--list"], "problem", {}, { ...solution.choices, input });
      return undefined;
    } catch (error) {
      // The first line is the cause, and the last has the cure after its carets.
      const lines = (error instanceof Error ? error.message : String(error)).split("\n");
      const cure = /\^ (.+)/.exec(lines.at(-1) ?? "")?.[1];
      return forNotification([lines[0], cure].filter(Boolean).join(": "));
    }
  };
  const input = await vscode.window.showInputBox({
    title: `The input of ${solution.name}`,
    prompt:
      "Copy the statement's bounds; ; ends a line. Or save the statement as statement.md beside the solution.",
    placeHolder: "n: 2..2e5; a[n]: 1..1e9; tree n { u v }",
    value: solution.choices.input ?? "",
    ignoreFocusOut: true,
    validateInput: objection,
  });
  if (input !== undefined) await solution.choose({ input: input.trim() || undefined });
  return input !== undefined;
}

/** Tells whether there is a new one. */
export async function chooseReference(solution: Solution): Promise<boolean> {
  const entries = await vscode.workspace.fs.readDirectory(solution.file("."));
  const neighbours = entries
    .filter(([name, type]) => type & vscode.FileType.File && name !== solution.name)
    .map(([name]) => ({ label: name, reference: solution.file(name).fsPath }));
  const byName = {
    label: "None",
    description: "brute.*, naive.* and problem.toml need no choice",
    reference: undefined,
  };
  const choice = await vscode.window.showQuickPick([...neighbours, byName], {
    title: `A slow but sure solution to hold ${solution.name} against`,
  });
  if (choice) await solution.choose({ reference: choice.reference });
  return choice !== undefined;
}
