// A real VS Code with the packed extension in it, driven as a user would.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as path from "node:path";
import { createInterface } from "node:readline";
import type { FrameLocator, Locator, Page } from "playwright-core";

import { folderWith, openBrowser, screenshots, TARGET } from "./support";

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.editor.enablePreview": false,
  "window.autoDetectColorScheme": true,
  "window.dialogStyle": "custom",
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "editor.autoClosingBrackets": "never",
  "chat.disableAIFeatures": true,
  "extensions.ignoreRecommendations": true,
  "telemetry.telemetryLevel": "off",
};

export class Workbench {
  private constructor(
    readonly page: Page,
    readonly close: () => Promise<void>,
  ) {}

  /** The folder is not trusted yet. */
  static async open(folder: string, judge: string): Promise<Workbench> {
    const home = folderWith({
      "data/User/settings.json": JSON.stringify(SETTINGS),
      "data/Machine/settings.json": JSON.stringify({ "judge.path": judge }),
      ...debuggers(),
    });
    const places = ["--user-data-dir=data", "--extensions-dir=extensions", "--config=config.yaml"].map(
      (flag) => flag.replace("=", `=${home}/`),
    );
    // With no gallery, it asks no other host for anything.
    const env = { ...process.env, EXTENSIONS_GALLERY: "{}" };
    execFileSync("code-server", [...places, "--install-extension", path.join(TARGET, "judge.vsix")], { env });
    const flags = ["--bind-addr=127.0.0.1:0", "--auth=none", "--disable-telemetry", "--disable-update-check"];
    const server = spawn("code-server", [...places, ...flags], {
      env,
      stdio: ["ignore", "pipe", "ignore"],
      detached: true,
    });
    const address = await new Promise<string>((resolve) => {
      createInterface({ input: server.stdout }).on("line", (line) => {
        const found = /listening on (http:\S+)/.exec(line)?.[1];
        if (found) resolve(found);
      });
    });
    const browser = await openBrowser();
    const permissions = ["clipboard-read", "clipboard-write"];
    const page = await browser.newPage({ viewport: { width: 1400, height: 800 }, permissions });
    page.setDefaultTimeout(60_000);
    await page.goto(`${address}?folder=${encodeURIComponent(folder)}`);
    await page.locator(".explorer-folders-view").waitFor();
    return new Workbench(page, async () => {
      await browser.close();
      // Its whole group, since the command is a script that starts the server.
      if (server.pid !== undefined) process.kill(-server.pid);
      await once(server, "close");
    });
  }

  command(title: string): Promise<void> {
    return this.pick(`>${title}`, title);
  }

  async openFile(name: string): Promise<void> {
    await this.command("View: Close All Editors");
    await this.pick(name, path.basename(name));
    await this.page.locator(".tab.active", { hasText: path.basename(name) }).waitFor();
  }

  /** In the first group's editor, and then saves. */
  async replaceLine(line: number, text: string): Promise<void> {
    await this.goToLine(line);
    await this.page.keyboard.press("End");
    await this.page.keyboard.press("Shift+Home");
    await this.page.keyboard.insertText(text);
    await this.page.keyboard.press("Control+s");
  }

  async goToLine(line: number): Promise<void> {
    await this.command("View: Focus First Editor Group");
    await this.pick(`:${line}`, `line ${line}`);
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator(".notification-toast", { hasText: text }).first();
  }

  /** A row of the Testing view, in that state. */
  test(name: string, state = name): Locator {
    return this.page.locator(
      `.test-explorer .monaco-list-row[aria-label*="${name}"][aria-label*="${state}"]`,
    );
  }

  async onTest(name: string, action: string): Promise<void> {
    await this.test(name).click({ button: "right" });
    // A menu ignores the mouse for its first moments.
    await this.page.getByRole("menuitem", { name: action }).click({ delay: 300 });
  }

  get webview(): FrameLocator {
    return this.page.frameLocator("iframe.webview.ready >> visible=true").frameLocator("#active-frame");
  }

  screenshots(name: string): Promise<void> {
    return screenshots(this.page, `editor-${name}`, 1500);
  }

  private async pick(query: string, choice: string): Promise<void> {
    await this.page.locator(".command-center-center").click();
    await this.page.locator(".quick-input-box input").fill(query);
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: choice }).first().click();
  }
}

/** The debuggers' own extensions come from a gallery. This one starts the same adapters as they do. */
function debuggers(): Record<string, string> {
  const adapter = (type: string, variable: string, args: string[]) => ({
    type,
    label: type,
    program: process.env[variable],
    args,
  });
  const contributes = {
    breakpoints: [{ language: "cpp" }, { language: "python" }],
    debuggers: [
      adapter("debugpy", "DEBUGPY_PYTHON", ["-m", "debugpy.adapter"]),
      adapter("lldb-dap", "LLDB_DAP", []),
    ],
  };
  const manifest = {
    name: "adapters",
    publisher: "test",
    version: "1.0.0",
    engines: { vscode: "*" },
    contributes,
  };
  return { "extensions/test.adapters-1.0.0/package.json": JSON.stringify(manifest) };
}
