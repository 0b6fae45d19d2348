//! From a wrong answer to the smallest failing input, through the command line.

use crate::common::{Sandbox, has, sampled};

const ARRAY: &str = "--input 'n: 1..2e5; a[n]: 1..1e9'";

/// Reads the array into `a`, and then runs `body`.
fn c(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nlong long a[200000], sum; int n;\n\
         int main(void) {{ scanf(\"%d\", &n); for (int i = 0; i < n; i++) scanf(\"%lld\", a + i), sum += a[i]; {body} }}"
    )
}

const PRINT_SUM: &str = r#"printf("%lld\n", sum);"#;

fn sandbox(wrong: &str) -> Sandbox {
    Sandbox::new(&[("a.c", c(wrong)), ("sum.c", c(PRINT_SUM))])
}

fn overflowing() -> Sandbox {
    sandbox(r#"printf("%u\n", (unsigned)sum);"#)
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn one_seed_gives_one_failure_however_it_is_run() {
    let sandbox = overflowing();
    let failures = ["-j1", "-j2", "-j7", "--fresh-process"].map(|way| {
        let report = sandbox.report(&format!("stress a.c --reference sum.c {ARRAY} --seed 5 {way}"));
        (report["failure"]["case"].clone(), sandbox.failing_input(&report))
    });
    assert!(failures.iter().all(|failure| *failure == failures[0]), "{failures:?}");
    assert!(failures[0].1.starts_with("5\n"), "{failures:?}");
}

#[test]
fn one_seed_gives_the_inputs_that_gen_writes() {
    let sandbox = Sandbox::empty();
    let logged = ["-j1", "-j2", "-j7"].map(|way| {
        sandbox.write("log", "");
        sandbox.write("a", format!("#!/bin/sh\necho $(cat) >> \"{}\"", sandbox.path("log").display()));
        sandbox.judge(&format!("stress a --input 'n: 1..9; a[n]: 1..99' --seed 4 --cases 30 {way}")).exits(0);
        sandbox.shell("sort log").stdout
    });
    sandbox.judge("gen --input 'n: 1..9; a[n]: 1..99' --seed 4 --count 30 --out made").exits(0);
    let made = sandbox.shell("for file in made/*.in; do echo $(cat $file); done | sort").stdout;
    assert_eq!(logged, [made.clone(), made.clone(), made]);
    assert_eq!(
        sandbox.judge("gen --input 'n: 1..9; a[n]: 1..99' --seed 4 --case 30").stdout,
        sandbox.read("made/30.in")
    );
}

#[test]
fn every_failing_verdict_is_shrunk_and_replays() {
    let misdeeds = [
        ("abort();", "RE"),
        ("for (;;);", "TLE"),
        ("for (;;) *(volatile char *)malloc(4096) = 1;", "MLE"),
        ("for (;;) puts(\"y\");", "OLE"),
    ];
    for (misdeed, verdict) in sampled(misdeeds) {
        let sandbox = sandbox(&format!("if (n >= 3 && a[2] >= 7) {{ {misdeed} }} {PRINT_SUM}"));
        for reference in ["--reference sum.c", ""] {
            let limits = "--time-limit 300ms --memory-limit 32 --output-limit 100KB";
            let report = sandbox.report(&format!("stress a.c {reference} {ARRAY} {limits} --seed 1"));
            assert_eq!(
                (&report["verdict"], &*sandbox.failing_input(&report)),
                (&verdict.into(), "3\n1 1 7\n")
            );
            assert_eq!(report["failure"]["expected"].is_null(), reference.is_empty());
            sandbox.shell(report["failure"]["replay"].as_str().unwrap()).exits(1).says(verdict);
        }
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_slow_reference_is_kept_to_its_sizes_and_the_solution_is_not() {
    let exponential =
        c(&format!("for (volatile long long step = 0; n > 60 || step < 1LL << n; step++); {PRINT_SUM}"));
    let sandbox = sandbox(&format!("if (n == 200000) abort(); {PRINT_SUM}"));
    sandbox.write("brute.c", exponential);
    let report = sandbox.report(&format!("stress sum.c --reference brute.c {ARRAY} --cases 1000 --seed 1"));
    assert_eq!((&report["verdict"], &report["cases"]), (&"AC".into(), &1000.into()));
    assert!(report["skipped"].as_u64().unwrap() > 0);
    sandbox
        .judge(&format!("stress a.c --reference brute.c {ARRAY} --cases 1000 --seed 1"))
        .exits(1)
        .says("RE");
    sandbox
        .judge(&format!("stress sum.c --reference brute.c {ARRAY} --size max --time 100ms"))
        .exits(2)
        .says("nothing was checked");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_reference_that_recurses_too_deep_is_only_too_slow() {
    if has("python3") {
        let sandbox = overflowing();
        sandbox.write(
            "deep.py",
            "input()\ntotal = lambda a: int(a.pop()) + total(a) if a else 0\nprint(total(input().split()))",
        );
        assert!(sandbox.report(&format!("stress sum.c --reference deep.py {ARRAY} --cases 600 --seed 1"))["skipped"].as_u64().unwrap() > 0);
    }
}

#[test]
fn each_reference_gets_only_its_own_sizes() {
    let sandbox = sandbox(&format!("if (n > 3 || a[0] > 5) abort(); {PRINT_SUM}"));
    let problem = "solution = 'sum.c'\ninput = 'n: 1..99; a[n]: 1..99'\n[[reference]]\nfile = 'a.c'\nset = { n = '1..3', a = '1..5' }\n";
    sandbox.write("problem.toml", problem);
    assert!(sandbox.report("test --cases 200")["skipped"].as_u64().unwrap() > 0);
    sandbox.write("problem.toml", format!("{problem}[[reference]]\nfile = 'sum.c'"));
    assert_eq!(sandbox.report("test --cases 200")["skipped"], 0);
}

#[test]
fn stray_files_stop_a_test_but_not_a_hunt() {
    let sandbox = overflowing();
    ["1.in", "1.out", "1.ans"].iter().for_each(|name| sandbox.write(name, "1"));
    sandbox.judge("test a.c").exits(2).says("1.out");
    sandbox.judge(&format!("stress a.c --reference sum.c {ARRAY}")).exits(1).says("no stored test was run");
}

#[test]
fn with_no_reference_it_says_so() {
    overflowing()
        .judge(&format!("stress a.c {ARRAY} --cases 50"))
        .exits(0)
        .says("answers not checked: a.c had no crash in 50 cases")
        .omits("AC")
        .omits("passed");
}

#[test]
fn packed_cases_are_named_and_a_bug_that_needs_two_keeps_both() {
    let program = |each: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int t, x, last = 0; scanf(\"%d\", &t); while (t--) {{ scanf(\"%d\", &x); printf(\"%d\\n\", {each}); last = x; }} }}"
        )
    };
    let sandbox = Sandbox::new(&[
        ("ref.c", program("x")),
        ("one.c", program("x == 77 ? 0 : x")),
        ("two.c", program("x + (last == 3 && x == 2)")),
    ]);
    let input = "--reference ref.c --input 't: 1..1e4; cases t { x: 1..100 }' --seed 1";
    sandbox.write("given.in", "4\n1\n2\n77\n4\n");
    assert_eq!(sandbox.failing_input(&sandbox.report(&format!("shrink one.c given.in {input}"))), "1\n77\n");
    sandbox.judge(&format!("stress one.c {input}")).exits(1).says("(subcase ");
    assert_eq!(sandbox.failing_input(&sandbox.report(&format!("stress two.c {input}"))), "2\n3\n2\n");
    assert!(
        sandbox.report(&format!("stress ref.c {input} --cases 300"))["subcases"].as_u64().unwrap() > 10_000
    );
}

#[test]
fn shards_of_an_exhaustive_run_cover_every_input_once() {
    let sandbox = Sandbox::new(&[("zero", "#!/bin/sh\necho 0")]);
    sandbox.write("a", format!("#!/bin/sh\necho $(cat) >> \"{}\"; echo 0", sandbox.path("log").display()));
    for shard in 1..=3 {
        let report = sandbox.report(&format!(
            "stress a --reference zero --input 'n: 1..3; a[n]: 1..3' --exhaustive --shard {shard}/3"
        ));
        assert_eq!((&report["cases"], &report["exhausted"]), (&13.into(), &true.into()));
    }
    assert_eq!(
        sandbox.shell("wc -l < log; sort -u log | wc -l").stdout.split_whitespace().collect::<Vec<_>>(),
        ["39", "39"]
    );
    assert_eq!(
        sandbox.report("stress a --reference zero --input 'n: 1..9' --exhaustive --cases 8")["exhausted"],
        false
    );
}

#[test]
fn shards_divide_stored_tests_and_random_cases() {
    let sandbox = overflowing();
    sandbox.judge(&format!("gen sum.c --reference sum.c {ARRAY} --count 5 --size small --out t")).exits(0);
    let shares = [1, 2].map(|shard| {
        sandbox.report(&format!("test sum.c --reference sum.c {ARRAY} --tests t --cases 9 --shard {shard}/2"))
    });
    let names = |share: &serde_json::Value| {
        share["tests"]
            .as_array()
            .unwrap()
            .iter()
            .map(|test| test["name"].as_str().unwrap())
            .collect::<String>()
    };
    assert_eq!(
        shares.map(|share| (names(&share), share["cases"].clone())),
        [("135".into(), 5.into()), ("24".into(), 4.into())]
    );
}

#[test]
fn saving_adds_a_test_and_replaces_none() {
    let sandbox = overflowing();
    sandbox.write("tests/FOUND-1.in", "1\n1\n");
    sandbox.write("tests/found-1.out", "1\n");
    sandbox.judge(&format!("stress a.c --reference sum.c {ARRAY} --save")).exits(1).says("tests/found-2.in");
    sandbox.judge("test a.c").exits(1).says("using ").says("test found-2");
    sandbox.judge("test sum.c").exits(0);
    sandbox.judge("stress bzoj1874 --save").exits(2).says("built in");
}

#[test]
fn shrink_needs_a_valid_input_that_fails() {
    let sandbox = overflowing();
    sandbox.write("fine", "1\n1\n");
    sandbox.write("invalid", "2\n1 0\n");
    sandbox.judge(&format!("shrink a.c fine --reference sum.c {ARRAY}")).exits(0);
    sandbox.judge(&format!("shrink a.c fine {ARRAY}")).exits(2).says("no --reference");
    sandbox.judge(&format!("shrink a.c invalid --reference sum.c {ARRAY}")).exits(2).says("invalid:2:");
}

#[test]
fn answers_are_counted_and_sameness_is_a_warning() {
    let sandbox = Sandbox::new(&[("odd", "#!/bin/sh\nread n; echo $((n % 2))")]);
    sandbox
        .judge("stress odd --reference odd --input 'n: 1..20' --exhaustive -v")
        .says("`0` 50%, `1` 50%")
        .omits("warning");
    sandbox
        .judge("stress odd --reference odd --input 'n: 1..40 step 2' --exhaustive")
        .exits(0)
        .says("every answer was the same");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_reference_that_exits_with_77_rules_an_input_out_everywhere() {
    // Only an even sum is valid, and only one above 9 goes wrong.
    let sandbox = sandbox(r#"printf("%lld\n", sum % 2 || sum > 9 ? -1 : sum);"#);
    sandbox.write("even.c", c(&format!("if (sum % 2) return 77; {PRINT_SUM}")));
    sandbox.write("crash.c", c(&format!("if (sum % 2 || sum > 8) abort(); {PRINT_SUM}")));
    sandbox.write("odd.c", c(&format!("if (sum % 2) abort(); {PRINT_SUM}")));
    let flags = "--reference even.c --input 'n: 1..9; a[n]: 1..99' --seed 1";
    for (solution, verdict) in [("a.c", "WA"), ("crash.c", "RE")] {
        let report = sandbox.report(&format!("stress {solution} {flags}"));
        assert_eq!((&report["verdict"], &*sandbox.failing_input(&report)), (&verdict.into(), "1\n10\n"));
    }
    for command in ["test", "stress", "worst"] {
        let report = sandbox.report(&format!("{command} odd.c {flags} --cases 100"));
        assert!(report["verdict"] == "AC" && report["dropped"].as_u64().unwrap() > 9, "{report}");
    }
    sandbox.judge(&format!("gen sum.c {flags} --count 20 --out t")).exits(0).says("20 inputs and 20 answers");
    sandbox.judge("test odd.c --tests t").exits(0);
    sandbox.write("three", "1\n3\n");
    sandbox.judge(&format!("shrink a.c three {flags}")).exits(2).says("exits with 77");
    sandbox
        .judge("stress a.c --reference even.c --input 'n: 1; a: 3' --cases 5")
        .exits(2)
        .says("rejected as invalid");
}

#[test]
fn a_description_that_may_be_misread_draws_a_warning() {
    let sandbox = sandbox("puts(\"0\");");
    sandbox.judge("gen --input 'n: [1-100]'").exits(0).says("write `1..100`");
    let warnings = |solution, input| {
        sandbox.report(&format!("stress {solution} --reference sum.c --input '{input}' --cases 60"))["warnings"].to_string()
    };
    assert!(warnings("sum.c", "n: 1..5; a[n]: 1-100").contains("`1..100`"));
    assert!(
        warnings("sum.c", "n: 1..5; a[n]: 1..9; k: n..min(n, 9) where k == n, z: 0..k-n")
            .contains("`z` was always 0")
    );
    assert!(warnings("a.c", "n: 2; repeat 1 { a b: 1..9 distinct }").contains("alldistinct(a, b)"));
}
