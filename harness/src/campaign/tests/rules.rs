//! The rules of `docs/verdicts.md` that are a matter of policy. Real programs meet them in `harness/tests/rules.rs`.

use std::collections::HashSet;

use super::scripted::{Act, Call, FOR_EVER, MS, Played, Scenario, counted, crashes, echo, prints};
use crate::campaign::{Dispute, Note, Origin, Reason, Shortage};
use crate::problem::Verdict;

fn verdict(played: &Played) -> Option<Verdict> {
    played.judgement().verdict()
}

/// The reference does `mishap` where that gives one.
fn with_reference(
    scenario: Scenario,
    mishap: impl Fn(&Call) -> Option<Act> + Send + Sync + 'static,
) -> Played {
    scenario.play(move |call| mishap(call).filter(|_| call.program != "sol.c").unwrap_or(echo(call)))
}

#[test]
fn stored_tests_come_first_for_the_solution_and_the_reference() {
    let play = |wrong: &'static [&'static str]| {
        let scenario =
            Scenario::new("n: 1..99").cases(50).with(|scenario| scenario.stored = vec![("0", "0")]);
        scenario.play(move |call| {
            if call.numbers == [0] && wrong.contains(&&*call.program) { prints(1) } else { echo(call) }
        })
    };
    let played = play(&["sol.c"]);
    assert!(matches!(played.judgement().failure().unwrap().origin, Origin::Stored(_)));
    assert!(played.calls.iter().all(|call| call.numbers == [0]));
    assert!(
        play(&["ref.c"]).judgements[0]
            .as_ref()
            .is_err_and(|error| error.to_string().contains("ref.c is wrong"))
    );
    let played = play(&["sol.c", "ref.c"]);
    assert!(matches!(played.judgement().failure().unwrap().notes[..], [Note::ReferenceWrongToo { .. }]));
}

#[test]
fn a_failure_that_was_seen_once_is_flaky() {
    for wrong_at in [1, 2] {
        let played = Scenario::new("n: 1..9").exhaustive().play(move |call| match &*call.program {
            "sol.c" if call.numbers[0] == wrong_at && call.repeats == 0 => prints(0),
            _ => echo(call),
        });
        assert!(played.judgement().failure().unwrap().is_flaky);
        assert_eq!(played.failing_input(), wrong_at.to_string());
    }
}

#[test]
fn a_reference_that_varies_leaves_the_run_inconclusive_unless_forks_are_the_cause() {
    let scenario = || Scenario::new("n: 1..9").exhaustive();
    let played =
        with_reference(scenario(), |call| (call.numbers == [5] && call.repeats == 0).then(|| prints(0)));
    assert!(matches!(played.reason(), Reason::Disputed { dispute: Dispute::ReferenceVaries, .. }));
    let played =
        with_reference(scenario(), |call| (call.numbers == [5] && call.is_forked).then(|| prints(0)));
    assert_eq!((verdict(&played), counted(&played)), (Some(Verdict::Ac), (9, 0)));
}

#[test]
fn size_excuses_only_size() {
    const INDEX: &str = "IndexError: list index out of range";
    const DEPTH: &str = "RecursionError: maximum recursion depth exceeded";
    type Mishap = fn(i64) -> Option<Act>;
    let rows: [(Mishap, bool); 8] = [
        (|n| (n > 500).then(|| crashes(INDEX)), true),
        (|n| (n > 500 && n % 2 == 0).then(|| crashes(DEPTH)), true),
        (|n| (n > 500).then(|| prints(n).after(FOR_EVER)), true),
        // Slow by degrees, though only for some numbers.
        (|n| (n % 7 == 0).then(|| prints(n).after(MS * (n * n / 1000) as u32)), true),
        (|n| (n % 7 == 0).then(|| crashes(INDEX)), false),
        (|n| (n % 7 == 0).then(|| crashes(DEPTH)), false),
        (|n| (n % 7 == 0).then(|| prints(n).after(FOR_EVER)), false),
        (|n| (n > 500).then(|| crashes("AssertionError")), false),
    ];
    for (row, (mishap, is_excused)) in rows.into_iter().enumerate() {
        let played =
            with_reference(Scenario::new("n: 20..1000").cases(400), move |call| mishap(call.numbers[0]));
        assert_eq!(counted(&played).0, 400, "row {row}");
        let is_blamed = matches!(played.judgement().reason(), Some(Reason::ReferenceFails(_)));
        assert_eq!(
            (verdict(&played), is_blamed),
            (is_excused.then_some(Verdict::Ac), !is_excused),
            "row {row}"
        );
    }
}

