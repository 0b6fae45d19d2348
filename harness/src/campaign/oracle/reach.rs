//! Learns which inputs a slow reference can do, so that little time goes on those that it cannot.

use std::collections::HashMap;
use std::time::Duration;

use crate::campaign::candidate::{Candidate, FEW_VALUES, Load};
use crate::exec::Isolation;

/// Nothing is known of a reference before its first answer, not even how long it takes to start.
const FIRST_WAIT: Duration = Duration::from_secs(3);
const BASE_WAIT: Duration = Duration::from_millis(100);
/// For an input of a kind that it either answers at once or never.
const HANG_WAIT: Duration = Duration::from_millis(20);
/// Enough for a linear solution in a slow language.
const PER_VALUE: Duration = Duration::from_micros(5);

/// One timeout may be a hang. This many say something about size.
const STRIKES: usize = 2;
/// A small input that it did not answer is left alone for so many times as long as that took.
const REST: u32 = 50;
/// Most bugs show within this many cases, so nothing waits for a huge input before then.
const OPENING_ANSWERS: u64 = 100;
/// A reference that has done this many values is not exponential, and can be asked for a stride more.
const MANY_VALUES: u64 = 1000;
const STRIDE: u64 = 6;

#[derive(Default)]
pub struct Reach {
    /// How it has done on inputs of about each size.
    classes: HashMap<Load, Score>,
    /// The largest inputs that it answered, and the smallest that it did not.
    answered: Vec<Load>,
    timeouts: Vec<Timeout>,
    /// Small inputs come up again and again. These are not worth another wait before that time.
    resting: HashMap<Vec<u8>, Duration>,
    answers: u64,
    quickest: Option<Duration>,
    /// The same in a new process, which any run may turn out to need.
    quickest_start: Option<Duration>,
    wasted: Duration,
}

#[derive(Clone, Copy, Default)]
struct Score {
    answers: u64,
    timeouts: u64,
    slowest: Duration,
}

struct Timeout {
    load: Load,
    wasted: Duration,
    /// It had few values, and a larger input has been answered since.
    is_excused: bool,
}

/// Exact while one more value can double the time, and then four to an octave.
fn class_of(&Load { values, magnitude }: &Load) -> Load {
    let ignored = if values <= 32 { 0 } else { values.ilog2() - 2 };
    Load { values: values >> ignored << ignored, magnitude }
}

fn text_if_few(input: &Candidate) -> Option<&[u8]> {
    input.text.in_memory().filter(|_| input.values <= FEW_VALUES)
}

impl Reach {
    pub fn is_worth_trying(&self, input: &Candidate, elapsed: Duration) -> bool {
        let (load, score) = (&input.load, self.score(&input.load));
        let may_explore = self.wasted < BASE_WAIT * 3 + elapsed / 5;
        let may_retry = self.wasted < elapsed / 10;
        let largest = self.most_values();
        let is_a_leap = load.values > 64 * largest + 1000;
        match (self.strikes(load), self.has_answered_more(load)) {
            _ if self.is_resting(input, elapsed) => false,
            _ if score.answers > score.timeouts => score.slowest < self.reading_time(input) || may_explore,
            _ if score.timeouts >= STRIKES as u64 => may_retry,
            _ if self.answers == 0 => may_explore,
            (0, true) => true,
            (0, false) if (MANY_VALUES..=largest * STRIDE).contains(&load.values) => true,
            (0, false) if is_a_leap && input.is_full_size => may_explore && self.is_proven_up_to(load),
            (1.., false) if is_a_leap => false,
            (STRIKES.., false) => may_retry && load.values <= largest + 4,
            _ => may_explore,
        }
    }

    fn is_resting(&self, input: &Candidate, elapsed: Duration) -> bool {
        text_if_few(input).and_then(|text| self.resting.get(text)).is_some_and(|&until| elapsed < until)
    }

    pub fn rest(&mut self, input: &Candidate, elapsed: Duration, waited: Duration) {
        if let Some(text) = text_if_few(input) {
            self.resting.insert(text.to_vec(), elapsed + waited * REST);
        }
    }

    pub fn usual_wait(&self, input: &Candidate, elapsed: Duration) -> Duration {
        let has_hung = self.score(&input.load).timeouts > 0 || self.was_ever_too_slow_for_less(&input.load);
        if has_hung && input.values <= FEW_VALUES && self.should_have_answered(&input.load) {
            return HANG_WAIT + self.quickest_start.max(self.quickest).unwrap_or_default() * 3;
        }
        let is_unknown = self.answers == 0 && input.is_small() && self.timeouts.len() < STRIKES;
        let is_trusted = input.is_full_size && !self.was_ever_too_slow_for_less(&input.load);
        let usual = self.reading_time(input) + (elapsed / 50).min(FIRST_WAIT);
        let least = if is_unknown || is_trusted { FIRST_WAIT } else { self.score(&input.load).slowest * 2 };
        usual.max(least)
    }

    /// Its start, and a little for each value.
    pub fn reading_time(&self, input: &Candidate) -> Duration {
        let start = BASE_WAIT.max(self.quickest_start.unwrap_or_default() * 2)
            + self.quickest.unwrap_or(BASE_WAIT) * 3;
        start + PER_VALUE * input.values.min(400_000) as u32
    }

