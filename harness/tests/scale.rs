//! Large inputs, large outputs and many tests.

use crate::common::Sandbox;

const CAT: &str = "#!/bin/sh\nexec cat";

/// Reports the peak memory of the harness, which is the parent of the solution's parent.
const CAT_THEN_SPY: &str = r#"#!/bin/sh
cat
harness=$(awk '/^PPid/ { print $2 }' /proc/$PPID/status)
awk '/^VmHWM/ { print $2 }' /proc/$harness/status > "$REPORT"
"#;

#[test]
#[cfg(target_os = "linux")]
#[ignore = "takes seconds, and is left to CI"]
fn a_huge_test_needs_little_memory_and_one_screen() {
    for filler in ["1234567 ", "12345678"] {
        let input = filler.repeat((8 << 20) - 1);
        let files = [
            ("cat", CAT_THEN_SPY),
            ("t/1.in", &format!("{input}7")),
            ("t/1.ans", &format!("{input}8")),
            ("t/2.in", "1"),
            ("t/2.ans", "1"),
        ];
        let sandbox = Sandbox::new(&files);
        let mut command = sandbox.command("test cat --tests t -j1 --time-limit 20");
        let ran = crate::common::Ran::from(command.env("REPORT", sandbox.path("peak")).output().unwrap());
        ran.exits(1).says("^");
        assert!(ran.stdout.lines().count() < 24 && ran.stdout.len() < 2000, "{ran}");
        assert!(sandbox.read("peak").trim().parse::<u64>().unwrap() < 32 << 10);
    }
}

#[test]
fn a_small_solution_is_measured_small_after_a_large_test() {
    let sandbox = Sandbox::new(&[
        ("a.c", "int main(void) {}"),
        ("t/1.in", &"x".repeat(100 << 20)),
        ("t/1.ans", ""),
        ("t/2.in", ""),
        ("t/2.ans", ""),
    ]);
    let report = sandbox.report("test a.c --tests t -j1");
    assert!(report["tests"][1]["memory_kib"].as_u64().unwrap() < 3 << 10, "{report}");
}

#[test]
fn one_wrong_token_in_a_long_line_is_shown_with_its_neighbours() {
    let line = |odd: u32| {
        (1..=100_000).map(|n| format!("{} ", if n == 54_321 { odd } else { n })).collect::<String>()
    };
    let sandbox = Sandbox::new(&[("cat", CAT), ("t/1.in", &line(7)), ("t/1.ans", &line(54_321))]);
    let ran = sandbox.judge("test cat --tests t");
    ran.exits(1).says("token 54321").says("54320 7 54322").says("54320 54321 54322");
    assert!(ran.stdout.len() < 1000, "{ran}");
}

#[test]
fn many_tests_are_all_run_in_natural_order_and_summed_up() {
    let sandbox = Sandbox::new(&[("cat", CAT)]);
    for number in 1..=300 {
        sandbox.write(&format!("t/{number}.in"), "1");
        sandbox.write(&format!("t/{number}.out"), if number == 10 { "2" } else { "1" });
    }
    let report = sandbox.report("test cat --tests t");
    let names: Vec<u32> = report["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["name"].as_str().unwrap().parse().unwrap())
        .collect();
    assert_eq!(names, (1..=300).collect::<Vec<_>>());
    let ran = sandbox.judge("test cat --tests t -v");
    assert!(ran.exits(1).says("299 of 300").says("test 10").stdout.lines().count() < 24);
}
