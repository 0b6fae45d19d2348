import { existsSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";

import type { Event, EventOf } from "./events";
import { judge, type Options } from "./judge";

/** What the user has said of one solution. Each is a flag of judge, and so outranks `problem.toml`. */
export interface Choices {
  input?: string | undefined;
  reference?: string | undefined;
}

/** A source file, and judge run in its folder. */
export class Solution {
  readonly folder: string;
  readonly name: string;

  constructor(
    readonly uri: vscode.Uri,
    private readonly memory: vscode.Memento,
  ) {
    this.folder = path.dirname(uri.fsPath);
    this.name = path.basename(uri.fsPath);
  }

  get choices(): Choices {
    const choices = this.memory.get<Choices>(this.uri.toString(), {});
    const isGone = choices.reference !== undefined && !existsSync(choices.reference);
    return isGone ? { ...choices, reference: undefined } : choices;
  }

  async choose(changes: Choices): Promise<void> {
    await this.memory.update(this.uri.toString(), { ...this.choices, ...changes });
  }

  /** A path from an event. */
  file(name: string): vscode.Uri {
    return vscode.Uri.file(path.resolve(this.folder, name));
  }

  judge<Name extends Event["event"]>(
    [command, ...flags]: [string, ...string[]],
    awaited: Name,
    options: Options = {},
    choices: Choices = this.choices,
  ): Promise<EventOf<Name>> {
    const target = this.name.startsWith("-") ? `./${this.name}` : this.name;
    const chosen = (["input", "reference"] as const).flatMap((flag) =>
      choices[flag] ? [`--${flag}=${choices[flag]}`] : [],
    );
    return judge([command, target, ...flags, ...chosen], this.folder, awaited, options);
  }
}

/** The flag that selects one test. Its value is a glob, which a name must not become. */
export function only(test: string): string {
  return `--only=${test.replace(/[*?[\]{}\\]/g, "[$&]")}`;
}
