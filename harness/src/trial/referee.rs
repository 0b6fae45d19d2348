//! Speaks the protocols of testlib, Kattis and CMS with checkers, interactors and validators.

use anyhow::Result;

use super::case::{Case, Ruling};
use super::fault::{Exhibit, Fault, Role};
use super::helper::HelperProgram;
use super::marks;
use super::surroundings::Surroundings;
use crate::exec::{Conversation, Job, Limits, Run, Runner};
use crate::problem::{Helper, Marks, Problem, Protocol};
use crate::support::blob::{Blob, EMPTY};
use crate::support::text;
use crate::toolchain::{Builder, Symptom};

const INPUT: &str = "input";
const OUTPUT: &str = "output";
const ANSWER: &str = "answer";
/// Where task-maker leaves the input for a validator, whose arguments name it.
const VALIDATED: &str = "tm_validation_file";
const FEEDBACK: &str = "feedback/";
const JUDGE_MESSAGE: &str = "feedback/judgemessage.txt";
const NEXT_PASS: &str = "feedback/nextpass.in";
const SCORE: &str = "feedback/score.txt";
const MULTIPLIER: &str = "feedback/score_multiplier.txt";

/// A built checker, interactor or validator.
pub struct Referee {
    pub built: HelperProgram,
    pub protocol: Protocol,
    arguments: Vec<String>,
    own_files: Surroundings,
}

impl Referee {
    pub fn new(role: Role, helper: &Helper, problem: &Problem, builder: &dyn Builder) -> Result<Referee> {
        let mut built = HelperProgram::new(role, &helper.source, problem, builder)?;
        let cpu = built.limits.cpu.max(helper.time);
        let memory = built.limits.memory.max(helper.memory);
        built.limits = Limits { cpu, wall: cpu, memory, ..built.limits };
        Ok(Referee {
            built,
            protocol: helper.protocol,
            arguments: helper.args.clone(),
            own_files: Surroundings::load(&helper.files)?,
        })
    }

    pub fn check(&self, runner: &mut Runner, case: &Case, output: &Blob) -> Result<Ruling> {
        let answer = case.answer.unwrap_or(&EMPTY);
        let (files, stdin) = match self.protocol {
            Protocol::Testlib | Protocol::Cms => {
                ([(INPUT, case.input), (OUTPUT, output), (ANSWER, answer)], &EMPTY)
            }
            Protocol::Kattis => ([(INPUT, case.input), (ANSWER, answer), (FEEDBACK, &EMPTY)], output),
        };
        let arguments = [&self.arguments, case.checker_arguments].concat();
        let run = self
            .built
            .run(runner, Job { files: &self.own_files.with(&files), ..self.job(stdin, &arguments) })?;
        self.ruling(run, case, || Exhibit::Output(output.clone()))
    }

    /// Gives the interactor's ruling too. The solution's `stdout` is the result file of a testlib one.
    pub fn interact(
        &self,
        runner: &mut Runner,
        solution: Job,
        case: &Case,
    ) -> Result<(Conversation, Result<Ruling>)> {
        let files = [(INPUT, case.input), (ANSWER, case.answer.unwrap_or(&EMPTY)), (FEEDBACK, &EMPTY)];
        let arguments = [&self.arguments, case.checker_arguments].concat();
        let job = Job {
            files: &self.own_files.with(&files),
            outputs: &[OUTPUT, JUDGE_MESSAGE, NEXT_PASS, SCORE, MULTIPLIER],
            ..self.job(&EMPTY, &arguments)
        };
        let mut conversation = runner.converse(solution, job, self.accepting_code())?;
        conversation.solution.stdout = conversation.interactor.take_file(OUTPUT).unwrap_or(EMPTY.clone());
        let run = self.built.counting_threads(conversation.interactor.clone());
        let ruling = self.ruling(run, case, || Exhibit::Dialogue(conversation.transcript.clone()));
        Ok((conversation, ruling))
    }

    /// Says which inputs it will probably validate next.
    pub fn announce(&self, runner: &mut Runner, inputs: &[&Blob]) {
        let needs_no_files = self.own_files.is_empty() && self.protocol != Protocol::Cms;
        let job = |&input| Job { arguments: &self.arguments, ..self.built.job(input) };
        runner.expect(&inputs.iter().filter(|_| needs_no_files).map(job).collect::<Vec<_>>());
    }

