// Compile errors and undefined behaviour, on their lines.

import * as vscode from "vscode";

import type { Finished } from "./events";
import type { Solution } from "./solution";

export class Diagnostics implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection("judge");

  /** In place of those of the run before. */
  async show(solution: Solution, { diagnostics, verdict, failure }: Finished): Promise<void> {
    // A linker names no line.
    const whole = {
      file: solution.name,
      line: 1,
      column: null,
      severity: "error",
      message: failure?.message ?? "",
    };
    const found = verdict === "CE" && diagnostics.length === 0 ? [whole] : diagnostics;
    const entries: [vscode.Uri, vscode.Diagnostic[]][] = [];
    for (const { file, line, column, severity, message } of found) {
      const document = await vscode.workspace.openTextDocument(solution.file(file));
      const diagnostic = new vscode.Diagnostic(rangeOf(document, line, column), message);
      if (severity === "warning") diagnostic.severity = vscode.DiagnosticSeverity.Warning;
      diagnostic.source = "judge";
      diagnostic.code = verdict === "CE" ? "CE" : "UB";
      entries.push([document.uri, [diagnostic]]);
    }
    this.collection.clear();
    this.collection.set(entries);
  }

  /** Once a file has changed, its lines are other lines. */
  forget(file: vscode.Uri): void {
    this.collection.delete(file);
  }

  dispose(): void {
    this.collection.dispose();
  }
}

/** The word at the column, or else the whole line. */
function rangeOf(document: vscode.TextDocument, line: number, column: number | null): vscode.Range {
  const text = document.lineAt(Math.min(Math.max(line, 1), document.lineCount) - 1);
  const at = (character: number) => text.range.start.with({ character });
  const word = column ? document.getWordRangeAtPosition(at(column - 1)) : undefined;
  return word ?? text.range.with({ start: at(text.firstNonWhitespaceCharacterIndex) });
}
