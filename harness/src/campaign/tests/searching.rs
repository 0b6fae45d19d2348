//! Guided cases, shared crashes, and the search for slow inputs.

use std::time::Duration;

use super::scripted::{Act, Call, FOR_EVER, MS, Played, Scenario, counted, echo, prints};
use crate::campaign::{Origin, Reason, Task, Warning};
use crate::problem::Verdict;

fn guided(input: &str, cases: u64) -> Scenario {
    Scenario::new(input)
        .with(|scenario| (scenario.options.feedback, scenario.options.cases) = (true, Some(cases)))
}

fn inputs_run(played: &Played) -> Vec<Vec<i64>> {
    let mut inputs: Vec<_> = played.calls_of("sol.c").map(|call| call.numbers.clone()).collect();
    inputs.sort();
    inputs
}

/// How many of the digits match a secret. The solution is wrong only when all do.
fn lock(call: &Call) -> Act {
    let right =
        call.numbers.iter().zip([3, 1, 4, 1, 5, 9, 2, 6]).filter(|(digit, secret)| *digit == secret).count();
    prints(if call.program == "sol.c" { right % 8 } else { right })
}

#[test]
fn answers_alone_lead_to_an_input_that_chance_would_not() {
    let scenario = guided("a[8]: 0..9", 30_000);
    let played = scenario.play(lock);
    assert!(matches!(played.judgement().failure().unwrap().origin, Origin::Guided));
    let blind = scenario.with(|scenario| scenario.options.feedback = false).play(lock);
    assert_eq!(blind.judgement().verdict(), Some(Verdict::Ac));
}

#[test]
fn a_guided_run_with_a_quota_is_the_same_at_any_number_of_workers() {
    let runs = [1, 2, 7].map(|workers| {
        guided("n: 1..50; a[n]: 0..999", 2000).with(|scenario| scenario.workers = workers).play(echo)
    });
    assert_eq!(runs[0].judgement().evidence.counts.as_ref().unwrap().guided, 896);
    assert!(runs.iter().all(|played| inputs_run(played) == inputs_run(&runs[0])));
}

#[test]
fn a_shard_gets_only_numbered_cases() {
    let played =
        guided("n: 1..999", 2000).with(|scenario| scenario.options.shard = "1/2".parse().unwrap()).play(echo);
    assert_eq!((counted(&played).0, played.judgement().evidence.counts.as_ref().unwrap().guided), (1000, 0));
}

#[test]
fn a_shared_crash_waits_for_a_wrong_answer_and_is_no_pass_if_none_comes() {
    let play = |wrong_at| {
        Scenario::new("n: 1..20").with(|scenario| scenario.options.exhaustive = true).play(move |call| {
            match call.numbers[0] {
                3 => Act { code: 1, ..echo(call) },
                number if number == wrong_at && call.program == "sol.c" => prints(0),
                _ => echo(call),
            }
        })
    };
    let played = play(15);
    assert_eq!(played.judgement().verdict(), Some(Verdict::Wa));
    assert!(matches!(played.judgement().warnings[..], [Warning::ReferenceFails(_)]));
    assert!(matches!(play(0).reason(), Reason::BothCrash(_)));
}

#[test]
fn slow_uncompared_runs_leave_most_of_the_time_to_compared_ones() {
    let scenario =
        Scenario::new("n: 1..8; a[n]: 1..9").with(|scenario| scenario.options.time = Some(MS * 60_000));
    let played = scenario.play(|call| match (&*call.program, call.numbers[0]) {
        ("ref.c", 7..) => echo(call).after(FOR_EVER),
        (_, 7..) => echo(call).after(MS * 1000),
        _ => echo(call),
    });
    let (cases, skipped) = counted(&played);
    assert!(cases > 5000 && (5..25).contains(&skipped), "{cases} and {skipped}");
}

/// Quadratic in the length of the longest stretch that falls by exactly one at each step.
fn worst(nanos: u64) -> Played {
    let scenario = guided("n: 1..20000; a[n]: 1..1e9", 600).with(|scenario| scenario.task = Task::Worst);
    scenario.play(move |call| {
        let longest = call.numbers.chunk_by(|a, b| a - 1 == *b).map(<[i64]>::len).max().unwrap() as u64;
        echo(call).after(MS + Duration::from_nanos(longest * longest * nanos))
    })
}

#[test]
fn the_slowest_input_is_found_with_its_law_and_without_the_reference() {
    let played = worst(1);
    let slowest = played.judgement().evidence.counts.as_ref().unwrap().slowest.as_ref().unwrap();
    assert_eq!((played.judgement().verdict(), slowest.values), (Some(Verdict::Ac), 20_001));
    let portrait = slowest.portrait.as_ref().unwrap();
    assert_eq!(portrait.shape, ["n: the most", "a: steps of -1"]);
    assert_eq!(portrait.growth.as_ref().unwrap().exponent().unwrap().round(), 2.0);
    assert_eq!(played.calls_of("ref.c").count(), 0);
}

#[test]
fn a_slow_input_is_kept_at_its_slowest() {
    let played = worst(12);
    let failure = played.judgement().failure().unwrap();
    assert_eq!((failure.trial.verdict, failure.shrunk), (Verdict::Tle, Some((20_001, 20_001))));
}
