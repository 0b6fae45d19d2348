//! Speaks testlib's and Kattis's protocols with checkers, interactors and validators.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use super::Case;
use super::fault::{Fault, Role};
use super::worker::{Call, Start, Worker};
use crate::exec::{Conversation, Limits, Run, Runner};
use crate::problem::formats::Protocol;
use crate::support::blob::{Blob, EMPTY};
use crate::support::text;
use crate::toolchain::Program;

const INPUT: &str = "input";
const OUTPUT: &str = "output";
const ANSWER: &str = "answer";
const FEEDBACK: &str = "feedback/";

/// What a runtime prints as it dies with a code that testlib's protocol would read as a verdict.
const CRASH_SIGNS: [&str; 6] = [
    "Traceback (most recent call last)",
    "Exception in thread ",
    "panic: ",
    "Node.js v",
    "==ERROR: ",
    "FAIL ",
];

pub enum Ruling {
    Accepted,
    Rejected(String),
}

/// A built checker, interactor or validator.
pub struct HelperProgram {
    pub role: Role,
    pub name: String,
    pub protocol: Protocol,
    pub arguments: Vec<String>,
    pub program: Program,
    pub limits: Limits,
}

impl HelperProgram {
    pub fn check(&self, worker: &mut Worker, case: &Case, output: &Blob, start: Start) -> Result<Ruling> {
        let answer = case.answer.unwrap_or(&EMPTY);
        let (files, stdin) = match self.protocol {
            Protocol::Testlib => ([(INPUT, case.input), (OUTPUT, output), (ANSWER, answer)], &EMPTY),
            Protocol::Kattis => ([(INPUT, case.input), (ANSWER, answer), (FEEDBACK, &EMPTY)], output),
        };
        let arguments = |folder: &Path| self.arguments(folder, case);
        let call =
            Call { arguments: &arguments, files: &files, ..Call::new(&self.program, self.limits, stdin) };
        let (run, runner) = worker.run(call, start)?;
        match self.ruling(&run, runner, case.input) {
            Err(_) if start == Start::Forked => self.check(worker, case, output, Start::Fresh),
            ruling => ruling,
        }
    }

    /// Gives the dialogue, the interactor's ruling, and the result file that a testlib one wrote.
    pub fn interact(
        &self,
        worker: &mut Worker,
        solution: Call,
        case: &Case,
        start: Start,
    ) -> Result<(Conversation, Result<Ruling>, Blob)> {
        let files = [(INPUT, case.input), (ANSWER, case.answer.unwrap_or(&EMPTY)), (FEEDBACK, &EMPTY)];
        let arguments = |folder: &Path| self.arguments(folder, case);
        let call =
            Call { arguments: &arguments, files: &files, ..Call::new(&self.program, self.limits, &EMPTY) };
        let (conversation, runner) = worker.converse(solution, call, self.accepting_code(), start)?;
        let ruling = self.ruling(&conversation.interactor, runner, case.input);
        Ok((conversation, ruling, runner.written(OUTPUT)?.unwrap_or(Blob::Memory(Vec::new()))))
    }

    /// Both protocols let a validator reject with any other exit code.
    pub fn validate(&self, worker: &mut Worker, input: &Blob, start: Start) -> Result<Ruling> {
        let arguments = |_: &Path| self.arguments.iter().map(OsString::from).collect();
        let (run, _) = worker
            .run(Call { arguments: &arguments, ..Call::new(&self.program, self.limits, input) }, start)?;
        let failed_an_assertion = String::from_utf8_lossy(&run.stderr).contains("Assertion");
        match run.exit_code() {
            Some(code) if code == self.accepting_code() => Ok(Ruling::Accepted),
            None if !failed_an_assertion => Err(self.fault(&run, input).into()),
            code => Ok(Ruling::Rejected(message(&run.stderr, || {
                format!("exit code {}", code.unwrap_or_default())
            }))),
        }
    }

    fn accepting_code(&self) -> i32 {
        match self.protocol {
            Protocol::Testlib => 0,
            Protocol::Kattis => 42,
        }
    }

    fn arguments(&self, folder: &Path, case: &Case) -> Vec<OsString> {
        let files = match self.protocol {
            Protocol::Testlib => [INPUT, OUTPUT, ANSWER],
            Protocol::Kattis => [INPUT, ANSWER, FEEDBACK],
        };
        let flags = self.arguments.iter().chain(case.checker_arguments).map(OsString::from);
        files.iter().map(|name| folder.join(name).into()).chain(flags).collect()
    }

    fn ruling(&self, run: &Run, runner: &Runner, input: &Blob) -> Result<Ruling> {
        let rejected =
            |said: &[u8]| Ok(Ruling::Rejected(message(said, || format!("the {} gave no reason", self.role))));
        let stderr = String::from_utf8_lossy(&run.stderr);
        let says = |start: &str| stderr.lines().any(|line| line.starts_with(start));
        // A Python checker may reject with `assert`.
        let crashed = CRASH_SIGNS.iter().any(|sign| says(sign)) && !says("AssertionError");
        match (self.protocol, run.exit_code()) {
            // `_pc(n)` exits with n, whatever that code would otherwise mean.
            (Protocol::Testlib, Some(_)) if says("partially correct") => rejected(&run.stderr),
            (Protocol::Testlib, Some(0)) => Ok(Ruling::Accepted),
            (Protocol::Testlib, Some(1 | 2 | 4 | 7 | 8)) if !crashed => rejected(&run.stderr),
            (Protocol::Kattis, Some(42)) if runner.folder().join(FEEDBACK).join("nextpass.in").exists() => {
                let cause = "asks for another pass, and multi-pass problems are not supported".to_owned();
                Err(Fault { cause, ..self.fault(run, input) }.into())
            }
            (Protocol::Kattis, Some(42)) => Ok(Ruling::Accepted),
            (Protocol::Kattis, Some(43)) => match runner.written(&format!("{FEEDBACK}judgemessage.txt"))? {
                Some(said) => rejected(&said.slice(0, 4096)?),
                None => rejected(&run.stderr),
            },
            _ => Err(self.fault(run, input).into()),
        }
    }

    fn fault(&self, run: &Run, input: &Blob) -> Fault {
        Fault::of_run(self.role, &self.name, run, self.limits, Some(input))
    }
}

/// A helper's words as one short line.
fn message(said: &[u8], otherwise: impl Fn() -> String) -> String {
    const LONGEST: usize = 240;
    let said = text::escape(said.trim_ascii());
    let said = if said.starts_with("Traceback") { said.lines().last().unwrap_or_default() } else { &said };
    let line = said.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None if line.is_empty() => otherwise(),
        None => line,
    }
}
