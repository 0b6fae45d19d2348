// The page of `--html`, in a real browser.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";

import { folderWith, JUDGE, openBrowser, screenshots } from "./support";

const browser = openBrowser();
after(async () => (await browser).close());

/** Opens the page of that run, which must load nothing else. */
async function pageOf(name: string, files: Record<string, string>, words: string[], code = 1): Promise<Page> {
  const cwd = folderWith(files);
  const run = spawnSync(JUDGE, [...words, "--seed=1", "--html=report.html"], { cwd, encoding: "utf8" });
  assert.equal(run.status, code, run.stdout + run.stderr);
  const page = await (await browser).newPage({ viewport: { width: 900, height: 400 } });
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  const address = pathToFileURL(path.join(cwd, "report.html")).href;
  await page.goto(address);
  assert.deepEqual(requests, [address]);
  await screenshots(page, `page-${name}`);
  return page;
}

/** The solution is wrong once the input has that many words, and that many different ones. */
function failing(name: string, input: string, words: number, different: number): Promise<Page> {
  const wrong = `words = open(0).read().split()\nprint(1, int(len(words) >= ${words} and len(set(words)) >= ${different}))`;
  return pageOf(name, { "sol.py": wrong, "brute.py": "print(1, 0)" }, [
    "stress",
    "sol.py",
    `--input=${input}`,
  ]);
}

void test("markup in an output, in stderr and in a name stays text", async () => {
  const markup = `</pre><img src=x onerror="document.title='planted'"><script>document.title='planted'</script>`;
  const name = "<b>sol.py";
  const solution = `import sys\nprint("same")\nprint('''${markup} ''')\nprint('''${markup} ''', file=sys.stderr)`;
  const files = { [name]: solution, "tests/<i>1.in": markup, "tests/<i>1.ans": "same\nother" };
  const page = await pageOf("markup", files, ["test", name, "--tests=tests"]);
  assert.equal(await page.locator("img, script, b, i").count(), 0);
  assert.doesNotMatch(await page.title(), /planted/);
  assert.ok((await page.getByLabel("Got").innerText()).includes(markup));
  assert.deepEqual(await page.locator("mark").allInnerTexts(), ["other", "</pre><img"]);
});

void test("it follows the theme, and the keyboard opens its folds", async () => {
  const page = await failing("bars", "n: 1..30; a[n]: -99..99; s: [a-c]{n}", 9, 8);
  const paper = async (colorScheme: "dark" | "light") => {
    await page.emulateMedia({ colorScheme });
    return page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  };
  assert.deepEqual([await paper("light"), await paper("dark")], ["rgb(255, 255, 255)", "rgb(27, 29, 33)"]);
  assert.equal(await page.locator("rect.bar").count(), 7);
  const stops = await page.locator("pre[tabindex], summary").count();
  for (let stop = 0; stop < stops; stop++) await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.ok(await page.locator(".source").isVisible());
});

void test("each kind of input has its drawing", async () => {
  const kinds: [string, string, number, number, string, number][] = [
    ["tree", "n: 2..30; a[n]: 1..9; tree n { u v, w: 1..99 }", 34, 14, "circle.vertex", 9],
    // Parallel edges share an arrow.
    ["graph", "n: 5..9, m: 0..20; graph n m directed loops multi { u v, w: -9..9 }", 26, 10, ".arrow", 4],
    ["grid", "h w: 5..9; repeat h { row: [.#SG]{w} }", 7, 6, "rect.square", 25],
    ["polygon", "n: 3..30; polygon n convex { x y: -50..50 }", 13, 9, "circle.dot", 6],
  ];
  for (const [name, input, words, different, shape, shapes] of kinds) {
    const page = await failing(name, input, words, different);
    assert.ok((await page.locator(shape).count()) >= shapes, name);
  }
});

void test("a large input is summed up, and the time's growth is plotted", async () => {
  const quadratic = "n = int(input())\nprint(sum(i ^ j for i in range(n) for j in range(n // 40)))";
  const input = "--input=n: 2..8000; a[n]: 1..1e9; tree n { u v }";
  const page = await pageOf("worst", { "sol.py": quadratic }, ["worst", "sol.py", input, "--time=3s"], 0);
  assert.ok((await page.locator("circle.dot").count()) >= 3);
  assert.equal(await page.locator("circle.vertex").count(), 0);
  assert.match(await page.locator(".figures").innerText(), /a tree of [\d,]+ vertices[^]*highest degree/);
});

void test("the source shows the line of undefined behaviour, and those that no case reached", async () => {
  const source = `#include <iostream>
int main() {
    int n, sum = 0;
    std::cin >> n;
    if (n < 0) {
        std::cout << "never\\n";
    }
    for (int i = 0, a; i < n && std::cin >> a; i++) sum += a;
    std::cout << sum << '\\n';
}`;
  const stress = (input: string) => ["stress", "sol.cpp", `--input=n: 1..9; a[n]: ${input}`, "--cases=300"];
  const overflows = await pageOf("ub", { "sol.cpp": source }, stress("1..1e9"));
  assert.match(await overflows.locator(".faulty").innerText(), /sum \+= a/);
  const passes = await pageOf("unreached", { "sol.cpp": source }, stress("1..9"), 0);
  assert.match(await passes.locator(".unreached").first().innerText(), /never/);
});

void test("a dialogue has a column for each side", async () => {
  const interactor = `import sys
secret = int(open(sys.argv[1]).read())
print(100, flush=True)
while (words := input().split())[0] == "?":
    print("less" if secret < int(words[1]) else "at least", flush=True)
sys.exit(int(words[1]) != secret)`;
  const solution = `low, high = 1, int(input())
while high - low > 2:
    middle = (low + high) // 2
    print("?", middle, flush=True)
    low, high = (low, middle) if input() == "less" else (middle, high)
print("!", low)`;
  const files = { "sol.py": solution, "talk.py": interactor, "tests/1.in": "100" };
  const page = await pageOf("dialogue", files, ["test", "sol.py", "--interactor=testlib:talk.py"]);
  const row = (position: number) =>
    page.locator(".dialogue tbody tr").nth(position).locator("td").allInnerTexts();
  assert.deepEqual(
    [await row(0), await row(1)],
    [
      ["", "100"],
      ["? 50", ""],
    ],
  );
});

void test("a setter sees every solution against every test", async () => {
  const page = await pageOf("table", {}, ["test", "bzoj1874", "--cases=0"], 0);
  assert.ok((await page.locator(".matrix thead th").count()) > 2);
  assert.ok((await page.locator(".matrix .cell.bad").count()) > 0);
});
