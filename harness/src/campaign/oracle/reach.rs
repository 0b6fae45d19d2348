//! Learns which inputs a slow reference can do, so that little time goes on those that it cannot.

use std::time::Duration;

use foldhash::HashMap;

use crate::campaign::candidate::{Candidate, Size};
use crate::campaign::policy::{
    AT_ONCE, BASE_WAIT, FEW_VALUES, GRACE, LONG_WAIT, MANY_VALUES, OPENING_ANSWERS, STRIDE, STRIKES,
    WAIT_PER_VALUE, WAITING_SHARE,
};
use crate::campaign::start_time::StartTime;
use crate::exec::Isolation;

/// One input may have a tenth of the time that all waiting has.
const SINGLE_SHARE: u32 = WAITING_SHARE * 10;

#[derive(Default)]
pub struct Reach {
    /// How it has done on each class of sizes.
    classes: HashMap<Size, Score>,
    /// The largest inputs that it answered, and the smallest that it did not.
    answered: Vec<Size>,
    timeouts: Vec<Timeout>,
    /// Tiny inputs come up again and again. These are not worth another wait before that time.
    resting: HashMap<u64, Duration>,
    answers: u64,
    start: StartTime,
    /// On timeouts, and on answers that took longer than reading the input does.
    waited: Duration,
}

#[derive(Clone, Copy, Default)]
struct Score {
    answers: u64,
    answers_at_once: u64,
    timeouts: u64,
    slowest: Duration,
}

struct Timeout {
    size: Size,
    waited: Duration,
    /// It had few values, and a larger input has been answered since. So it says nothing about size.
    is_refuted: bool,
}

impl Reach {
    pub fn is_worth_trying(&self, input: &Candidate, elapsed: Duration) -> bool {
        let size = &input.size;
        let score = self.score(size);
        let may_explore = self.waited < GRACE + elapsed / WAITING_SHARE;
        // What has failed before gets only half of the share.
        let may_retry = self.waited < elapsed / WAITING_SHARE / 2;
        let most_values = self.most_values();
        let is_a_leap = size.values > MANY_VALUES + most_values * STRIDE * 10;
        match (self.strikes(size), self.has_answered_more(size)) {
            _ if self.is_resting(input, elapsed) => false,
            _ if score.answers > score.timeouts => score.slowest < self.reading_time(input) || may_explore,
            _ if score.timeouts >= STRIKES as u64 => may_retry,
            _ if self.answers == 0 => may_explore,
            (0, true) => true,
            (0, false) if (MANY_VALUES..=most_values * STRIDE).contains(&size.values) => true,
            (0, false) if is_a_leap && input.is_full_size => may_explore && self.is_proven_up_to(size),
            (1.., false) if is_a_leap => false,
            (STRIKES.., false) => may_retry && size.values <= most_values + 4,
            _ => may_explore,
        }
    }

    fn is_resting(&self, input: &Candidate, elapsed: Duration) -> bool {
        !self.resting.is_empty()
            && input.values <= FEW_VALUES
            && self.resting.get(&input.fingerprint()).is_some_and(|&until| elapsed < until)
    }

    pub fn usual_wait(&self, input: &Candidate, elapsed: Duration) -> Duration {
        let was_too_slow_for_less = self.timeouts.iter().any(|timeout| input.size.covers(&timeout.size));
        let score = self.score(&input.size);
        let has_hung = score.timeouts > 0 || was_too_slow_for_less;
        if has_hung
            && input.values <= FEW_VALUES
            && self.answers >= FEW_VALUES
            && self.answers_at_once(&input.size)
        {
            // Such an input it answers at once or never.
            return AT_ONCE + self.start_time(Isolation::NewProcess) * 3;
        }
        let is_unknown = self.answers == 0 && input.is_small() && self.timeouts.len() < STRIKES;
        let is_trusted = input.is_full_size && !was_too_slow_for_less && self.answers >= OPENING_ANSWERS;
        let least = if is_unknown || is_trusted { LONG_WAIT } else { score.slowest * 2 };
        least.max(self.reading_time(input) + (elapsed / SINGLE_SHARE).min(LONG_WAIT))
    }

    /// Its start, and a little for each value.
    pub fn reading_time(&self, input: &Candidate) -> Duration {
        let start = BASE_WAIT.max(self.start_time(Isolation::NewProcess) * 2)
            + self.start_time(Isolation::Shared) * 3;
        start + LONG_WAIT.min(WAIT_PER_VALUE * input.values.try_into().unwrap_or(u32::MAX))
    }

    pub fn start_time(&self, isolation: Isolation) -> Duration {
        self.start.of(isolation).unwrap_or(BASE_WAIT)
    }

    /// Whether its time is seen to grow with length so that it cannot do this input in `wait`. Nor does a
    /// wait help with a size that it answers at once or never.
    pub fn is_hopeless(&self, size: &Size, wait: Duration) -> bool {
        let rules_it_out = |timeout: &&Timeout| {
            let Size { values, magnitude } = timeout.size;
            let is_for_length = magnitude <= 2 * u128::from(values)
                || self.answered.iter().any(|answered| answered.magnitude >= magnitude);
            let if_linear = BASE_WAIT.mul_f64(size.values as f64 / values.max(1) as f64);
            !timeout.is_refuted && is_for_length && if_linear > wait * 3
        };
        match self.has_answered_more(size) {
            true => self.answers_at_once(size),
            false => self.timeouts.iter().filter(rules_it_out).count() >= STRIKES,
        }
    }

