//! Counts of generated cases. Each worker keeps its own, and none grows with the length of the run.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::exec::Usage;
use crate::support::blob::Blob;

const ANSWERS_KEPT: usize = 64;
const LONGEST_ANSWER: usize = 24;
const INPUTS_REMEMBERED: usize = 1000;

/// Fewer cases than this say nothing about variety.
const ENOUGH_TO_WARN: u64 = 10;

#[derive(Default)]
pub struct Tally {
    /// Inputs whose output was checked, and the independent cases inside them.
    pub cases: u64,
    pub subcases: u64,
    /// Inputs run only for time, memory and crashes, since no reference could do them.
    pub skipped: u64,
    /// Inputs run only for those, since the problem has no reference.
    pub unchecked: u64,
    /// Inputs that a validator rejected.
    pub dropped: u64,
    pub close: u64,
    pub exhausted: bool,
    pub peak: Usage,
    /// The first few different answers, with how often each came.
    answers: Vec<(Vec<u8>, u64)>,
    other_answers: u64,
    outputs: Variety,
    inputs: Variety,
}

impl Tally {
    pub fn passed(&self) -> u64 {
        self.cases + self.unchecked
    }

    pub fn note_input(&mut self, input: &Blob) {
        self.inputs.note(&input.slice(0, 1 << 16).unwrap_or_default(), INPUTS_REMEMBERED);
    }

    /// Counts a line for each subcase where the output has just that, and else its first line.
    pub fn note_answer(&mut self, answer: &Blob, subcases: u64) {
        let Ok(text) = answer.bytes() else { return };
        let text = text.trim_ascii_end();
        let lines = text.split(|&byte| byte == b'\n');
        let one_line_each = lines.clone().count() as u64 == subcases;
        for line in lines.take(if one_line_each { usize::MAX } else { 1 }) {
            self.count_answer(line.trim_ascii(), 1);
            self.outputs.note(if one_line_each { line } else { text }, 2);
        }
    }

    fn count_answer(&mut self, answer: &[u8], times: u64) {
        if let Some((_, count)) = self.answers.iter_mut().find(|(known, _)| known == answer) {
            *count += times;
        } else if self.answers.len() < ANSWERS_KEPT && answer.len() <= LONGEST_ANSWER {
            self.answers.push((answer.to_vec(), times));
        } else {
            self.other_answers += times;
        }
    }

    /// The commonest answers first, and how many there were in all.
    pub fn answers(&self) -> (Vec<(Vec<u8>, u64)>, u64) {
        let mut answers = self.answers.clone();
        answers.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        (answers, self.answers.iter().map(|(_, count)| count).sum::<u64>() + self.other_answers)
    }

    pub fn merge(mut self, other: Tally) -> Tally {
        self.cases += other.cases;
        self.subcases += other.subcases;
        self.skipped += other.skipped;
        self.unchecked += other.unchecked;
        self.dropped += other.dropped;
        self.close += other.close;
        self.peak = self.peak.max(other.peak);
        self.other_answers += other.other_answers;
        other.answers.iter().for_each(|(answer, times)| self.count_answer(answer, *times));
        self.outputs.merge(other.outputs);
        self.inputs.merge(other.inputs);
        self
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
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

    fn merge(&mut self, other: Variety) {
        self.seen += other.seen;
        self.hashes.extend(other.hashes);
    }
}
