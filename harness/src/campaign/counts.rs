//! Counts of generated cases. None grows with the length of the run.

use std::time::Duration;

use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::candidate::Candidate;
use super::evaluation::Attempt;
use super::slowest::Slowest;
use crate::exec::Usage;
use crate::support::blob::{Blob, LARGEST_IN_MEMORY};

/// For the report: how many different answers are counted, and how long one may be.
const ANSWERS_KEPT: usize = 64;
const LONGEST_ANSWER: usize = 24;

#[derive(Default)]
pub struct CaseCounts {
    /// Inputs whose output was checked, and the independent cases inside them.
    pub cases: u64,
    pub subcases: u64,
    /// Inputs run only for time, memory and crashes, since no reference could do them.
    pub skipped: u64,
    /// Inputs run only for those, since no answer was wanted or there is no reference.
    pub unchecked: u64,
    /// Inputs that a validator or a reference rejected.
    pub dropped: u64,
    pub close: u64,
    pub exhausted: bool,
    pub peak: Usage,
    /// The most values in a compared input, and the largest number in any.
    pub most_values: u64,
    pub largest: u128,
    /// Inputs at the description's largest size that were run, and that were compared.
    pub full_size: u64,
    pub full_size_compared: u64,
    /// Of the cases that count, those that have no number.
    pub guided: u64,
    pub slowest: Option<Slowest>,
    pub has_generator: bool,
    /// Some comparison had more to it than two empty texts.
    pub has_compared_output: bool,
    /// The cases that count, the inputs that were dropped, and the answers.
    pub inputs: Variety,
    pub rejected: Variety,
    pub outputs: Variety,
    /// Whether a case counts only if it is compared.
    wants_answers: bool,
    /// The first few different answers, with how often each came.
    answers: Vec<(Vec<u8>, u64)>,
    other_answers: u64,
}

impl CaseCounts {
    pub fn new(wants_answers: bool, has_generator: bool) -> CaseCounts {
        CaseCounts { wants_answers, has_generator, ..CaseCounts::default() }
    }

    /// The cases that count toward a quota.
    pub fn counted(&self) -> u64 {
        self.cases + self.unchecked
    }

    /// Tells whether the case counts.
    pub fn note(&mut self, input: &Candidate, attempt: &Attempt) -> bool {
        let Attempt { trial, answer, .. } = attempt;
        let counts = attempt.is_compared() || !self.wants_answers;
        if attempt.is_compared() {
            self.cases += 1;
            self.subcases += input.subcases;
            self.most_values = self.most_values.max(input.values);
            self.largest = self.largest.max(input.largest);
            self.full_size_compared += u64::from(is_full_size(input));
            self.has_compared_output |= trial.dialogue.is_some() || !trial.run.stdout.is_blank();
        } else if self.wants_answers {
            self.skipped += 1;
        } else {
            self.unchecked += 1;
        }
        if counts {
            self.inputs.note(|| input.fingerprint());
            self.guided += u64::from(input.case.is_none());
        }
        self.full_size += u64::from(is_full_size(input));
        self.close += u64::from(trial.close);
        self.peak = self.peak.max(trial.run.usage);
        let cpu = trial.run.usage.cpu;
        if let Some(case) =
            input.case.filter(|_| self.slowest.as_ref().is_none_or(|slowest| cpu > slowest.cpu))
        {
            self.slowest = Some(Slowest {
                case: Some(case + 1),
                cpu,
                values: input.values,
                input: None,
                portrait: None,
            });
        }
        if let (Some(answer), None) = (answer, &trial.dialogue) {
            self.note_answer(&answer.text, input.subcases);
        }
        counts
    }

    pub fn note_invalid(&mut self, input: &Candidate) {
        self.dropped += 1;
        self.rejected.note(|| input.fingerprint());
    }

    /// For an input that is no numbered case. It leaves a file, so it must be slower by more than noise.
    pub fn note_slow(&mut self, cpu: Duration, limit: Duration, describe: impl FnOnce() -> Slowest) {
        if cpu > limit / 10 && self.slowest.as_ref().is_none_or(|slowest| cpu > slowest.cpu * 3 / 2) {
            self.slowest = Some(describe());
        }
    }

    /// For an input that is about to be noted again.
    pub fn take_back_skip(&mut self, input: &Candidate) {
        self.skipped -= 1;
        self.full_size -= u64::from(is_full_size(input));
    }

    /// Counts a line for each subcase where the output has just that, and else its first line.
    fn note_answer(&mut self, answer: &Blob, subcases: u64) {
        let Ok(text) = answer.slice(0, LARGEST_IN_MEMORY) else { return };
        let text = text.trim_ascii_end();
        let lines = text.split(|&byte| byte == b'\n');
        let one_line_each = lines.clone().count() as u64 == subcases;
        for line in lines.take(if one_line_each { usize::MAX } else { 1 }) {
            self.count_answer(line.trim_ascii());
            if self.outputs.different() < 2 {
                self.outputs.note(|| xxh3_64(if one_line_each { line } else { text }));
            }
        }
    }

    fn count_answer(&mut self, answer: &[u8]) {
        if let Some((_, count)) = self.answers.iter_mut().find(|(known, _)| known == answer) {
            *count += 1;
        } else if self.answers.len() < ANSWERS_KEPT && answer.len() <= LONGEST_ANSWER {
            self.answers.push((answer.to_vec(), 1));
        } else {
            self.other_answers += 1;
        }
    }

    /// The commonest answers first, and how many there were in all.
    pub fn answers(&self) -> (Vec<(Vec<u8>, u64)>, u64) {
        let mut answers = self.answers.clone();
        answers.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        (answers, self.answers.iter().map(|(_, count)| count).sum::<u64>() + self.other_answers)
    }
}

/// The largest that a reference's `set` allows is not the problem's largest.
fn is_full_size(input: &Candidate) -> bool {
    input.is_full_size && input.made_for.is_none()
}

/// Counts different things, until there are plenty.
#[derive(Default)]
pub struct Variety {
    fingerprints: HashSet<u64>,
    pub seen: u64,
}

impl Variety {
    const PLENTY: usize = 1000;

    fn note(&mut self, fingerprint: impl FnOnce() -> u64) {
        self.seen += 1;
        if !self.is_plenty() {
            self.fingerprints.insert(fingerprint());
        }
    }

    pub fn different(&self) -> u64 {
        self.fingerprints.len() as u64
    }

    pub fn is_plenty(&self) -> bool {
        self.fingerprints.len() >= Variety::PLENTY
    }

    pub fn contains(&self, fingerprint: u64) -> bool {
        self.fingerprints.contains(&fingerprint)
    }
}
