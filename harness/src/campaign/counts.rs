//! Counts of generated cases. None grows with the length of the run.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::Duration;

use super::candidate::{Candidate, Examined};
use super::slowest::Slowest;
use crate::exec::Usage;
use crate::support::blob::{Blob, LARGEST_IN_MEMORY};

const ANSWERS_KEPT: usize = 64;
const LONGEST_ANSWER: usize = 24;
const INPUTS_REMEMBERED: usize = 1000;

/// Fewer cases than this say nothing about variety.
const ENOUGH_TO_WARN: u64 = 10;
/// Fewer than this say little about anything.
pub const FEW_CASES: u64 = 30;

#[derive(Default)]
pub struct CaseCounts {
    /// Inputs whose output was checked, and the independent cases inside them.
    pub cases: u64,
    pub subcases: u64,
    /// Inputs run only for time, memory and crashes, since no reference could do them.
    pub skipped: u64,
    /// Inputs run only for those, since the problem has no reference.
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
    has_reference: bool,
    pub has_generator: bool,
    /// The first few different answers, with how often each came.
    answers: Vec<(Vec<u8>, u64)>,
    other_answers: u64,
    outputs: Variety,
    inputs: Variety,
}

impl CaseCounts {
    pub fn new(has_reference: bool, has_generator: bool) -> CaseCounts {
        CaseCounts { has_reference, has_generator, ..CaseCounts::default() }
    }

    pub fn passed(&self) -> u64 {
        self.cases + self.unchecked
    }

    /// Tells whether the case counts toward a quota.
    pub fn note(&mut self, input: &Candidate, Examined { trial, answer, .. }: &Examined) -> bool {
        let is_compared = trial.checked || answer.is_some();
        if is_compared {
            self.cases += 1;
            self.subcases += input.subcases;
            self.most_values = self.most_values.max(input.values);
            self.largest = self.largest.max(input.largest);
            self.full_size_compared += u64::from(is_full_size(input));
        } else if self.has_reference {
            self.skipped += 1;
        } else {
            self.unchecked += 1;
        }
        self.full_size += u64::from(is_full_size(input));
        self.guided += u64::from(input.case.is_none() && (is_compared || !self.has_reference));
        let cpu = trial.run.usage.cpu;
        if let Some(case) = input.case.filter(|_| self.slowest.as_ref().is_none_or(|own| cpu > own.cpu)) {
            self.slowest = Some(Slowest {
                case: Some(case + 1),
                cpu,
                values: input.values,
                input: None,
                portrait: None,
            });
        }
        self.close += u64::from(trial.close);
        self.peak = self.peak.max(trial.run.usage);
        if let (Some(answer), None) = (answer, &trial.dialogue) {
            self.note_answer(&answer.text, input.subcases);
        }
        if self.has_generator {
            self.inputs.note(&input.text.slice(0, 1 << 16).unwrap_or_default(), INPUTS_REMEMBERED);
        }
        is_compared || !self.has_reference
    }

    /// For an input that is no numbered case. It leaves a file, so it must be slower by more than noise.
    pub fn note_slow(&mut self, input: Slowest, limit: Duration) {
        if input.cpu > limit / 10 && self.slowest.as_ref().is_none_or(|own| input.cpu > own.cpu + own.cpu / 2)
        {
            self.slowest = Some(input);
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
            self.outputs.note(if one_line_each { line } else { text }, 2);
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

    /// `wanted` is how many cases the user asked for, if they did.
    pub fn warnings(&self, wanted: Option<u64>) -> Vec<String> {
        let mut warnings = Vec::new();
        let is_cut_short = self.cases < FEW_CASES.min(wanted.unwrap_or(u64::MAX)) && !self.exhausted;
        if self.cases > 0 && (is_cut_short || self.cases < 10 * FEW_CASES && self.cases * 20 < self.skipped) {
            let cure =
                if self.skipped > 0 { "narrow the input with --set or --size small" } else { "raise --time" };
            warnings.push(format!(
                "only {} of the generated cases could be compared, which proves little; {cure}",
                self.cases
            ));
        }
        let (different, seen) = (self.inputs.hashes.len() as u64, self.inputs.seen);
        if different == 1 && seen > 1
            || different < INPUTS_REMEMBERED as u64 && different * 10 <= seen && seen > 0
        {
            warnings.push(format!(
                "the inputs repeat: {different} different in {seen}; does the generator use its argument as its seed?"
            ));
        } else if self.outputs.hashes.len() == 1 && self.outputs.seen >= ENOUGH_TO_WARN {
            warnings.push(
                "every answer was the same, so these cases prove little; try other ranges with --set".into(),
            );
        }
        warnings
    }
}

/// The largest that a reference's `set` allows is not the problem's largest.
fn is_full_size(input: &Candidate) -> bool {
    input.is_full_size && input.made_for.is_none()
}

#[derive(Default)]
struct Variety {
    hashes: HashSet<u64>,
    seen: u64,
}

impl Variety {
    fn note(&mut self, bytes: &[u8], enough: usize) {
        self.seen += 1;
        if self.hashes.len() < enough {
            self.hashes.insert(BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes));
        }
    }
}