    /// Whether it has been too slow for nothing smaller, and has answered many inputs: ten times as many,
    /// unless some were not far below this one.
    pub fn is_proven_up_to(&self, size: &Size) -> bool {
        let is_near = size.values <= self.most_values() * STRIDE;
        self.answers >= OPENING_ANSWERS * if is_near { 1 } else { 10 } && self.strikes(size) == 0
    }

    pub fn is_written_off(&self, size: &Size) -> bool {
        self.strikes(size) >= STRIKES
    }

    /// Whether it answers most inputs of this size or more at once.
    pub fn answers_at_once(&self, size: &Size) -> bool {
        let scores =
            || self.classes.iter().filter(|(class, _)| class.covers(&size.class())).map(|(_, score)| score);
        let at_once: u64 = scores().map(|score| score.answers_at_once).sum();
        let others: u64 = scores().map(|score| score.timeouts + score.answers - score.answers_at_once).sum();
        at_once > others
    }

    pub fn answers(&self) -> u64 {
        self.answers
    }

    fn most_values(&self) -> u64 {
        self.answered.iter().map(|answered| answered.values).max().unwrap_or(0)
    }

    fn strikes(&self, size: &Size) -> usize {
        self.timeouts.iter().filter(|timeout| !timeout.is_refuted && size.covers(&timeout.size)).count()
    }

    fn score(&self, size: &Size) -> Score {
        self.classes.get(&size.class()).copied().unwrap_or_default()
    }

    fn has_answered_more(&self, size: &Size) -> bool {
        self.answered.iter().any(|answered| answered.covers(size))
    }

    pub fn note_answer(&mut self, input: &Candidate, cpu: Duration, isolation: Isolation) {
        let size = input.size;
        self.start.note(cpu, isolation);
        self.waited += cpu.saturating_sub(self.reading_time(input));
        self.answers += 1;
        let score = self.classes.entry(size.class()).or_default();
        score.answers += 1;
        score.answers_at_once += u64::from(self.start.work_in(cpu, isolation) < AT_ONCE);
        score.slowest = score.slowest.max(cpu);
        let is_refuted =
            |timeout: &&mut Timeout| timeout.size.values <= FEW_VALUES && size.covers(&timeout.size);
        for timeout in self.timeouts.iter_mut().filter(is_refuted) {
            self.waited -= std::mem::take(&mut timeout.waited);
            timeout.is_refuted = true;
        }
        if !self.has_answered_more(&size) {
            self.answered.retain(|answered| !size.covers(answered));
            self.answered.push(size);
        }
    }

    pub fn note_timeout(&mut self, input: &Candidate, elapsed: Duration, waited: Duration) {
        if input.values <= FEW_VALUES {
            self.resting.insert(input.fingerprint(), elapsed + waited * SINGLE_SHARE);
        }
        // A long first wait is no reason to ask less often.
        self.note_miss(input.size, if self.answers == 0 { waited.min(BASE_WAIT * 2) } else { waited });
    }

    /// Takes back an answer that proved spoilt. Finding that out costs about as much as a run that is cut short.
    pub fn note_overflow(&mut self, size: Size) {
        let score = self.classes.entry(size.class()).or_default();
        score.answers = score.answers.saturating_sub(1);
        score.answers_at_once = score.answers_at_once.min(score.answers);
        self.note_miss(size, AT_ONCE);
    }

    fn note_miss(&mut self, size: Size, waited: Duration) {
        let score = self.classes.entry(size.class()).or_default();
        let is_an_exception = score.answers > score.timeouts;
        score.timeouts += 1;
        if is_an_exception {
            return;
        }
        self.waited += waited;
        if self.strikes(&size) < STRIKES {
            self.timeouts.retain(|timeout| !timeout.is_refuted || timeout.size != size);
            self.timeouts.push(Timeout { size, waited, is_refuted: false });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn length_and_magnitude_are_learnt_apart() {
        let input = |values, bits: u32| Candidate {
            size: Size::new(values, (1 << bits) - 1),
            values: FEW_VALUES + 1,
            ..Candidate::opaque(b"1"[..].into())
        };
        let mut reach = Reach::default();
        reach.note_answer(&input(8, 3), Duration::from_millis(1), Isolation::Shared);
        for slow in [input(3, 12), input(30, 2), input(4, 12), input(29, 2)] {
            reach.note_timeout(&slow, Duration::ZERO, BASE_WAIT / 2);
        }
        assert!(reach.is_worth_trying(&input(8, 2), Duration::ZERO));
        assert!(reach.is_worth_trying(&input(12, 4), Duration::ZERO));
        assert!(!reach.is_worth_trying(&input(13, 12), Duration::ZERO));
        assert!(!reach.is_worth_trying(&input(31, 2), Duration::ZERO));
    }
}
