//! Runs a solution against an interactor, passing their words along and noting the last of them.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::time::Duration;

use anyhow::Result;

use super::job::{Job, Run, Termination};
use super::limits::Limit;
use super::os::{self, Channel, Crash, Service, Stream};
use super::watch::{TICK, Watch};
use super::workspace::Workspace;
use crate::support::blob::EMPTY;
use crate::support::interrupt;

const CHUNK: usize = 1 << 16;
const KEPT_OF_TRANSCRIPT: usize = 1 << 16;

pub struct Conversation {
    pub solution: Run,
    pub interactor: Run,
    /// The interactor ended before it could know that the solution had, so its verdict is about
    /// what was said, and not about a crash.
    pub unprompted: bool,
    /// The end of the dialogue. The solution's lines begin with `> `, the interactor's with `< `.
    pub transcript: Vec<u8>,
}

/// The solution is stopped as soon as the interactor ends with any code but `accepted`.
pub fn converse(workspaces: &mut [Workspace; 2], jobs: [Job; 2], accepted: i32) -> Result<Conversation> {
    let [ours, theirs] = workspaces;
    let mut solution = Speaker::start(ours, jobs[0], b'>')?;
    let mut interactor = Speaker::start(theirs, jobs[1], b'<')?;
    let mut transcript = Transcript::default();
    let mut unprompted = true;
    let mut talked = false;
    while solution.run.is_none() || interactor.run.is_none() {
        let readers: Vec<_> = solution.readers().chain(interactor.readers()).collect();
        let writers: Vec<_> = solution.writer(&interactor).chain(interactor.writer(&solution)).collect();
        os::wait(&readers, &writers, TICK)?;
        talked |= solution.speak(&mut interactor, &mut transcript)?;
        talked |= interactor.speak(&mut solution, &mut transcript)?;
        if solution.watch.is_due() {
            solution.watch.look(talked || interactor.is_thinking());
            interactor.watch.look(talked || solution.run.is_none());
            talked = false;
        }
        interactor.settle(interrupt::requested())?;
        let rejected = interactor.run.as_ref().is_some_and(|run| run.exit_code() != Some(accepted));
        // Once told of the end, the interactor may be rejecting a crash that is still under way.
        let must_stop = rejected && solution.run.is_none() && (unprompted || solution.watch.is_idle());
        solution.settle(must_stop || interrupt::requested())?;
        let was_stopped = |run: &Run| run.termination == Termination::Killed(Crash::STOPPED);
        unprompted |= must_stop && solution.run.as_ref().is_some_and(was_stopped);

        if interactor.has_said_all() {
            solution.ear = None;
        }
        // After a crash, the interactor first gets to finish with what it has already heard.
        let may_know = solution.run.as_ref().is_some_and(Run::succeeded) || interactor.watch.wants_input();
        if solution.has_said_all() && may_know && interactor.run.is_none() {
            interactor.ear = None;
            unprompted = false;
        }
    }
    interrupt::check()?;
    let (Some(solution), Some(interactor)) = (solution.run, interactor.run) else {
        unreachable!("both have ended")
    };
    Ok(Conversation { solution, interactor, unprompted, transcript: transcript.text.into() })
}

struct Speaker<'a> {
    workspace: &'a mut Workspace,
    job: Job<'a>,
    watch: Watch,
    mark: u8,
    /// Its stdout, until that ends.
    mouth: Option<Channel>,
    /// Its stdin, until we close that.
    ear: Option<Channel>,
    undelivered: Vec<u8>,
    bytes_said: u64,
    run: Option<Run>,
}

