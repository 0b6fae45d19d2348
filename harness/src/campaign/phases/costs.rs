//! Caps the time that a hunt gives to costly inputs, checked runs and new processes, so that many small cases always run.

use std::time::Duration;

use foldhash::HashMap;

use crate::campaign::candidate::{Candidate, Size};
use crate::campaign::evaluation::Attempt;
use crate::campaign::policy::{
    AT_ONCE, CHAMPIONS_SHARE, COSTLY_SHARE, GRACE, MANY_VALUES, NEW_PROCESS_CASES, NEW_PROCESS_SHARE,
};
use crate::campaign::start_time::StartTime;
use crate::exec::Isolation;

#[derive(Default)]
pub struct Costs {
    solution_start: StartTime,
    reference_start: StartTime,
    /// For each class of sizes, its runs that ended at once less those that did not.
    balances: HashMap<Size, i64>,
    on_costly_inputs: Duration,
    /// For small inputs and for large ones, so that neither kind starves the other.
    on_scrutiny: [Duration; 2],
    on_new_processes: Duration,
    new_processes: u64,
    new_processes_under_way: u64,
}

impl Costs {
    /// Whether inputs of this size, of a larger one or of the next below, have mostly been done at once. Without the
    /// last, one long run would leave only the few sizes that came before it.
    pub fn is_cheap(&self, input: &Candidate) -> bool {
        let class = class_of(input);
        match self.balances.get(&class) {
            Some(&balance) => balance > 0,
            None => self.balances.iter().any(|(known, &balance)| balance > 0 && known.next().covers(&class)),
        }
    }

    /// `worked` is the time that all workers have had. If no input is cheap, there are none to leave time for.
    pub fn has_room_for_costly(&self, input: &Candidate, worked: Duration) -> bool {
        let is_a_champion = input.is_full_size && input.case.is_none() && input.values > MANY_VALUES;
        self.on_costly_inputs <= GRACE + worked / if is_a_champion { CHAMPIONS_SHARE } else { COSTLY_SHARE }
            || self.balances.values().all(|&balance| balance <= 0)
    }

    pub fn has_room_for_scrutiny(&self, input: &Candidate, worked: Duration, share: u32) -> bool {
        let is_large = input.values > MANY_VALUES;
        self.on_scrutiny[usize::from(is_large)]
            <= if is_large { GRACE } else { Duration::ZERO } + worked / share
    }

    pub fn charge_scrutiny(&mut self, input: &Candidate, took: Duration) {
        self.on_scrutiny[usize::from(input.values > MANY_VALUES)] += took;
    }

    /// Whether the next case is to get a new process. One at a time does, since its cost is not yet known.
    pub fn claim_new_process(&mut self, worked: Duration) -> bool {
        let has_room = self.new_processes < NEW_PROCESS_CASES
            && self.new_processes_under_way == 0
            && self.on_new_processes <= worked / NEW_PROCESS_SHARE;
        self.new_processes += u64::from(has_room);
        self.new_processes_under_way += u64::from(has_room);
        has_room
    }

    pub fn finish_new_process(&mut self, took: Duration) {
        self.new_processes_under_way -= 1;
        self.on_new_processes += took;
    }

    /// `took` is the time that its whole evaluation took.
    pub fn note(&mut self, input: &Candidate, attempt: &Attempt, took: Duration) {
        let work = |start: &mut StartTime, cpu, isolation: Isolation| {
            start.note(cpu, isolation);
            start.work_in(cpu, isolation)
        };
        let of_solution = work(&mut self.solution_start, attempt.trial.run.usage.cpu, attempt.isolation);
        // An answer that was kept from an earlier solution's run has cost nothing.
        let answer = attempt.answer.as_ref().filter(|_| input.answer.is_none());
        let of_reference = answer.map(|answer| work(&mut self.reference_start, answer.cpu, answer.isolation));
        let is_costly = attempt.was_stopped || of_solution + of_reference.unwrap_or_default() > AT_ONCE;
        *self.balances.entry(class_of(input)).or_default() += if is_costly { -1 } else { 1 };
        if is_costly {
            self.on_costly_inputs += took;
        }
    }
}

/// Many small subcases cost as much as one large one.
fn class_of(input: &Candidate) -> Size {
    Size { values: input.values, ..input.size }.class()
}
