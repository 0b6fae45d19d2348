// A run that ends in a page: a stress test, the search for the slowest input, or one stored test.

import { readFile } from "node:fs/promises";
import * as vscode from "vscode";

import type { Diagnostics } from "./diagnostics";
import type { Event, Finished } from "./events";
import { command, offer } from "./offers";
import type { Report } from "./report";
import { withScratchFile } from "./scratch";
import { only, type Solution } from "./solution";
import { count, forNotification } from "./text";

export class Hunts {
  constructor(
    private readonly report: Report,
    private readonly diagnostics: Diagnostics,
  ) {}

  async stress(solution: Solution): Promise<void> {
    const { finished, show } = await this.run(solution, "Stress-testing", ["stress"]);
    const { outcome, cases, unchecked, warnings } = finished;
    if (outcome !== "passed" || warnings.length > 0) {
      show();
    } else if (cases === 0) {
      offer(
        "Warning",
        `${solution.name} did not crash in ${count(unchecked, "case")}, but nothing checked its answers.`,
        {
          "Choose a Brute Force": command("judge.chooseReference", { retry: "judge.stress" }),
          "Show the Report": show,
        },
      );
    } else {
      offer("Information", `${solution.name} passed ${count(cases, "generated case")}.`, {
        "Show the Report": show,
      });
    }
  }

  async worst(solution: Solution): Promise<void> {
    (await this.run(solution, "Timing", ["worst"])).show();
  }

  async showTest(solution: Solution, test: string): Promise<void> {
    (await this.run(solution, "Running", ["test", only(test)])).show();
  }

  private run(
    solution: Solution,
    doing: string,
    words: [string, ...string[]],
  ): Thenable<{ finished: Finished; show: () => void }> {
    const title = forNotification(`${doing} ${solution.name}`);
    const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
    return vscode.window.withProgress(options, (progress, cancel) =>
      withScratchFile("report.html", async (file) => {
        const onEvent = narrator((message) => progress.report({ message }));
        const finished = await solution.judge([...words, `--html=${file}`], "finished", { onEvent, cancel });
        const page = await readFile(file, "utf8");
        await this.diagnostics.show(solution, finished);
        const isStored = finished.tests.some(({ verdict }) => verdict !== "AC");
        const files = isStored ? undefined : finished.failure?.as_test;
        const title = `${finished.verdict ?? "No verdict"} · ${solution.name}`;
        return {
          finished,
          show: () => this.report.show(title, page, files ? { solution, files } : undefined),
        };
      }),
    );
  }
}

/** Keeps one line up to date: the stage, and the best that has been found. */
function narrator(say: (message: string) => void): (event: Event) => void {
  let stage = "";
  let verdict = "";
  let found = "";
  return (event) => {
    if (event.event === "building") stage = event.checked ? "building with checks" : "building";
    if (event.event === "progress") stage = `${event.label}, ${event.done.toLocaleString("en")}`;
    if (event.event === "failure") verdict = event.verdict;
    if (event.event === "failure" || event.event === "shrunk")
      found = `; ${verdict} on ${count(event.values, "value")}`;
    if (event.event === "slower") found = `; up to ${event.cpu_ms} ms`;
    say(stage + found);
  };
}