impl<'a> Speaker<'a> {
    fn start(workspace: &'a mut Workspace, job: Job<'a>, mark: u8) -> Result<Speaker<'a>> {
        workspace.prepare(job)?;
        let (ear, stdin) = Channel::to_program()?;
        let (mouth, stdout) = Channel::from_program()?;
        let launch = job.launch_in(workspace.folder(), &job.program.launch);
        workspace.warden.start(
            launch,
            job.limits,
            Service::OneRun,
            &[&stdin, &stdout, &workspace.stderr.writer],
        )?;
        Ok(Speaker {
            watch: Watch::new(workspace.warden.probe(), job.limits),
            workspace,
            job,
            mark,
            mouth: Some(mouth),
            ear: Some(ear),
            undelivered: Vec::new(),
            bytes_said: 0,
            run: None,
        })
    }

    fn is_thinking(&self) -> bool {
        self.run.is_none() && self.watch.busy
    }

    fn has_said_all(&self) -> bool {
        self.mouth.is_none() && self.undelivered.is_empty()
    }

    fn news(&self) -> [&dyn Stream; 2] {
        [&self.workspace.warden, &self.workspace.stderr.reader]
    }

    fn readers(&self) -> impl Iterator<Item = &dyn Stream> {
        let mouth = self.mouth.iter().filter(|_| self.undelivered.is_empty());
        self.news().into_iter().chain(mouth.map(|mouth| mouth as _))
    }

    fn writer<'s>(&self, listener: &'s Speaker) -> impl Iterator<Item = &'s dyn Stream> {
        listener.ear.iter().filter(|_| !self.undelivered.is_empty()).map(|ear| ear as _)
    }

    /// Passes on what is waiting, and tells whether there was any.
    fn speak(&mut self, listener: &mut Speaker, transcript: &mut Transcript) -> io::Result<bool> {
        if let (Some(mouth), true) = (&self.mouth, self.undelivered.is_empty()) {
            match mouth.take(CHUNK as u64).read_to_end(&mut self.undelivered) {
                Ok(count) if count < CHUNK => self.mouth = None,
                Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
                _ => {}
            }
            transcript.note(self.mark, &self.undelivered);
            self.bytes_said += self.undelivered.len() as u64;
            if self.bytes_said > self.job.limits.output {
                self.watch.exceeded = Some(Limit::Output);
            }
        }
        if self.undelivered.is_empty() {
            return Ok(false);
        }
        let delivered = match listener.ear.as_ref().map(|mut ear| ear.write(&self.undelivered)) {
            Some(Ok(count)) => count,
            Some(Err(error)) if error.kind() == io::ErrorKind::WouldBlock => 0,
            // Words for someone who has left are dropped, so that the speaker meets no broken pipe.
            _ => self.undelivered.len(),
        };
        self.undelivered.drain(..delivered);
        if delivered > 0 {
            listener.watch.wake();
        }
        Ok(delivered > 0)
    }

    /// Notes the program's end, or brings it about if it broke a limit or is `unwanted`.
    fn settle(&mut self, unwanted: bool) -> Result<()> {
        let ended = os::wait(&self.news(), &[], Duration::ZERO)?[0];
        self.workspace.stderr.drain();
        if self.run.is_none() && (ended || unwanted || self.watch.exceeded.is_some()) {
            let exit = self.workspace.finish(ended, &self.job.program.launch)?;
            let run = self.watch.conclude(Some(exit), EMPTY.clone(), self.workspace.stderr.take());
            self.run =
                Some(self.workspace.unhindered(self.workspace.with_outputs(run, self.job)?, self.job)?);
        }
        Ok(())
    }
}

/// One line of a transcript, without its end.
pub enum Utterance<'a> {
    Solution(&'a [u8]),
    Interactor(&'a [u8]),
}

impl Utterance<'_> {
    /// Also tells whether they are the whole dialogue.
    pub fn all_in(transcript: &[u8]) -> (Vec<Utterance<'_>>, bool) {
        let is_whole = transcript.len() < KEPT_OF_TRANSCRIPT;
        let lines = transcript.split(|&byte| byte == b'\n').skip(usize::from(!is_whole));
        let utterances = lines.filter_map(|line| match line {
            [b'>', b' ', words @ ..] => Some(Utterance::Solution(words.trim_ascii_end())),
            [b'<', b' ', words @ ..] => Some(Utterance::Interactor(words.trim_ascii_end())),
            _ => None,
        });
        (utterances.collect(), is_whole)
    }
}

#[derive(Default)]
struct Transcript {
    text: VecDeque<u8>,
    /// Whose line is unfinished.
    open_line: Option<u8>,
}

impl Transcript {
    fn note(&mut self, mark: u8, words: &[u8]) {
        for line in words.split_inclusive(|&byte| byte == b'\n') {
            if self.open_line != Some(mark) {
                self.text.extend(self.open_line.map(|_| b'\n').into_iter().chain([mark, b' ']));
            }
            self.text.extend(line);
            self.open_line = (!line.ends_with(b"\n")).then_some(mark);
        }
        self.text.drain(..self.text.len().saturating_sub(KEPT_OF_TRANSCRIPT));
    }
}