#[test]
fn a_reference_that_only_crashes_ends_the_hunt_early() {
    let played = with_reference(Scenario::new("n: 1..1e9").seconds(100), |_| Some(crashes("")));
    assert!(matches!(played.reason(), Reason::ReferenceFails(_)) && played.calls.len() < 200);
}

#[test]
fn too_few_different_inputs_are_no_pass() {
    let slowly = |call: &Call| echo(call).after(MS * 100);
    let played = Scenario::new("n: 1..1e9").seconds(2).play(slowly);
    assert!(matches!(played.reason(), Reason::TooFewInputs { checked: 10, shortage: Shortage::Time }));
    assert!(Scenario::new("n: 1..1e9").cases(20).seconds(2).play(slowly).judgement().reason().is_some());

    let played = with_reference(Scenario::new("n: 1..1e9").cases(300), |call| {
        (call.numbers[0] > 9).then(|| prints(0).after(FOR_EVER))
    });
    assert!(matches!(played.reason(), Reason::TooFewInputs { checked: 9, .. }));
}

#[test]
fn few_inputs_are_enough_if_so_few_were_asked_for_or_there_are_no_more() {
    for (input, cases) in
        [("n: 1..1e9", 3), ("n: 1..9", 200), ("a b: 1..5", 30), ("n: 1..100", 30), ("a b: 1..9", 30)]
    {
        for seed in 1..=5 {
            let played =
                Scenario::new(input).cases(cases).with(|scenario| scenario.options.seed = seed).play(echo);
            assert_eq!(verdict(&played), Some(Verdict::Ac), "{input}, seed {seed}");
        }
    }
    let only_even = |call: &Call| (call.numbers[0] % 2 == 1).then(|| Act { code: 77, ..prints("") });
    assert_eq!(verdict(&with_reference(Scenario::new("n: 1..40").cases(100), only_even)), Some(Verdict::Ac));
}

#[test]
fn two_empty_outputs_compare_nothing() {
    let played = Scenario::new("n: 1..1e9").cases(100).play(|_| prints("\n"));
    assert!(matches!(played.reason(), Reason::OnlyEmptyOutputs));
}

#[test]
fn a_slow_solution_still_gets_hundreds_of_small_inputs_and_a_full_size_one() {
    // The reference is spared the first full-size input, and gets it later.
    for seconds_at_full_size in [1, 4, 9, 30] {
        let scenario = Scenario::new("n: 1..2e4; a[n]: 1..9").seconds(10);
        let played = scenario.with(|scenario| scenario.problem += "time_limit = 60").play(move |call| {
            match &*call.program {
                "sol.c" => echo(call).after(MS + MS * seconds_at_full_size * call.numbers[0] as u32 / 20),
                _ => echo(call),
            }
        });
        let small: HashSet<_> =
            played.calls_of("sol.c").map(|call| &call.numbers).filter(|numbers| numbers[0] < 20).collect();
        let mut full_size: Vec<_> =
            played.calls_of("sol.c").filter(|call| call.numbers[0] == 20_000).collect();
        full_size.retain(|call| call.repeats > 0 && seconds_at_full_size < 5);
        assert!(full_size.is_empty(), "a finished run was repeated");
        assert!(small.len() > 200, "{} at {seconds_at_full_size} s", small.len());
        assert!(played.judgement().evidence.counts.as_ref().unwrap().full_size > 0);
    }
}

#[test]
fn a_share_of_the_cases_gets_a_new_process() {
    let new_processes = |scenario: Scenario| {
        let played = scenario.play(|call| echo(call).after(if call.is_forked { MS } else { MS * 50 }));
        played.calls_of("sol.c").filter(|call| !call.is_forked).count()
    };
    // A twentieth of the time, up to the cap; or the last third of the cases.
    assert!((9..=11).contains(&new_processes(Scenario::new("n: 1..1e9").seconds(10))));
    assert!((100..=125).contains(&new_processes(Scenario::new("n: 1..1e9").cases(300))));
}
