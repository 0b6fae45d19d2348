import * as vscode from "vscode";

import { offer } from "./offers";
import type { Solution } from "./solution";

export async function copyBundle(solution: Solution): Promise<void> {
  const warnings: string[] = [];
  const options = { title: "Bundling", location: vscode.ProgressLocation.Notification, cancellable: true };
  const { text, notes } = await vscode.window.withProgress(options, (_, cancel) =>
    solution.judge(["bundle"], "bundled", {
      cancel,
      onEvent: (event) => {
        if (event.event === "warning") warnings.push(event.message);
      },
    }),
  );
  await vscode.env.clipboard.writeText(text);
  const message = [`${solution.name} is on the clipboard, as one file`, ...warnings, ...notes].join("; ");
  offer(warnings.length > 0 ? "Warning" : "Information", `${message}.`);
}
