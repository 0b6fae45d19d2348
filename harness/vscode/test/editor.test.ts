// The packed extension in a real VS Code. The steps build on each other, as a user's do.

import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { test } from "node:test";

import { folderWith, JUDGE, write } from "./support";
import { Workbench } from "./workbench";

const FILES = {
  "diameter/sol.cpp": `#include <iostream>
#include <vector>
using namespace std;

vector<pair<int, int>> near[200001];
long long longest = 0;

// The longest path down from v. Two of those meet in the diameter.
long long down(int v, int parent) {
    long long best = 0;
    int children = 0;
    for (auto [u, w] : near[v]) {
        if (u == parent) continue;
        long long reach = down(u, v) + w;
        if (++children < 3) longest = max(longest, best + reach);
        best = max(best, reach);
    }
    return best;
}

int main() {
    int n;
    cin >> n;
    for (int i = 1, u, v, w; i < n && cin >> u >> v >> w; i++)
        near[u].push_back({v, w}), near[v].push_back({u, w});
    down(1, 0);
    cout << longest << '\\n';
}
`,
  "diameter/brute.py": `n = int(input())
edges = [tuple(map(int, input().split())) for _ in range(n - 1)]
def far(v, parent):
    steps = [(a + b - v, w) for a, b, w in edges if v in (a, b)]
    return max((w + far(u, v) for u, w in steps if u != parent), default=0)
print(max(far(v, 0) for v in range(1, n + 1)))
`,
  "diameter/tests/sample.in": "3\n1 2 4\n2 3 5\n",
  "diameter/tests/sample.ans": "9\n",
  "double/twice.py": "n = int(input())\nprint(n * 2)\n",
  "double/tests/year.in": "2021\n",
  "double/tests/year.ans": "4042\n",
  "other/lost.go": "package main\nfunc main() {}\n",
  "other/judge.toml": "[language.go]\ncommand = 'no-such-go'\n",
};

