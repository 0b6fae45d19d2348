// The open solution and its tests, in VS Code's Testing view.

import * as vscode from "vscode";

import { debug } from "./debug";
import type { Diagnostics } from "./diagnostics";
import type { Problem, StoredTest } from "./events";
import { Trouble } from "./judge";
import { explain } from "./offers";
import { Results } from "./results";
import { only, Solution } from "./solution";

const LANGUAGES = ["c", "cpp", "rust", "python", "java", "kotlin", "go", "javascript"];

export class Testing implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("judge", "judge");
  private readonly runProfile: vscode.TestRunProfile;
  private solution: Solution | undefined;
  private problem: Problem | undefined;
  private latestRun = new vscode.CancellationTokenSource();

  constructor(
    private readonly memory: vscode.Memento,
    private readonly diagnostics: Diagnostics,
  ) {
    const { Run, Debug } = vscode.TestRunProfileKind;
    this.runProfile = this.controller.createRunProfile(
      "Run",
      Run,
      (request) => this.run(request).catch(explain),
      true,
    );
    this.controller.createRunProfile(
      "Debug",
      Debug,
      (request, cancel) => this.debug(request, cancel).catch(explain),
      true,
    );
    this.controller.refreshHandler = () => this.refresh().then(() => undefined, explain);
  }

  /** The solution in the editor, or else the one that was there last. All that is unsaved is saved first. */
  async current(): Promise<Solution> {
    if (this.solution === undefined) throw new Trouble("Open a solution first.", { what: "solution" });
    await vscode.workspace.saveAll(false);
    return this.solution;
  }

  /** A brute force, a checker or a header belongs to the solution that is open already. */
  async follow(document: vscode.TextDocument | undefined): Promise<void> {
    if (document?.uri.scheme !== "file" || !LANGUAGES.includes(document.languageId)) return;
    if (!this.uses(document.uri)) {
      this.solution = new Solution(document.uri, this.memory);
      this.problem = undefined;
    }
    // Nobody has asked for anything yet, so trouble shows only in the view.
    await this.refresh().catch(() => undefined);
  }

  async noteSave(file: vscode.Uri): Promise<void> {
    if (!this.uses(file)) return;
    const problem = await this.refresh().catch(() => undefined);
    if (problem?.tests.length && vscode.workspace.getConfiguration("judge").get("runOnSave"))
      await this.runAll({ quietly: true });
  }

  async refresh(): Promise<Problem> {
    const solution = this.solution;
    if (solution === undefined) throw new Trouble("Open a solution first.", { what: "solution" });
    let trouble: Trouble | undefined;
    try {
      const problem = await solution.judge(["test", "--list"], "problem");
      if (solution === this.solution) this.problem = problem;
      return problem;
    } catch (error) {
      trouble = error instanceof Trouble ? error : undefined;
      throw error;
    } finally {
      if (solution === this.solution) this.draw(solution, trouble);
    }
  }

  /** Unless it is `quietly`, VS Code opens the results. */
  async runAll({ quietly = false } = {}): Promise<void> {
    await this.run(new vscode.TestRunRequest(undefined, undefined, this.runProfile, false, quietly));
  }

  /** Opens the view, with the solution unfolded. */
  async reveal(): Promise<void> {
    const [first] = this.requested(new vscode.TestRunRequest()).values();
    if (first) await vscode.commands.executeCommand("vscode.revealTestInExplorer", first);
  }

  testOf(item: vscode.TestItem): StoredTest {
    const test = this.problem?.tests.find(({ name }) => item.id === `test:${name}`);
    if (test === undefined) throw new Trouble("That test is gone.");
    return test;
  }

  dispose(): void {
    this.latestRun.cancel();
    this.controller.dispose();
  }

  private uses(file: vscode.Uri): boolean {
    const { solution, problem } = this;
    if (solution === undefined) return false;
    return [solution.name, ...(problem?.files ?? [])].some(
      (own) => solution.file(own).fsPath === file.fsPath,
    );
  }

  /** A source with no sign of a problem beside it gets no entry, since it may be any program at all. */
  private draw(solution: Solution, trouble: Trouble | undefined): void {
    void vscode.commands.executeCommand("setContext", "judge.isMissing", trouble?.lack?.what === "binary");
    const root = this.controller.createTestItem(
      `solution:${solution.uri.toString()}`,
      solution.name,
      solution.uri,
    );
    const tests = trouble ? [] : (this.problem?.tests ?? []);
    root.description = solution.choices.input;
    root.error = trouble?.lack ? undefined : trouble?.message;
    for (const [position, { name, input }] of tests.entries()) {
      const item = this.controller.createTestItem(
        `test:${name}`,
        name,
        input ? solution.file(input) : undefined,
      );
      item.sortText = String(position).padStart(9, "0");
      root.children.add(item);
    }
    const isShown = tests.length > 0 || root.error !== undefined || root.description !== undefined;
    this.controller.items.replace(isShown ? [root] : []);
  }

  /** By the names of their tests. */
  private requested({ include, exclude }: vscode.TestRunRequest): Map<string, vscode.TestItem> {
    const holds = (items: readonly vscode.TestItem[], test: vscode.TestItem) =>
      items.some(({ id }) => id === test.id || id === test.parent?.id);
    const tests = [...this.controller.items].flatMap(([, root]) =>
      [...root.children].map(([, test]) => test),
    );
    const wanted = tests.filter((test) => (!include || holds(include, test)) && !holds(exclude ?? [], test));
    return new Map(wanted.map((test) => [test.label, test]));
  }

  /** A new run ends the one before it. */
  private async run(request: vscode.TestRunRequest): Promise<void> {
    const { solution, problem } = this;
    const items = this.requested(request);
    if (solution === undefined || items.size === 0) return;
    this.latestRun.cancel();
    const cancellation = (this.latestRun = new vscode.CancellationTokenSource());
    const run = this.controller.createTestRun(request);
    run.token.onCancellationRequested(() => cancellation.cancel());
    const results = new Results(run, items);
    const selection = items.size === problem?.tests.length ? [] : [...items.keys()].map(only);
    try {
      const finished = await solution.judge(["test", "--cases=0", ...selection], "finished", {
        cancel: cancellation.token,
        onEvent: (event) => {
          if (event.event === "test") results.note(event);
        },
      });
      results.finish(finished);
      await this.diagnostics.show(solution, finished);
    } catch (error) {
      if (!(error instanceof vscode.CancellationError)) results.fail(error);
      throw error;
    } finally {
      run.end();
    }
  }

  private async debug(request: vscode.TestRunRequest, cancel: vscode.CancellationToken): Promise<void> {
    const names = [...this.requested(request).keys()];
    const name =
      names.length > 1 ? await vscode.window.showQuickPick(names, { title: "Debug which test?" }) : names[0];
    if (name !== undefined) await debug(await this.current(), name, cancel);
  }
}