    /// What it has against an input. Every protocol lets a validator reject with any other exit code.
    pub fn validate(
        &self,
        runner: &mut Runner,
        input: &Blob,
        arguments: Option<&[String]>,
        files: &Surroundings,
    ) -> Result<Option<String>> {
        let arguments = arguments.unwrap_or(&self.arguments);
        let (paths, by_name): (&[_], &[_]) = match self.protocol {
            Protocol::Cms => (&[VALIDATED], &[(VALIDATED, input)]),
            _ => (&[], &[]),
        };
        let files = &self.own_files.with(&files.with(by_name));
        let run = self.built.run(runner, Job { paths, arguments, files, ..self.built.job(input) })?;
        match run.exit_code() {
            Some(code) if code == self.accepting_code() => Ok(None),
            None if !self.built.program.signs.shows(&run.stderr, Symptom::FailedAssertion) => {
                Err(self.built.fault(&run, Some(input)).into())
            }
            code => Ok(Some(message(&run.stderr, || format!("exit code {}", code.unwrap_or_default())))),
        }
    }

    fn accepting_code(&self) -> i32 {
        match self.protocol {
            Protocol::Testlib | Protocol::Cms => 0,
            Protocol::Kattis => 42,
        }
    }

    fn job<'a>(&'a self, stdin: &'a Blob, arguments: &'a [String]) -> Job<'a> {
        let (paths, outputs): (&[_], &[_]) = match self.protocol {
            Protocol::Testlib => (&[INPUT, OUTPUT, ANSWER], &[]),
            Protocol::Cms => (&[INPUT, ANSWER, OUTPUT], &[]),
            Protocol::Kattis => (&[INPUT, ANSWER, FEEDBACK], &[JUDGE_MESSAGE, NEXT_PASS, SCORE, MULTIPLIER]),
        };
        Job { paths, arguments, outputs, ..self.built.job(stdin) }
    }

    /// `exhibit` is what it had from the solution, which is shown if it fails.
    fn ruling(&self, mut run: Run, case: &Case, exhibit: impl Fn() -> Exhibit) -> Result<Ruling> {
        let HelperProgram { role, program, .. } = &self.built;
        let objection = |said: &[u8]| Some(message(said, || format!("the {role} gave no reason")));
        let [judge_message, next_pass, score, multiplier] =
            [JUDGE_MESSAGE, NEXT_PASS, SCORE, MULTIPLIER].map(|name| run.take_file(name));
        let fault = || Fault { exhibit: Some(exhibit()), ..self.built.fault(&run, Some(case.input)) };
        let says = |start: &[u8]| run.stderr.split(|&byte| byte == b'\n').any(|line| line.starts_with(start));
        let shows = |symptom| program.signs.shows(&run.stderr, symptom);
        // A runtime dies with codes that look like verdicts. A Python checker may reject with `assert`.
        let crashed = says(b"FAIL ")
            || (shows(Symptom::Uncaught) || shows(Symptom::DeadThread)) && !says(b"AssertionError");
        let misscored = |cause: marks::BadScore| Fault { cause: cause.to_string(), ..fault() };
        let by_share = |share: Option<f64>| Ruling {
            objection: objection(&run.stderr).filter(|_| share != Some(1.0)),
            marks: share.map(Marks::Share),
        };
        match (self.protocol, run.exit_code()) {
            (Protocol::Cms, Some(0)) => {
                let share = marks::from_cms(&run.stdout.slice(0, 4096)?).map_err(misscored)?;
                // All or nothing is a plain verdict.
                let marks = (0.0 < share && share < 1.0).then_some(Marks::Share(share));
                Ok(Ruling { marks, ..by_share(Some(share)) })
            }
            // `_pc(n)` exits with n, whatever that code would otherwise mean.
            (Protocol::Testlib, Some(code)) if code == 7 && !crashed || says(b"partially correct") => {
                Ok(by_share(marks::from_testlib(&run.stderr, case.full_marks).map_err(misscored)?))
            }
            (Protocol::Testlib, Some(0)) => Ok(Ruling::default()),
            (Protocol::Testlib, Some(1 | 2 | 4 | 8)) if !crashed => Ok(objection(&run.stderr).into()),
            (Protocol::Kattis, Some(42)) if next_pass.is_some() => {
                let cause = "asks for another pass, and multi-pass problems are not supported".to_owned();
                Err(Fault { cause, ..fault() }.into())
            }
            (Protocol::Kattis, Some(42)) => {
                let Some(file) = multiplier.as_ref().or(score.as_ref()) else { return Ok(Ruling::default()) };
                let marks = marks::from_kattis(&file.slice(0, 4096)?, multiplier.is_some(), case.full_marks);
                Ok(Ruling { objection: None, marks: Some(marks.map_err(misscored)?) })
            }
            (Protocol::Kattis, Some(43)) => match judge_message {
                Some(said) => Ok(objection(&said.slice(0, 4096)?).into()),
                None => Ok(objection(&run.stderr).into()),
            },
            _ => Err(fault().into()),
        }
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
