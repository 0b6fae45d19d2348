//! However the programs misbehave, a run that has seen a wrong answer does not pass.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::scripted::{Act, Call, FOR_EVER, MS, Scenario, crashes, echo, prints};
use crate::campaign::Outcome;
use crate::campaign::policy::BASE_WAIT;

const OVERFLOW: &str =
    "ref.c:1:1: runtime error: signed integer overflow: 2 + 2147483647 cannot be represented in type 'int'";
const SPOILT: &str = "0";

/// How often, in percent, a run does each thing.
#[derive(Clone, Debug)]
struct Habits {
    reference_hangs: u64,
    reference_crashes: u64,
    reference_errs: u64,
    solution_errs: u64,
    /// Whether a second run on the same input decides afresh.
    is_random: bool,
    millis_for_each_value: u32,
    /// From these lengths on, the reference slips in a way that changes nothing, and in one that spoils its answer.
    slips_from: i64,
    overflows_from: i64,
}

prop_compose! {
    fn habits()(
        reference_hangs in prop_oneof![3 => Just(0), 1 => 0..60u64],
        reference_crashes in prop_oneof![3 => Just(0), 1 => 0..10u64],
        reference_errs in prop_oneof![3 => Just(0), 1 => 0..5u64],
        solution_errs in prop_oneof![Just(0), 0..3u64, 0..100u64],
        is_random: bool,
        millis_for_each_value in prop_oneof![3 => Just(0), 1 => 0..300u32],
        slips_from in prop_oneof![Just(99), 10..30i64],
        overflows_from in 12..80i64,
    ) -> Habits {
        Habits {
            reference_hangs, reference_crashes, reference_errs, solution_errs, is_random, millis_for_each_value,
            slips_from, overflows_from,
        }
    }
}

impl Habits {
    fn act(&self, call: &Call) -> Act {
        let happens = |what: u8, percent| {
            let repeats = if self.is_random { call.repeats } else { 0 };
            BuildHasherDefault::<DefaultHasher>::new().hash_one((what, &call.numbers, repeats)) % 100
                < percent
        };
        let n = call.numbers[0];
        match &*call.program {
            "sol.c" if happens(0, self.solution_errs) => prints(-1),
            "sol.c" => echo(call),
            "ref.c+checks" if n >= self.overflows_from.min(self.slips_from) => crashes(OVERFLOW),
            _ if n >= self.overflows_from => prints(SPOILT),
            _ if happens(1, self.reference_hangs) => echo(call).after(FOR_EVER),
            _ if happens(2, self.reference_crashes) => crashes(""),
            _ if happens(3, self.reference_errs) => prints(-2),
            _ => echo(call).after(MS + MS * self.millis_for_each_value * n as u32),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_run_that_has_seen_a_wrong_answer_passes(habits in habits(), seed in 0..1000u64, workers in 1..4usize) {
        let is_faultless = habits.reference_errs + habits.solution_errs == 0;
        let has_seen_one = Arc::new(AtomicBool::new(false));
        let witness = Arc::clone(&has_seen_one);
        let last_answers = Mutex::new(HashMap::new());
        let scenario = Scenario::new("n: 1..60; a[n]: 1..20").cases(60).with(|scenario| {
            scenario.options.seed = seed;
            scenario.workers = workers;
        });
        let played = scenario.play(move |call| {
            let act = habits.act(call);
            // An answer that comes within the shortest wait is the one that this thread's next output is held against.
            let thread = std::thread::current().id();
            let mut last_answers = last_answers.lock().unwrap();
            let last = last_answers.remove(&thread);
            if call.program == "ref.c" && act.cpu < BASE_WAIT / 5 && act.code == 0 && act.output != SPOILT {
                last_answers.insert(thread, (call.numbers.clone(), act.output.clone()));
            } else if call.program == "sol.c" && last.is_some_and(|(input, answer)| input == call.numbers && answer != act.output) {
                witness.store(true, Relaxed);
            }
            act
        });
        let outcome = played.judgements[0].as_ref().map(|judgement| &judgement.outcome);
        prop_assert!(!(has_seen_one.load(Relaxed) && matches!(outcome, Ok(Outcome::Passed))));
        prop_assert!(!is_faultless || matches!(outcome, Ok(Outcome::Passed | Outcome::Inconclusive(_))), "{outcome:?}");
    }
}