    /// Whether its time is seen to grow with length so that it cannot do this input in `wait`.
    pub fn is_hopeless(&self, load: &Load, wait: Duration) -> bool {
        let rules_it_out = |slow: &&Timeout| {
            let magnitude = slow.load.magnitude;
            let is_for_length = magnitude <= 2 * u128::from(slow.load.values)
                || self.answered.iter().any(|answered| answered.magnitude >= magnitude);
            let if_linear = BASE_WAIT.mul_f64(load.values as f64 / slow.load.values.max(1) as f64);
            !slow.is_excused && is_for_length && if_linear > wait * 3
        };
        !self.has_answered_more(load) && self.timeouts.iter().filter(rules_it_out).count() >= STRIKES
    }

    /// Whether it has answered many inputs, some not far below this one, and been too slow for none smaller.
    pub fn is_proven_up_to(&self, load: &Load) -> bool {
        let needed = if load.values <= self.most_values() * STRIDE { 1 } else { 10 };
        self.answers >= OPENING_ANSWERS * needed && self.strikes(load) == 0
    }

    fn most_values(&self) -> u64 {
        self.answered.iter().map(|answered| answered.values).max().unwrap_or(0)
    }

    pub fn is_written_off(&self, load: &Load) -> bool {
        self.strikes(load) >= STRIKES
    }

    pub fn was_ever_too_slow_for_less(&self, load: &Load) -> bool {
        self.timeouts.iter().any(|slow| load.covers(&slow.load))
    }

    /// Whether size cannot explain a timeout, since it answers most inputs as large at once.
    pub fn should_have_answered(&self, load: &Load) -> bool {
        let as_large = || self.classes.iter().filter(|(class, _)| class.covers(&class_of(load)));
        let is_quick = |score: &Score| score.slowest < self.quickest.unwrap_or_default() * 3 + BASE_WAIT / 10;
        let at_once: u64 = as_large().filter(|(_, own)| is_quick(own)).map(|(_, own)| own.answers).sum();
        at_once >= 10 && at_once > as_large().map(|(_, score)| score.timeouts).sum()
    }

    pub fn strikes(&self, load: &Load) -> usize {
        self.timeouts.iter().filter(|slow| !slow.is_excused && load.covers(&slow.load)).count()
    }

    fn score(&self, load: &Load) -> Score {
        self.classes.get(&class_of(load)).copied().unwrap_or_default()
    }

    fn has_answered_more(&self, load: &Load) -> bool {
        self.answered.iter().any(|answered| answered.covers(load))
    }

    pub fn note_answer(&mut self, input: &Candidate, cpu: Duration, isolation: Isolation) {
        let load = input.load;
        let least = |known: Option<Duration>| Some(known.map_or(cpu, |known| known.min(cpu)));
        self.quickest = least(self.quickest);
        if isolation > Isolation::Shared && input.is_small() {
            self.quickest_start = least(self.quickest_start);
        }
        self.wasted += cpu.saturating_sub(self.reading_time(input));
        self.answers += 1;
        let score = self.classes.entry(class_of(&load)).or_default();
        (score.answers, score.slowest) = (score.answers + 1, score.slowest.max(cpu));
        for slow in
            self.timeouts.iter_mut().filter(|slow| slow.load.values <= FEW_VALUES && load.covers(&slow.load))
        {
            self.wasted -= std::mem::take(&mut slow.wasted);
            slow.is_excused = true;
        }
        if !self.has_answered_more(&load) {
            self.answered.retain(|answered| !load.covers(answered));
            self.answered.push(load);
        }
    }

    pub fn note_timeout(&mut self, load: Load, waited: Duration) {
        let score = self.classes.entry(class_of(&load)).or_default();
        let is_exception = score.answers > score.timeouts;
        score.timeouts += 1;
        // A long first wait is no reason to ask less often.
        let wasted = if self.answers == 0 { waited.min(BASE_WAIT * 2) } else { waited };
        let wasted = if is_exception { Duration::ZERO } else { wasted };
        self.wasted += wasted;
        if !is_exception && self.strikes(&load) < STRIKES {
            self.timeouts.retain(|slow| !slow.is_excused || slow.load != load);
            self.timeouts.push(Timeout { load, wasted, is_excused: false });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn length_and_magnitude_are_learnt_apart() {
        let input = |values, bits: u32| Candidate {
            load: Load::new(values, (1 << bits) - 1),
            ..Candidate::opaque(b"1"[..].into())
        };
        let mut reach = Reach::default();
        reach.note_answer(&input(8, 3), Duration::from_millis(1), Isolation::Shared);
        for slow in [input(3, 12), input(30, 2), input(4, 12), input(29, 2)] {
            reach.note_timeout(slow.load, BASE_WAIT / 2);
        }
        assert!(reach.is_worth_trying(&input(8, 2), Duration::ZERO));
        assert!(reach.is_worth_trying(&input(12, 4), Duration::ZERO));
        assert!(!reach.is_worth_trying(&input(13, 12), Duration::ZERO));
        assert!(!reach.is_worth_trying(&input(31, 2), Duration::ZERO));
    }
}
