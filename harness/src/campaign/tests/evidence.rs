//! Whose fault a difference is, and that none is lost.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::scripted::{Act, Call, FOR_EVER, MS, Played, Stage, counted, echo, prints};
use crate::problem::Verdict;

const SHIFT: &str = "ref.c:1:1: runtime error: shift exponent 40 is too large for 32-bit type 'int'";

fn stage(input: &str, cases: u64) -> Stage {
    Stage::new(input).with(|stage| stage.options.cases = Some(cases))
}

fn warnings(played: &Played) -> String {
    played.outcome().warnings.iter().map(|warning| &*warning.text).collect()
}

fn failing_numbers(played: &Played) -> String {
    String::from_utf8_lossy(&played.outcome().failure.as_ref().unwrap().input.bytes().unwrap()).trim().into()
}

/// A brute force over `1 << n` masks, whose checks see every overflow but the one into the sign bit.
fn masks(call: &Call) -> Act {
    match (call.numbers[0], call.program.ends_with("checks")) {
        (..=20, _) => echo(call),
        (21..=30, _) => echo(call).after(FOR_EVER),
        (32.., true) => Act { code: 1, stderr: SHIFT, ..prints("") },
        _ => prints(0),
    }
}

#[test]
fn an_overflowing_mask_blames_no_solution() {
    for input in ["n: 1..60", "n: 1..33; a[n]: 1..9", "n: 1..1000; a[n]: 1..1e9"] {
        for seed in 1..=5 {
            let played =
                stage(input, 400).with(|stage| stage.options.seed = seed).play(|call| match &*call.program {
                    "sol.c" => echo(call),
                    _ => masks(call),
                });
            assert_eq!(played.outcome().verdict(), Some(Verdict::Ac), "{input}, seed {seed}");
        }
    }
}

#[test]
fn a_true_failure_below_the_overflow_is_still_found() {
    let played = stage("n: 1..60", 2000).play(|call| match &*call.program {
        "sol.c" if call.numbers[0] == 19 => prints(0),
        "sol.c" => echo(call),
        _ => masks(call),
    });
    assert_eq!(failing_numbers(&played), "19");
}

#[test]
fn only_a_large_failure_waits_for_the_checked_build() {
    for (from, is_audited) in [(7, false), (50, true)] {
        let played = stage("n: 1..60", 500).play(move |call| match &*call.program {
            "sol.c" if call.numbers[0] >= from => prints(0),
            _ => echo(call),
        });
        assert_eq!(failing_numbers(&played), from.to_string());
        assert_eq!(played.calls_of("ref.c+checks").count() > 0, is_audited);
        assert!(played.outcome().failure.as_ref().unwrap().notes.is_empty());
    }
}

#[test]
fn checks_that_trip_on_everything_are_no_evidence() {
    let played = stage("n: 1..60", 500).play(|call| match &*call.program {
        "sol.c" if call.numbers[0] >= 50 => prints(0),
        "ref.c+checks" => Act { code: 1, stderr: SHIFT, ..prints("") },
        _ => echo(call),
    });
    assert!(played.outcome().failure.as_ref().unwrap().notes[0].contains("smallest inputs too"));
}

#[test]
fn a_hang_costs_only_the_inputs_that_hang() {
    let played = stage("a b: 0..100", 1000).play(|call| match &*call.program {
        "ref.c" if call.numbers[1] == 0 => echo(call).after(FOR_EVER),
        _ => echo(call),
    });
    let hanging = played.calls_of("sol.c").filter(|call| call.numbers[1] == 0).count() as u64;
    assert!(counted(&played).1 < hanging + 100, "{:?} with {hanging} hanging", counted(&played));
    assert!(warnings(&played).contains("hangs"));
}

#[test]
fn an_input_that_hangs_is_not_waited_for_each_time_that_it_comes_up() {
    let played = stage("a b: 0..100", 300).play(|call| match &*call.program {
        "ref.c" if call.numbers[1] == 0 => echo(call).after(FOR_EVER),
        _ => echo(call),
    });
    let times = |program| played.calls_of(program).filter(|call| call.numbers == [0, 0]).count();
    assert!(times("ref.c") <= 2 && times("sol.c") > 10, "{} of {}", times("ref.c"), times("sol.c"));
}

#[test]
fn a_reference_that_fits_the_time_limit_gets_some_of_the_largest_inputs() {
    let played = stage("n: 1..1e14", 300).play(|call| match &*call.program {
        "sol.c" if call.numbers[0] > 1 << 45 => prints(0),
        "sol.c" => echo(call),
        _ => echo(call).after(MS + MS * call.numbers[0].isqrt() as u32 / 6000),
    });
    assert_eq!(played.outcome().verdict(), Some(Verdict::Wa));
}

#[test]
fn nothing_waits_long_for_a_reference_whose_time_is_seen_to_explode() {
    let played = stage("n: 1..1e5; a[n]: 1..9", 1000).play(|call| match &*call.program {
        "ref.c" if call.numbers[0] > 15 => echo(call).after(FOR_EVER),
        _ => echo(call),
    });
    let asked: Vec<i64> = played.calls_of("ref.c").map(|call| call.numbers[0]).filter(|&n| n > 15).collect();
    assert!(asked.iter().all(|&n| n < 50_000), "{asked:?}");
    assert!(played.outcome().counts.as_ref().unwrap().full_size > 0 && warnings(&played).is_empty());
}

