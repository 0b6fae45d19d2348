import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import * as path from "node:path";

/** Gives `work` a path at which there is no file, and removes what it leaves there. */
export async function withScratchFile<Result>(
  name: string,
  work: (file: string) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(path.join(tmpdir(), "judge-vscode-"));
  try {
    return await work(path.join(folder, name));
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
