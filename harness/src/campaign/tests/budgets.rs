//! Quotas, time, and what is run in a new process.

use std::sync::{Condvar, Mutex};
use std::time::Duration;

use super::scripted::{Act, FOR_EVER, MS, Played, Scenario, counted, echo, prints};
use crate::campaign::{Origin, Reason, Shortage, Warning};
use crate::problem::Verdict;

const ARRAY: &str = "n: 1..100; a[n]: 1..9";

fn one_to_twenty() -> Scenario {
    Scenario::new("n: 1..20").with(|scenario| scenario.options.exhaustive = true)
}

/// For each run of a program on the input `number`, whether it was forked.
fn starts(played: &Played, program: &str, number: i64) -> Vec<bool> {
    played.calls_of(program).filter(|call| call.numbers == [number]).map(|call| call.is_forked).collect()
}

#[test]
fn a_quota_is_met_exactly_at_any_number_of_workers() {
    for workers in [1, 2, 7] {
        let scenario = Scenario::new(ARRAY)
            .with(|scenario| (scenario.options.cases, scenario.workers) = (Some(90), workers));
        assert_eq!(counted(&scenario.play(echo)), (90, 0));
    }
}

#[test]
fn no_case_starts_after_the_time_is_up() {
    let scenario = Scenario::new(ARRAY).with(|scenario| scenario.options.time = Some(MS * 100));
    assert_eq!(counted(&scenario.play(|call| echo(call).after(MS * 5))), (10, 0));
    assert_eq!(counted(&scenario.play(|call| echo(call).after(MS * 80))), (1, 0));
    assert_eq!(scenario.play(|call| echo(call).after(MS * 40)).judgement().spent, MS * 160);
}

#[test]
fn inputs_that_the_reference_is_too_slow_for_fill_no_quota_and_cost_little() {
    let played = Scenario::new(ARRAY).with(|scenario| scenario.options.cases = Some(500)).play(|call| {
        match &*call.program {
            "ref.c" if call.numbers[0] > 10 => echo(call).after(FOR_EVER),
            _ => echo(call),
        }
    });
    let large = |program| played.calls_of(program).filter(|call| call.numbers[0] > 10).count() as u64;
    let (cases, skipped) = counted(&played);
    assert_eq!(cases, 500);
    assert!(large("sol.c") > 50 && skipped >= large("sol.c") - 5);
    assert!(large("ref.c") < large("sol.c") / 4, "{} of {}", large("ref.c"), large("sol.c"));
}

#[test]
fn a_quota_that_can_never_be_met_ends_with_no_verdict() {
    let played = Scenario::new(ARRAY).with(|scenario| scenario.options.cases = Some(5)).play(|call| {
        match &*call.program {
            "ref.c" => echo(call).after(FOR_EVER),
            _ => echo(call),
        }
    });
    assert!(matches!(
        played.reason(),
        Reason::TooFewInputs { checked: 0, shortage: Shortage::BeyondReference { .. } }
    ));
}

#[test]
fn a_failure_and_its_answer_are_confirmed_in_new_processes() {
    let played = one_to_twenty().play(|call| match (&*call.program, call.numbers[0]) {
        ("sol.c", 9) => prints(0),
        _ => echo(call),
    });
    assert_eq!(played.judgement().verdict(), Some(Verdict::Wa));
    for program in ["sol.c", "ref.c"] {
        assert!(starts(&played, program, 9).ends_with(&[false]));
        assert!(starts(&played, program, 8).iter().all(|&forked| forked));
    }
}

#[test]
fn a_failure_that_only_forks_show_ends_forking() {
    let played = one_to_twenty().play(|call| match &*call.program {
        "sol.c" if call.is_forked && call.numbers[0] >= 9 => prints(0),
        _ => echo(call),
    });
    assert_eq!((played.judgement().verdict(), counted(&played)), (Some(Verdict::Ac), (20, 0)));
    assert!(matches!(played.judgement().warnings[..], [Warning::ExecutorAtFault { reference: None, .. }]));
    assert_eq!(starts(&played, "sol.c", 10), [false]);
}

#[test]
fn a_helper_is_blamed_only_for_what_a_new_process_does() {
    let crashes = |always| {
        one_to_twenty().play(move |call| match &*call.program {
            "ref.c" if call.numbers[0] == 9 && (always || call.is_forked) => Act { code: 3, ..echo(call) },
            _ => echo(call),
        })
    };
    assert_eq!(counted(&crashes(false)), (20, 0));
    assert!(matches!(crashes(true).reason(), Reason::ReferenceFails(_)));
}

#[test]
fn a_tle_that_does_not_repeat_is_flaky_unless_a_busy_machine_explains_it() {
    for (usual_time, is_a_failure) in [(MS, true), (MS * 1500, false)] {
        let played = one_to_twenty().play(move |call| match (&*call.program, call.numbers[0]) {
            ("sol.c", 9) => echo(call).after(if call.repeats == 0 { FOR_EVER } else { usual_time }),
            _ => echo(call),
        });
        let failure = played.judgement().failure();
        assert_eq!(
            failure.map(|failure| (failure.trial.verdict, failure.is_flaky)),
            is_a_failure.then_some((Verdict::Tle, true))
        );
    }
}

#[test]
fn the_lowest_failure_wins_though_it_is_seen_last() {
    let later_has_failed = Mutex::new(false);
    let news = Condvar::new();
    let played = one_to_twenty().with(|scenario| scenario.workers = 3).play(move |call| {
        match (&*call.program, call.numbers[0]) {
            // The timeout only turns a hang into a failure.
            ("sol.c", 4) => {
                let wait = news.wait_timeout_while(
                    later_has_failed.lock().unwrap(),
                    Duration::from_secs(60),
                    |has| !*has,
                );
                assert!(!wait.unwrap().1.timed_out());
                prints(0)
            }
            ("sol.c", 15) => {
                *later_has_failed.lock().unwrap() = true;
                news.notify_all();
                prints(0)
            }
            _ => echo(call),
        }
    });
    assert!(matches!(played.judgement().failure().unwrap().origin, Origin::Generated { case: 4, .. }));
}

#[test]
fn a_second_solution_gets_the_answers_that_the_first_one_got() {
    let two = |scenario: &mut Scenario| {
        scenario.problem = scenario.problem.replace("'sol.c'", "['sol.c', 'other.c']")
    };
    let played = one_to_twenty().with(two).play(echo);
    assert_eq!(["sol.c", "other.c", "ref.c"].map(|program| played.calls_of(program).count()), [20; 3]);
}

#[test]
fn a_reference_that_is_as_slow_as_the_solution_is_waited_for() {
    // Both are slow on large numbers, and the bug is below the largest.
    let played =
        Scenario::new("n: 1..1e12").seconds(10).play(|call| match (&*call.program, call.numbers[0]) {
            (_, ..1_000_000) => echo(call),
            ("sol.c", ..999_999_000_000) => prints(0).after(MS * 400),
            _ => echo(call).after(MS * 400),
        });
    assert!(played.judgement().evidence.failure.is_some());
    assert_eq!(counted(&played).1, 0);
}

#[test]
fn one_long_run_does_not_end_the_growth_of_small_inputs() {
    let scenario =
        Scenario::new("n: 1..1e12").seconds(8).with(|scenario| scenario.problem += "\ntime_limit = 9");
    let played =
        scenario.play(|call| echo(call).after(if call.numbers[0] > 1_000_000 { MS * 1900 } else { MS }));
    assert!(played.judgement().evidence.counts.as_ref().unwrap().inputs.different() > 12);
}
