// The parts of `judge --events` that the extension reads. docs/events.md has all of it.

export type Verdict = "AC" | "WA" | "TLE" | "MLE" | "OLE" | "RE" | "CE" | "UB";

export interface StoredTest {
  name: string;
  /** Null where the test is no file of the user's. */
  input: string | null;
  answer: string | null;
}

export interface Problem {
  event: "problem";
  references: string[];
  tests: StoredTest[];
  files: string[];
  interactive: boolean;
  notes: string[];
}

export interface Tested {
  event: "test";
  name: string;
  verdict: Verdict;
  message: string;
  cpu_ms: number;
  input: string;
  expected?: string;
  output?: string;
  dialogue?: string;
  stderr: string;
  cut: string[];
}

export interface TestFiles {
  input: string;
  answer: string | null;
}

export interface Finished {
  event: "finished";
  outcome: "passed" | "failed" | "inconclusive";
  verdict: Verdict | null;
  error?: string;
  tests: { name: string; verdict: Verdict }[];
  cases: number;
  unchecked: number;
  warnings: string[];
  failure: { message: string; case: number | null; notes: string[]; as_test: TestFiles | null } | null;
  diagnostics: {
    file: string;
    line: number;
    column: number | null;
    severity: "error" | "warning";
    message: string;
  }[];
}

export interface Debuggable {
  event: "debuggable";
  language: string;
  /** The last word is the program, and any before it are its interpreter. */
  command: string[];
  folder: string;
  env: Record<string, string>;
}

export type Missing =
  { what: "compiler"; program: string; language: string; install: string | null } | { what: "description" };

export type Event =
  | Problem
  | Tested
  | Finished
  | Debuggable
  | { event: "building"; checked: boolean }
  | { event: "progress"; stage: string; label: string; done: number; total: number | null }
  | { event: "failure"; verdict: Verdict; values: number }
  | { event: "shrunk"; values: number }
  | { event: "slower"; cpu_ms: number }
  | { event: "added"; input: string }
  | { event: "bundled"; text: string; notes: string[] }
  | { event: "listening"; port: number }
  | { event: "received"; solution: string; summary: string }
  | { event: "warning"; message: string }
  | { event: "error"; message: string; missing: Missing | null };

export type EventOf<Name extends Event["event"]> = Extract<Event, { event: Name }>;
