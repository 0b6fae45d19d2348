// What both suites need: a browser, a folder of files, and the binary under test.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after } from "node:test";
import { type Browser, chromium, type Page } from "playwright-core";

export const TARGET = path.resolve(__dirname, "../../../../target");
export const JUDGE = process.env.JUDGE ?? path.join(TARGET, "release/judge");

/** It is removed when the suite ends. */
export function folderWith(files: Record<string, string>): string {
  const folder = mkdtempSync(path.join(tmpdir(), "judge-e2e-"));
  after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  write(folder, files);
  return folder;
}

export function write(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
}

export function openBrowser(): Promise<Browser> {
  const executablePath = process.env.CHROMIUM;
  if (executablePath === undefined) throw new Error("set CHROMIUM to the browser's path");
  return chromium.launch({ executablePath });
}

/** In both themes, if JUDGE_SCREENSHOTS names a folder for them. */
export async function screenshots(page: Page, name: string, settleMs = 0): Promise<void> {
  const folder = process.env.JUDGE_SCREENSHOTS;
  if (folder === undefined) return;
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await page.waitForTimeout(settleMs);
    await page.screenshot({ path: path.join(folder, `${name}-${colorScheme}.png`), fullPage: true });
  }
}