void test("from a wrong solution to a kept test and a pass", async (t) => {
  const folder = folderWith(FILES);
  const read = (name: string) => readFileSync(path.join(folder, name), "utf8");
  // At first a spy, then nothing, and then the real one.
  const binary = path.join(folderWith({}), "judge");
  writeFileSync(binary, `#!/bin/sh\ntouch "$0.ran"\n`, { mode: 0o755 });
  const code = await Workbench.open(folder, binary);
  const { page } = code;
  const step = async (name: string, work: () => Promise<void>) => {
    try {
      await work();
      await code.command("Notifications: Clear All Notifications");
    } catch (cause) {
      await code.screenshots("failed");
      throw new Error(`not so: ${name}`, { cause });
    }
    t.diagnostic(name);
  };
  const press = (notification: string | RegExp, name: string) =>
    code.notification(notification).getByRole("button", { name }).click();

  try {
    await step("nothing runs until the workspace is trusted", async () => {
      await code.openFile("diameter/sol.cpp");
      await code.command("Judge: Stress-Test This Solution");
      await press("not trusted", "Manage Trust");
      assert.ok(!existsSync(`${binary}.ran`));
      rmSync(binary);
      await page
        .locator(".workspace-trust-editor")
        .getByRole("button", { name: /^Trust/ })
        .first()
        .click();
      await page.getByText("You trust this folder").waitFor();
      await page.locator(".monaco-modal-editor-block").click({ position: { x: 5, y: 400 } });
    });

    await step("a missing binary is named, with the next step", async () => {
      await code.openFile("diameter/sol.cpp");
      await code.command("Judge: Run the Tests");
      await code.notification("could not be started").getByRole("button", { name: "Locate It" }).waitFor();
      await code.screenshots("missing");
      symlinkSync(JUDGE, binary);
    });

    await step("the stored tests pass", async () => {
      await code.command("Judge: Run the Tests");
      await code.test("sample", "Passed").waitFor();
    });

    await step("a stress test asks for a description, and shows the smallest failing tree", async () => {
      await code.command("Judge: Stress-Test This Solution");
      await press("no way to make inputs", "Describe the Input");
      const box = page.locator(".quick-input-box input");
      await box.fill("n: 2..2e5; tree m { u v }");
      await page.locator(".quick-input-message", { hasText: "`m` is not defined" }).waitFor();
      await box.fill("n: 2..2e5; tree n { u v, w: 1..1e9 }");
      await page.locator(".quick-input-message", { hasText: "statement's bounds" }).waitFor();
      await box.press("Enter");
      await code.webview.getByRole("img", { name: /a tree of 4 vertices/ }).waitFor();
      await code.command("View: Hide Panel");
      await code.screenshots("failure");
    });

    await step("one click keeps it as a test, which fails with a diff", async () => {
      await code.webview.getByRole("link", { name: "Keep as a Test" }).click();
      await code.test("added-1", "Failed").waitFor();
      assert.match(read("diameter/tests/added-1.in"), /^4\n/);
      await page.locator(".test-output-peek-tree .monaco-list-row", { hasText: "WA: line 1" }).click();
      await page.locator(".test-output-peek-message-container .monaco-diff-editor").waitFor();
      await code.screenshots("diff");
    });

    await step("a compile error and a bad index are marked on their lines", async () => {
      const problem = (text: RegExp) => page.locator(".markers-panel .monaco-list-row", { hasText: text });
      await code.replaceLine(15, "longest = max(longest, best + raech);");
      await code.command("View: Focus Problems");
      await problem(/raech.*Ln 15/).waitFor();
      await code.replaceLine(
        15,
        "longest = max(longest, best + reach); children += near[u + 200000].size();",
      );
      await code.command("View: Focus Problems");
      await problem(/index 20000\d of.*Ln 15/).waitFor();
      await code.screenshots("diagnostics");
    });

    await step("saving the fix makes the tests pass", async () => {
      await code.replaceLine(15, "longest = max(longest, best + reach);");
      await code.test("added-1", "Passed").waitFor();
      await code.test("sample", "Passed").waitFor();
    });

    await step("a stress test shows its progress, and can be cancelled", async () => {
      await code.command("Judge: Stress-Test This Solution");
      await code.notification(/generated cases, [1-9]/).waitFor();
      await code.screenshots("progress");
      await press("Stress-testing", "Cancel");
      await code.notification("Stress-testing").waitFor({ state: "hidden" });
    });

    await step("a test is added, edited and deleted", async () => {
      await code.openFile("diameter/sol.cpp");
      await code.command("Judge: Add a Test");
      const submit = async (input: string) => {
        await code.webview.getByLabel("Input").fill(input);
        await code.webview.getByRole("button").click();
      };
      await submit("2\n1 1 7");
      await code.webview.getByRole("alert").getByText("joins a vertex to itself").waitFor();
      await code.screenshots("form");
      await submit("2\n1 2 7");
      await code.test("added-2", "Passed").waitFor();
      assert.equal(read("diameter/tests/added-2.ans"), "7\n");

      await code.onTest("added-2", "Edit This Test");
      await page.locator(".tab", { hasText: "added-2.ans" }).waitFor();
      await page.locator(".tab", { hasText: "added-2.in" }).click();
      await page.keyboard.press("Control+a");
      await page.keyboard.insertText("2\n1 2 8\n");
      await page.keyboard.press("Control+s");
      await code.test("added-2", "Failed").waitFor();

      await code.onTest("added-2", "Delete This Test");
      await page.locator(".monaco-dialog-box").getByRole("button", { name: "Delete" }).click();
      await code.test("added-2").waitFor({ state: "hidden" });
      assert.ok(!existsSync(path.join(folder, "diameter/tests/added-2.in")));
    });

    await step("the bundle is copied", async () => {
      await code.command("Judge: Copy the File to Submit");
      await code.notification("on the clipboard").waitFor();
      assert.equal(await page.evaluate(() => navigator.clipboard.readText()), read("diameter/sol.cpp"));
    });

    for (const [file, line, name, value] of [
      ["diameter/sol.cpp", 26, "added-1", /\bn\b.*4/],
      ["double/twice.py", 2, "year", /\bn\b.*2021/],
    ] as const) {
      await step(`a debugger stops in ${path.basename(file)}, with the test's input read`, async () => {
        await code.openFile(file);
        await code.goToLine(line);
        await code.command("Debug: Toggle Breakpoint");
        await code.command("Judge: Run the Tests");
        await code.test(name, "Passed").waitFor();
        await code.onTest(name, "Debug Test");
        await page.locator(".debug-variables .monaco-list-row", { hasText: value }).first().waitFor();
        await code.screenshots(`debug${path.extname(file)}`);
        await code.command("Debug: Stop");
        await page.locator(".debug-toolbar").waitFor({ state: "hidden" });
      });
    }

    await step("the slowest input is found", async () => {
      write(folder, { "double/problem.toml": "input = 'n: 1..30000'\ntime_limit = '200ms'" });
      await code.replaceLine(2, "print(sum(2 for _ in range(n * n)) // n)");
      await code.command("Judge: Find the Slowest Input");
      await code.webview.getByRole("heading", { name: "The slowest input" }).waitFor();
    });

    await step("a missing compiler is named, with the next step", async () => {
      await code.openFile("other/lost.go");
      write(folder, { "other/tests/1.in": "1", "other/tests/1.ans": "1" });
      await code.command("Judge: Run the Tests");
      await code.notification("no-such-go").getByRole("button", { name: "Check All Compilers" }).click();
      await page.locator(".part.panel", { hasText: "doctor" }).waitFor();
    });

    await step("a problem comes from Competitive Companion", async () => {
      await code.command("Judge: Receive Problems from Competitive Companion");
      const status = page.locator(".statusbar-item", { hasText: /judge :\d+/ });
      const port = /\d+/.exec(await status.innerText())?.[0] ?? "";
      const problem = { name: "A. Sum", group: "Round 1", tests: [{ input: "1 2\n", output: "3\n" }] };
      const headers = { "Content-Type": "application/json" };
      await fetch(`http://127.0.0.1:${port}`, { method: "POST", headers, body: JSON.stringify(problem) });
      await page.locator(".breadcrumbs-control", { hasText: "a-sum" }).waitFor();
      await code.test("sol.cpp").waitFor();
      await status.click();
      await status.waitFor({ state: "hidden" });
    });
  } finally {
    await code.close();
  }
});
