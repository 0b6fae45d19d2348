// Starts whichever debugger is installed. The program opens its own input, so none has to redirect it.

import * as vscode from "vscode";

import type { Debuggable } from "./events";
import { command, offer } from "./offers";
import type { Solution } from "./solution";

interface Debugger {
  type: string;
  name: string;
  extension: string;
  /** Beyond `program` and `cwd`. */
  settings: (built: Debuggable) => Record<string, unknown>;
}

const NATIVE: Debugger[] = [
  {
    type: "cppdbg",
    name: "C/C++",
    extension: "ms-vscode.cpptools",
    settings: ({ env }) => ({
      MIMode: process.platform === "darwin" ? "lldb" : "gdb",
      environment: Object.entries(env).map(([name, value]) => ({ name, value })),
      setupCommands: [{ text: "-enable-pretty-printing", ignoreFailures: true }],
    }),
  },
  { type: "lldb", name: "CodeLLDB", extension: "vadimcn.vscode-lldb", settings: ({ env }) => ({ env }) },
  {
    type: "lldb-dap",
    name: "LLDB DAP",
    extension: "llvm-vs-code-extensions.lldb-dap",
    settings: ({ env }) => ({ env: Object.entries(env).map((pair) => pair.join("=")) }),
  },
];

const PYTHON: Debugger[] = [
  {
    type: "debugpy",
    name: "Python Debugger",
    extension: "ms-python.debugpy",
    settings: ({ command: [python, ...rest], env }) => ({
      python,
      pythonArgs: rest.slice(0, -1),
      env,
      console: "internalConsole",
    }),
  },
];

export async function debug(
  solution: Solution,
  test: string,
  cancel: vscode.CancellationToken,
): Promise<void> {
  const built = await solution.judge(["debug", `--test=${test}`], "debuggable", { cancel });
  const fit = built.language === "python" ? PYTHON : NATIVE;
  const chosen = fit.find(({ type }) => isInstalled(type));
  if (chosen === undefined) {
    const installs = fit.map(
      ({ name, extension }) => [`Get ${name}`, command("extension.open", extension)] as const,
    );
    offer("Error", `No debugger for ${solution.name} is installed.`, Object.fromEntries(installs));
    return;
  }
  await vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(solution.uri), {
    type: chosen.type,
    request: "launch",
    name: `${solution.name} on ${test}`,
    program: built.command.at(-1),
    cwd: built.folder,
    ...chosen.settings(built),
  });
}

function isInstalled(type: string): boolean {
  return vscode.extensions.all.some((extension) => {
    const manifest = extension.packageJSON as { contributes?: { debuggers?: { type: string }[] } };
    return manifest.contributes?.debuggers?.some((known) => known.type === type);
  });
}
