// The one place that starts a process.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import * as vscode from "vscode";

import type { Event, EventOf, Missing } from "./events";

export type Lack = Missing | { what: "binary" } | { what: "trust" } | { what: "solution" };

/** Why there is no result, and what the user could supply to get one. */
export class Trouble extends Error {
  constructor(
    message: string,
    readonly lack: Lack | null = null,
  ) {
    super(message);
  }
}

export interface Options {
  stdin?: string;
  onEvent?: (event: Event) => void;
  cancel?: vscode.CancellationToken;
}

export function binary(): string {
  return vscode.workspace.getConfiguration("judge").get<string>("path") || "judge";
}

/**
 * Runs `judge` up to its first event of the `awaited` kind. What it does after that, such as precompiling
 * headers, is not waited for.
 */
export function judge<Name extends Event["event"]>(
  words: string[],
  folder: string,
  awaited: Name,
  { stdin, onEvent, cancel }: Options = {},
): Promise<EventOf<Name>> {
  return new Promise((resolve, reject) => {
    if (!vscode.workspace.isTrusted) {
      throw new Trouble("judge runs nothing in a workspace that is not trusted.", { what: "trust" });
    }
    const child = spawn(binary(), [...words, "--events"], { cwd: folder, windowsHide: true });
    let stderr = "";
    child.stderr.setEncoding("utf8").on("data", (text: string) => (stderr = (stderr + text).slice(-2000)));
    // It may end before it has read its input, and then says why.
    child.stdin.on("error", () => undefined).end(stdin);

    const cancellation = cancel?.onCancellationRequested(() => {
      child.kill();
      reject(new vscode.CancellationError());
    });
    createInterface({ input: child.stdout }).on("line", (line) => {
      const event = parse(line);
      if (event === undefined || cancel?.isCancellationRequested) return;
      onEvent?.(event);
      if (event.event === awaited) {
        cancellation?.dispose();
        resolve(event as EventOf<Name>);
      } else if (event.event === "error") {
        reject(new Trouble(event.message, event.missing));
      }
    });
    child.on("error", (error) => {
      reject(new Trouble(`The program judge could not be started: ${error.message}`, { what: "binary" }));
    });
    child.on("close", (code) => {
      cancellation?.dispose();
      const message = `${binary()} ended with code ${code ?? "none"} and no result. ${stderr}`;
      reject(new Trouble(message, { what: "binary" }));
    });
  });
}

/** The setting may name another program altogether, whose lines are no events. */
function parse(line: string): Event | undefined {
  try {
    return (JSON.parse(line) as Event | null) ?? undefined;
  } catch {
    return undefined;
  }
}