#[test]
fn a_failure_that_comes_back_in_a_rerun_stands() {
    let played =
        Stage::new("n: 1..9").with(|stage| stage.options.exhaustive = true).play(|call| {
            match &*call.program {
                "sol.c" if call.numbers[0] == 2 && call.repeats % 40 == 0 => prints(0),
                _ => echo(call),
            }
        });
    assert!(played.outcome().failure.as_ref().unwrap().trial.is_flaky);
}

/// How often, in percent, a run does each thing.
#[derive(Clone, Debug)]
struct Habits {
    reference_hangs: u64,
    reference_errs: u64,
    solution_errs: u64,
    /// Whether a second run on the same input decides afresh.
    is_random: bool,
    millis_for_each_value: u32,
    overflows_from: i64,
}

prop_compose! {
    fn habits()(
        reference_hangs in prop_oneof![Just(0), 0..60u64],
        reference_errs in prop_oneof![Just(0), 0..5u64],
        solution_errs in prop_oneof![Just(0), 0..3u64, 0..100u64],
        is_random: bool,
        millis_for_each_value in prop_oneof![Just(0), 0..300u32],
        overflows_from in 12..80i64,
    ) -> Habits {
        Habits { reference_hangs, reference_errs, solution_errs, is_random, millis_for_each_value, overflows_from }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_difference_that_was_seen_is_reported_or_explained(habits in habits(), seed in 0..1000u64, workers in 1..4usize) {
        let is_faultless = habits.reference_errs + habits.solution_errs == 0;
        let (differed, answers) = (Arc::new(AtomicBool::new(false)), std::sync::Mutex::new(std::collections::HashMap::new()));
        let seen = Arc::clone(&differed);
        let stage = stage("n: 1..60; a[n]: 1..20", 60).with(|stage| (stage.options.seed, stage.workers) = (seed, workers));
        let played = stage.play(move |call| {
            let happens = |what: u8, percent| {
                let repeats = if habits.is_random { call.repeats } else { 0 };
                BuildHasherDefault::<DefaultHasher>::new().hash_one((what, &call.numbers, repeats)) % 100 < percent
            };
            let (n, thread) = (call.numbers[0], std::thread::current().id());
            let act = match &*call.program {
                "sol.c" if happens(0, habits.solution_errs) => prints(-1),
                "sol.c" => echo(call),
                "ref.c+checks" if n >= habits.overflows_from => Act { code: 1, stderr: SHIFT, ..prints("") },
                _ if n >= habits.overflows_from => prints(0),
                _ if happens(1, habits.reference_hangs) => echo(call).after(FOR_EVER),
                _ if happens(2, habits.reference_errs) => prints(-2),
                _ => echo(call).after(MS + MS * habits.millis_for_each_value * n as u32),
            };
            // An answer that came within the shortest wait is one that the solution's next run is compared with.
            let mut answers = answers.lock().unwrap();
            let last = answers.remove(&thread);
            if call.program == "ref.c" && act.cpu < MS * 100 {
                answers.insert(thread, (call.numbers.clone(), act.output.clone()));
            } else if call.program == "sol.c" && last.is_some_and(|(input, answer)| input == call.numbers && answer != act.output) {
                seen.store(true, Relaxed);
            }
            act
        });
        let Ok(outcome) = &played.outcomes[0] else { return Ok(()) };
        let is_explained = outcome.warnings.iter().any(|own| own.input.is_some() && !own.text.contains("hangs"));
        prop_assert!(!differed.load(Relaxed) || outcome.failure.is_some() || is_explained);
        prop_assert!(!is_faultless || outcome.failure.is_none());
    }
}

#[test]
fn after_a_fluke_the_hunt_goes_on_both_quickly_and_in_new_processes() {
    let played = stage("n: 1..1e9", 400).play(|call| match &*call.program {
        "sol.c" if call.numbers[0] == 2 && call.repeats == 0 => prints(0),
        _ => echo(call),
    });
    assert!(played.outcome().warnings[0].text.contains("did not happen again"));
    let later: Vec<_> = played.calls_of("sol.c").filter(|call| call.numbers[0] > 1000).collect();
    assert!(
        later.iter().filter(|call| !call.is_forked).count() > 3 && later.iter().any(|call| call.is_forked)
    );
}

#[test]
fn a_failure_that_quick_runs_show_to_be_chance_gets_more_new_processes() {
    let played = stage("n: 1..1e9", 400).play(|call| match &*call.program {
        "sol.c" if call.numbers[0] == 2 && call.repeats % if call.is_forked { 50 } else { 2000 } == 0 => {
            prints(0)
        }
        _ => echo(call),
    });
    assert!(played.outcome().failure.as_ref().unwrap().trial.is_flaky);
}

#[test]
fn a_fluke_prolongs_the_default_time_but_not_the_users() {
    let cases = |has_fluke: bool, is_a_default| {
        let stage = Stage::new("n: 1..1e9").with(|stage| {
            (stage.options.time, stage.options.time_is_a_default) = (Some(MS * 6000), is_a_default)
        });
        let played = stage.play(move |call| match &*call.program {
            "sol.c" if has_fluke && call.numbers[0] == 2 && call.repeats == 0 => prints(0),
            _ => echo(call),
        });
        counted(&played).0
    };
    let usual = cases(false, false);
    assert_eq!(cases(false, true), usual);
    assert!(cases(true, false) < usual && cases(true, true) > 2 * usual);
}
