//! Traced builds guide a stress test, and say which lines it missed.

use serde_json::json;

use crate::common::{Sandbox, has, sampled};

/// Each prints 0, except for one number that no literal gives away. Lines 4 and 5 need a negative one.
const SECRETIVE: [(&str, &str, &str); 4] = [
    (
        "a.c",
        "gcc",
        "#include <stdio.h>\nint main(void) { long long x, key = 1; scanf(\"%lld\", &x);\n if (x < 0) {\n  puts(\"no\");\n  \
         return 1;\n }\n for (int i = 0; i < 9; i++) key = key * 17 + i;\n printf(\"%d\\n\", x == key);\n}",
    ),
    (
        "a.cpp",
        "g++",
        "#include <iostream>\nint main() { long long x, key = 1; std::cin >> x;\n if (x < 0) {\n  std::cout << \"no\";\n  \
         return 1;\n }\n for (int i = 0; i < 9; i++) key = key * 17 + i;\n std::cout << (x == key) << std::endl;\n}",
    ),
    (
        "a.rs",
        "rustc",
        "fn main() {\n let x: i64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\n if x < 0 {\n  \
         println!(\"no\");\n  std::process::exit(1);\n }\n let key = (0..9).fold(1, |key, i| key * 17 + i);\n \
         println!(\"{}\", u8::from(x == key));\n}",
    ),
    (
        "a.py",
        "python3",
        "from __future__ import annotations\nx, key, abs = int(input()), 1, None\nif x < 0:\n  print('no')\n  exit(1)\n\
         for i in range(9): key = key * 17 + i\nprint(int(x == key))",
    ),
];
const KEY: &str = "119051110389\n";
const ZERO: &str = "#include <stdio.h>\nint main(void) { puts(\"0\"); }";

fn each_language(test: impl Fn(&Sandbox, &str)) {
    for (name, _, source) in sampled(SECRETIVE).into_iter().filter(|(_, tool, _)| has(tool)) {
        test(
            &Sandbox::new(&[(name, source), ("zero.c", ZERO)]),
            &format!("stress {name} --reference zero.c --seed 1"),
        );
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn an_operand_leads_to_a_failure_that_has_no_number_and_replays() {
    each_language(|sandbox, stress| {
        let stress = format!("{stress} --input 'x: 1..1e12' --cases 3000");
        let report = sandbox.report(&stress);
        assert_eq!((&*sandbox.failing_input(&report), &report["failure"]["case"]), (KEY, &json!(null)));
        sandbox.shell(report["failure"]["replay"].as_str().unwrap()).exits(1).says("WA");
        let blind = sandbox.report(&format!("{stress} --no-feedback"));
        assert_eq!(
            [&blind["verdict"], &blind["guided"], &blind["unreached"]],
            [&json!("AC"), &json!(0), &json!(null)]
        );
    });
}

#[test]
fn a_pass_names_the_lines_that_no_case_reached() {
    each_language(|sandbox, stress| {
        let stress = format!("{stress} --input 'x: 1..1e6' --cases 50");
        assert_eq!(sandbox.report(&stress)["unreached"], json!([4, 5]), "{stress}");
        sandbox.judge(&format!("{stress} -v")).says("no traced case reached lines 4-5");
    });
}

#[test]
fn a_line_that_only_a_large_case_reaches_counts_as_reached() {
    let source = "#include <stdio.h>\nint main(void) {\n int n; scanf(\"%d\", &n);\n if (n == 100000)\n  return puts(\"0\") < 0;\n puts(\"0\");\n}";
    let sandbox = Sandbox::new(&[("a.c", source), ("zero.c", ZERO)]);
    let report =
        sandbox.report("stress a.c --reference zero.c --input 'n: 1..1e5; a[n]: 1..9' --cases 40 --seed 1");
    assert_eq!(report["unreached"], json!([]));
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_traced_run_is_the_same_at_any_number_of_workers() {
    let sandbox = Sandbox::new(&[("a.c", SECRETIVE[0].2), ("zero.c", ZERO)]);
    let summaries = ["-j1", "-j2", "-j7"].map(|workers| {
        let input = "x: 1..1e6, n: 1..9; a[n]: 1..1e9";
        sandbox.write("sum.c", "#include <stdio.h>\nint main(void) { long long x, s = 0; while (scanf(\"%lld\", &x) > 0) if (x % 7 < 3) s += x; printf(\"%lld\\n\", s % 5); }");
        let ran = sandbox.judge(&format!("stress sum.c --reference sum.c --input '{input}' --cases 4000 --seed 3 {workers} -v"));
        ran.exits(0).stdout.lines().find(|line| line.contains("answers:")).unwrap().to_owned()
    });
    assert!(summaries.iter().all(|summary| *summary == summaries[0]), "{summaries:?}");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn only_the_plain_build_gives_a_verdict() {
    let unoptimised_is_wrong = "#include <stdio.h>\nint main(void) {\n#ifndef __OPTIMIZE__\n__builtin_trap();\n#endif\nputs(\"0\"); }";
    let sandbox = Sandbox::new(&[("a.c", unoptimised_is_wrong), ("zero.c", ZERO)]);
    let report = sandbox.report("stress a.c --reference zero.c --input 'x: 1..1e6' --cases 1500");
    assert_eq!((&report["verdict"], &report["unreached"]), (&json!("AC"), &json!(null)));
}

#[test]
fn a_failure_does_not_wait_for_a_traced_build() {
    let stuck = "#!/bin/sh\ncase \"$*\" in *sanitize-coverage*) sleep 100; touch \"$(dirname \"$0\")/waited\";; esac\nexec gcc \"$@\"";
    let sandbox = Sandbox::new(&[("a.c", SECRETIVE[0].2), ("zero.c", ZERO), ("cc", stuck)]);
    sandbox.write("judge.toml", format!("[language.c]\ncommand = [{:?}]", sandbox.path("cc")));
    sandbox.shell("chmod +x cc").exits(0);
    assert_eq!(sandbox.report("stress a.c --reference zero.c --input 'x: -9..9'")["verdict"], "RE");
    assert!(!sandbox.path("waited").exists());
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn stored_tests_are_mutated_and_a_generator_with_no_validator_is_not_second_guessed() {
    let near_the_sample = "#include <stdio.h>\nint main(void) { char s[99]; int same = 0; scanf(\"%s\", s);\n\
                           for (int i = 0; s[i] && i < 12; i++) same += s[i] == \"unguessables\"[i];\nprintf(\"%d\\n\", same == 11); }";
    let sandbox = Sandbox::new(&[
        ("a.c", near_the_sample),
        ("zero.c", ZERO),
        ("t/1.in", "unguessables\r\n"),
        ("t/1.ans", "0"),
        ("gen", "#!/bin/sh\necho abc"),
    ]);
    let stress = "stress a.c --reference zero.c --input 's: [a-z]{1..20}' --cases 900 --seed 1";
    assert_eq!(sandbox.report(stress)["verdict"], "AC");
    assert_eq!(sandbox.report(&format!("{stress} --tests t"))["verdict"], "WA");
    assert_eq!(sandbox.report(&format!("{stress} --tests t --generator gen"))["guided"], 0);
}
