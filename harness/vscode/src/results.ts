// Puts judge's results into a run of the Testing view.

import * as vscode from "vscode";

import type { Finished, Tested } from "./events";
import { forTerminal } from "./text";

export class Results {
  private readonly tested = new Map<string, Tested>();

  /** `items` are by the names of their tests. */
  constructor(
    private readonly run: vscode.TestRun,
    private readonly items: Map<string, vscode.TestItem>,
  ) {
    items.forEach((item) => run.started(item));
  }

  /** A pass is not shown yet: the checked build, or a doubt, may still overturn it. */
  note(test: Tested): void {
    this.tested.set(test.name, test);
  }

  finish({ verdict, failure, error, tests, warnings }: Finished): void {
    for (const warning of warnings) this.run.appendOutput(forTerminal(`warning: ${warning}\n`));
    const ruled = new Set(tests.map(({ name }) => name));
    for (const [name, item] of this.items) {
      const test = ruled.has(name) ? this.tested.get(name) : undefined;
      if (verdict === "CE") {
        this.run.errored(
          item,
          new vscode.TestMessage(`CE: it does not compile\n\n${failure?.message ?? ""}`),
        );
      } else if (error !== undefined && test?.verdict !== "AC") {
        this.run.errored(item, new vscode.TestMessage(`No verdict: ${error}`));
      } else if (test === undefined) {
        this.run.skipped(item);
      } else {
        this.show(item, test);
      }
    }
    for (const note of failure?.notes ?? []) this.run.appendOutput(forTerminal(`note: ${note}\n`));
  }

  fail(error: unknown): void {
    const message = new vscode.TestMessage(error instanceof Error ? error.message : String(error));
    this.items.forEach((item) => this.run.errored(item, message));
  }

  private show(item: vscode.TestItem, test: Tested): void {
    this.run.appendOutput(forTerminal(transcript(test)), undefined, item);
    if (test.verdict === "AC") {
      this.run.passed(item, test.cpu_ms);
      return;
    }
    const headline = `${test.verdict}: ${test.message}`;
    const message =
      test.verdict === "WA" && test.expected !== undefined && test.output !== undefined
        ? vscode.TestMessage.diff(headline, test.expected, test.output)
        : new vscode.TestMessage(`${headline}\n\n${streams(test)}`);
    this.run.failed(item, message, test.cpu_ms);
  }
}

function transcript(test: Tested): string {
  return `${test.verdict} ${test.name}, ${test.cpu_ms} ms\n${streams(test)}\n`;
}

function streams(test: Tested): string {
  const stream = (name: "input" | "dialogue" | "output" | "stderr") => {
    const text = test[name]?.trimEnd();
    return text ? `── ${name}\n${text}${test.cut.includes(name) ? "…" : ""}\n` : "";
  };
  return (["input", "dialogue", "output", "stderr"] as const).map(stream).join("");
}
