//! Whose fault a difference is, and which inputs a reference is asked about.

use super::scripted::{Act, Call, FOR_EVER, MS, Scenario, counted, crashes, echo, prints};
use crate::campaign::{Dispute, Note, Reason, Warning};
use crate::problem::Verdict;

const SHIFT: &str = "ref.c:1:1: runtime error: shift exponent 40 is too large for 32-bit type 'int'";
const SUM: &str =
    "ref.c:1:1: runtime error: signed integer overflow: 2 + 2147483647 cannot be represented in type 'int'";

fn scenario(input: &str, cases: u64) -> Scenario {
    Scenario::new(input).cases(cases)
}

/// A brute force over `1 << n` masks, whose checks see every overflow but the one into the sign bit.
fn masks(call: &Call) -> Act {
    match (call.numbers[0], call.program.ends_with("checks")) {
        (..=20, _) => echo(call),
        (21..=30, _) => echo(call).after(FOR_EVER),
        (32.., true) => crashes(SHIFT),
        _ => prints(0),
    }
}

#[test]
fn an_overflowing_mask_blames_no_solution() {
    for input in ["n: 1..60", "n: 1..33; a[n]: 1..9", "n: 1..1000; a[n]: 1..1e9"] {
        for seed in 1..=5 {
            let played =
                scenario(input, 400).with(|scenario| scenario.options.seed = seed).play(|call| match &*call
                    .program
                {
                    "sol.c" => echo(call),
                    _ => masks(call),
                });
            // It can do only twenty numbers, which is too few for a pass.
            let expected = (input != "n: 1..60").then_some(Verdict::Ac);
            assert_eq!(played.judgement().verdict(), expected, "{input}, seed {seed}");
        }
    }
}

#[test]
fn a_true_failure_below_the_overflow_is_still_found() {
    let played = scenario("n: 1..60", 2000).play(|call| match &*call.program {
        "sol.c" if call.numbers[0] == 19 => prints(0),
        "sol.c" => echo(call),
        _ => masks(call),
    });
    assert_eq!(played.failing_input(), "19");
}

#[test]
fn only_a_large_failure_waits_for_the_checked_build() {
    for (from, is_audited) in [(7, false), (50, true)] {
        let played = scenario("n: 1..60", 500).play(move |call| match &*call.program {
            "sol.c" if call.numbers[0] >= from => prints(0),
            _ => echo(call),
        });
        assert_eq!(played.failing_input(), from.to_string());
        assert_eq!(played.calls_of("ref.c+checks").count() > 0, is_audited);
        assert!(played.judgement().failure().unwrap().notes.is_empty());
    }
}

#[test]
fn checks_that_trip_on_everything_are_no_evidence() {
    let played = scenario("n: 1..60", 500).play(|call| match &*call.program {
        "sol.c" if call.numbers[0] >= 50 => prints(0),
        "ref.c+checks" => crashes(SHIFT),
        _ => echo(call),
    });
    assert!(matches!(played.judgement().failure().unwrap().notes[..], [Note::ChecksAlwaysTrip { .. }]));
}

#[test]
fn a_hang_costs_only_the_inputs_that_hang() {
    let played = scenario("a b: 0..100", 1000).play(|call| match &*call.program {
        "ref.c" if call.numbers[1] == 0 => echo(call).after(FOR_EVER),
        _ => echo(call),
    });
    let hanging = played.calls_of("sol.c").filter(|call| call.numbers[1] == 0).count() as u64;
    assert!(counted(&played).1 < hanging + 100, "{:?} with {hanging} hanging", counted(&played));
    assert!(matches!(played.reason(), Reason::ReferenceFails(fault) if fault.cause.contains("hangs")));
}

#[test]
fn an_input_that_hangs_is_not_waited_for_each_time_that_it_comes_up() {
    let played = scenario("a b: 0..100", 300).play(|call| match &*call.program {
        "ref.c" if call.numbers[1] == 0 => echo(call).after(FOR_EVER),
        _ => echo(call),
    });
    let times = |program| played.calls_of(program).filter(|call| call.numbers == [0, 0]).count();
    assert!(times("ref.c") <= 3 && times("sol.c") > 5, "{} of {}", times("ref.c"), times("sol.c"));
}

#[test]
fn a_reference_that_fits_the_time_limit_gets_some_of_the_largest_inputs() {
    let played = scenario("n: 1..1e14", 300).play(|call| match &*call.program {
        "sol.c" if call.numbers[0] > 1 << 45 => prints(0),
        "sol.c" => echo(call),
        _ => echo(call).after(MS + MS * call.numbers[0].isqrt() as u32 / 6000),
    });
    assert_eq!(played.judgement().verdict(), Some(Verdict::Wa));
}

#[test]
fn nothing_waits_long_for_a_reference_whose_time_is_seen_to_explode() {
    let played = scenario("n: 1..1e5; a[n]: 1..9", 1000).play(|call| match &*call.program {
        "ref.c" if call.numbers[0] > 15 => echo(call).after(FOR_EVER),
        _ => echo(call),
    });
    let asked: Vec<i64> = played.calls_of("ref.c").map(|call| call.numbers[0]).filter(|&n| n > 15).collect();
    assert!(asked.iter().all(|&n| n < 50_000), "{asked:?}");
    assert!(played.judgement().evidence.counts.as_ref().unwrap().full_size > 0);
    assert_eq!((played.judgement().verdict(), played.judgement().warnings.len()), (Some(Verdict::Ac), 0));
}

/// The solution prints `solution(n)`. Checks stop the reference from `slips_from` on.
fn with_a_slip(
    solution: fn(i64) -> i64,
    reference: fn(i64) -> i64,
    slips_from: i64,
) -> super::scripted::Played {
    scenario("n: 1..1e12", 300).play(move |call| match (&*call.program, call.numbers[0]) {
        ("sol.c", n) => prints(solution(n)),
        ("ref.c+checks", n) if n >= slips_from => crashes(SUM),
        (_, n) => prints(reference(n)),
    })
}

#[test]
fn a_slip_explains_a_difference_only_if_it_can_have_made_it() {
    const INT: i64 = 1 << 31;
    let wrapped = |n| i64::from(n as i32);
    let capped = |n: i64| n.min(INT - 1);
    for spoilt in [wrapped, capped] {
        let played = with_a_slip(|n| n, spoilt, INT);
        assert_eq!(played.judgement().verdict(), Some(Verdict::Ac));
        assert!(matches!(played.judgement().warnings[..], [Warning::ReferenceOverflows { .. }]));
    }
    // It slips where it is right too; and where it is the solution's number that has wrapped.
    for (solution, slips_from) in [(capped as fn(i64) -> i64, 50_000), (wrapped, INT)] {
        let played = with_a_slip(solution, |n| n, slips_from);
        assert!(matches!(played.reason(), Reason::Disputed { dispute: Dispute::ReferenceSlips { .. }, .. }));
    }
    assert_eq!(with_a_slip(|n| n.min(999), |n| n, 50_000).failing_input(), "1000");
}

#[test]
fn a_true_failure_that_shrinks_into_an_overflow_is_kept() {
    let played = scenario("n: 1000..1e6", 300).play(|call| match (&*call.program, call.numbers[0]) {
        ("sol.c", n @ 500_000..) => prints(n + 1),
        ("ref.c", 1001..500_000) => prints(0),
        ("ref.c+checks", 1001..500_000) => crashes(SUM),
        _ => echo(call),
    });
    assert_eq!(played.failing_input(), "500000");
}
