//! `judge worst`, through the command line.

use crate::common::Sandbox;

const ARRAY: &str = "--input 'n: 1..2e5; a[n]: 1..1e9' --seed 1";

/// Runs `body` with `falls`, the number of steps down in the array.
fn sandbox(body: &str) -> Sandbox {
    let source = format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n\
         int main(void) {{ long long n, x, last = 0, falls = 0; scanf(\"%lld\", &n);\n\
         for (int i = 0; i < n; i++) scanf(\"%lld\", &x), falls += x == last - 1, last = x;\n{body} }}"
    );
    Sandbox::new(&[("a.c", source)])
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_slow_input_fails_at_full_size_with_its_shape_and_growth() {
    // By the clock, so that it is as slow on any processor: 50,000 falls take 1.25 s.
    let sandbox = sandbox("while (clock() < falls * falls / 2000);");
    let worst = format!("worst a.c {ARRAY} --time-limit 200ms");
    let report = sandbox.report(&worst);
    assert_eq!(
        (&report["verdict"], &report["slowest"]["input"]),
        (&"TLE".into(), &report["failure"]["input"])
    );
    assert!(sandbox.failing_input(&report).split_whitespace().count() > 50_000);
    assert!(report["slowest"]["shape"][0].as_str().unwrap().starts_with("n: "));
    sandbox.judge(&worst).exits(1).says(" ms on ").says("shape").says("growth").says("over 600 ms");
}

#[test]
fn a_pass_keeps_a_valid_slowest_input() {
    let sandbox = sandbox("");
    let report = sandbox.report(&format!("worst a.c {ARRAY} --cases 40"));
    assert_eq!((&report["verdict"], &report["cases"]), (&"AC".into(), &0.into()));
    let file = report["slowest"]["input"].as_str().unwrap();
    sandbox.judge(&format!("validate --strict --tests {file} --input 'n: 1..2e5; a[n]: 1..1e9'")).exits(0);
}

#[test]
fn a_crash_ends_the_search_and_is_shrunk() {
    let sandbox = sandbox("if (falls > 2) abort();");
    let report = sandbox.report(&format!("worst a.c {ARRAY}"));
    assert_eq!((&report["verdict"], &*sandbox.failing_input(&report)), (&"RE".into(), "4\n4 3 2 1\n"));
}

#[test]
fn it_keeps_to_a_validator_and_to_a_generator() {
    let sandbox = sandbox("if (falls) abort();");
    sandbox.write("v.c", sandbox.read("a.c").replace("if (falls) abort();", "return falls > 0;"));
    let report =
        sandbox.report("worst a.c --input 'n: 1..99; a[n]: 1..99' --validator testlib:v.c --cases 200");
    assert!(report["verdict"] == "AC" && report["dropped"].as_u64().unwrap() > 0, "{report}");
    sandbox.write("gen", "#!/bin/sh\necho 2; echo 1 $(($1 % 90 + 1))");
    let report = sandbox.report("worst a.c --input 'n: 1..99; a[n]: 1..99' --generator gen --cases 20");
    assert!(report["verdict"] == "AC" && report["slowest"]["case"].is_u64(), "{report}");
    sandbox.judge("worst a.c").exits(2).says("no way to make inputs");
}
