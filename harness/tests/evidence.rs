//! A pass has checked something and says what, and a failure is the solution's.

use crate::common::{Sandbox, has};

const CAT: &str = "#!/bin/sh\nexec cat";
const ARRAY: &str = "--input 'n: 1..2e5; a[n]: 1..9' --seed 1";

/// Reads the array into `a`, which has `room`, and prints `sum` after `body`.
fn c(room: u32, body: &str) -> String {
    format!(
        "#include <stdio.h>\nint a[{room}], n, sum;\nint main(void) {{ scanf(\"%d\", &n); \
         for (int i = 0; i < n; i++) scanf(\"%d\", a + i); {body} printf(\"%d\\n\", sum); }}"
    )
}

const ADD: &str = "for (int i = 0; i < n; i++) sum += a[i];";
const BEST_SUBSET: &str = "for (int mask = 0; mask < 1 << n; mask++) { int own = 0; \
    for (int i = 0; i < n; i++) own += (mask >> i & 1) * a[i]; if (own > sum) sum = own; }";

fn with_reference(name: &str, source: &str) -> Sandbox {
    Sandbox::new(&[("sum.c", &*c(200_000, ADD)), (name, source)])
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_mask_that_overflows_is_beyond_the_reference_in_every_command() {
    // In C++ no check sees `1 << 31`.
    let sandbox = with_reference("masks.cpp", &c(200_000, BEST_SUBSET));
    let flags = "sum.c --reference masks.cpp --input 'n: 1..40; a[n]: 1..9' --seed 1";
    sandbox.judge(&format!("stress {flags} --cases 400")).exits(0);
    sandbox
        .judge(&format!("stress {flags} --size max --time 1"))
        .exits(2)
        .says("nothing was checked")
        .says("overflows");
    for n in [31, 33] {
        sandbox.write("big.in", format!("{n}\n{}\n", "1 ".repeat(n)));
        sandbox.judge(&format!("shrink sum.c big.in{}", &flags[5..])).exits(2).says("overflows on it");
        sandbox.judge(&format!("test {flags} --tests big.in")).exits(2).says("no reference can do it");
    }
    sandbox.judge(&format!("gen {flags} --size max --count 2 --out made")).exits(0).says("0 answers");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn running_off_an_array_is_beyond_the_reference() {
    let sandbox = with_reference(
        "small.c",
        &c(
            200_000,
            &format!(
                "static struct {{ int b[50], spoilt[200000]; }} own; for (int i = 0; i < n; i++) ((volatile int *)own.b)[0] = own.b[i] = 1; sum = ((volatile int *)own.spoilt)[0]; {ADD}"
            ),
        ),
    );
    let report = sandbox.report(&format!("stress sum.c --reference small.c {ARRAY} --cases 600"));
    assert!(report["ok"] == true && report["warnings"].to_string().contains("overflows"), "{report}");
}

#[test]
fn a_shift_in_the_references_text_hides_no_failure() {
    let sandbox = with_reference("ref.c", &c(200_000, &format!("if (n < 1 << 30) {ADD}")));
    sandbox.write("a.c", c(200_000, &format!("{ADD} sum += n >= 40;")));
    let report = sandbox.report(&format!("stress a.c --reference ref.c {ARRAY}"));
    assert!(sandbox.failing_input(&report).starts_with("40\n"));
    assert_eq!(report["failure"]["notes"], serde_json::json!([]));
}

#[test]
fn a_note_about_overflow_needs_evidence() {
    let sandbox = Sandbox::new(&[
        ("cat", CAT),
        ("narrow", "#!/bin/sh\nread n; echo $((n % 4294967296))"),
        ("wrong", "#!/bin/sh\nread n; echo $((n % 50))"),
    ]);
    let stress = |programs| sandbox.judge(&format!("stress {programs} --input 'n: 4294967290..4294967299'"));
    stress("cat --reference narrow").exits(1).says("narrow may itself have overflowed");
    stress("narrow --reference cat").exits(1).omits("overflowed");
    stress("wrong --reference cat").exits(1).omits("overflowed");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_reference_that_hangs_is_named_and_still_asked() {
    let quotient = |more: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ volatile int a, b, c = 0; scanf(\"%d %d\", (int *)&a, (int *)&b); {more} printf(\"%d\", c); }}"
        )
    };
    let sandbox = Sandbox::new(&[
        ("ref.c", quotient("while (b ? a >= b : a > 1) a -= b, c = (c + 1) % 1000;")),
        ("right.c", quotient("c = b ? a / b : 0;")),
        ("wrong.c", quotient("c = b ? a / b + (a == 7 * b) : 0;")),
    ]);
    let flags = "--reference ref.c --input 'a: 1..100, b: 0..100' --time-limit 200ms";
    sandbox.judge(&format!("test wrong.c {flags}")).exits(1).says("WA");
    sandbox.judge(&format!("test right.c {flags} --cases 60")).exits(2).says("ref.c hangs").says("is saved");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_helper_whose_thread_died_has_not_done_its_work() {
    if has("python3") {
        let threaded = |body| {
            format!("import threading\ndef main():\n    {body}\nthreading.Thread(target=main).start()")
        };
        let sandbox = Sandbox::new(&[
            ("cat", CAT.to_owned()),
            ("deep.py", threaded("go = lambda n: n and go(n - 1) + 1; print(go(int(input())))")),
            ("broken.py", threaded("1 // 0")),
        ]);
        let report = sandbox.report("stress cat --reference deep.py --input 'n: 1..5000' --cases 60");
        assert!(report["ok"] == true && report["skipped"] != 0, "{report}");
        for role in ["--reference ", "--checker testlib:"] {
            sandbox
                .judge(&format!("stress cat {role}broken.py --input 'n: 1..9'"))
                .exits(2)
                .says("threads died");
        }
    }
}

#[test]
fn a_pass_says_what_it_covered() {
    let sandbox = with_reference("ref.c", &c(200_000, ADD));
    sandbox.write(
        "problem.toml",
        "reference = [{ file = 'ref.c', set = { n = '1..5' } }, { file = 'ref.c', set = { n = '1..9' } }]",
    );
    for references in ["--reference ref.c", ""] {
        let report = sandbox.report(&format!("stress sum.c {references} {ARRAY} --cases 30"));
        assert!(report["full_size"].as_u64().unwrap() > 0, "{report}");
        assert!(report["slowest"]["case"].is_u64() && report["slowest"]["cpu_ms"].is_u64());
    }
    let ran = sandbox.judge(&format!("stress sum.c --reference ref.c {ARRAY} --cases 30 -v"));
    ran.says("inputs of up to 200,001 values").says("full-size case").says("the slowest was case");
}

#[test]
fn only_the_generators_own_input_is_saved() {
    let sandbox = Sandbox::new(&[
        ("cat", CAT),
        ("zero", "#!/bin/sh\necho 0"),
        ("gen", "#!/bin/sh\necho 8"),
        ("yes", "#!/bin/sh\n"),
    ]);
    let flags = "zero --reference cat --generator gen --input 'n: 1..9'";
    let report = sandbox.report(&format!("stress {flags} --save"));
    assert_eq!((&*sandbox.failing_input(&report), &*sandbox.read("tests/found-1.ans")), ("1\n", "8\n"));
    assert_eq!(sandbox.read(report["failure"]["original"].as_str().unwrap()), "8\n");
    std::fs::remove_dir_all(sandbox.path("tests")).unwrap();
    sandbox.judge(&format!("stress {flags}")).says("cannot vouch");
    sandbox.judge(&format!("stress {flags} --validator testlib:yes")).exits(1).omits("cannot vouch");
}

#[test]
fn a_wrong_reply_and_then_a_crash_is_always_wa() {
    let sandbox = Sandbox::new(&[
        (
            "talk.c",
            "#include <stdio.h>\nint main(void) { int x = 0; puts(\"7\"); fflush(stdout); scanf(\"%d\", &x); return 43; }",
        ),
        ("ponder", "#!/bin/sh\nread x; sleep 0.1; exit 43"),
        ("a.c", "#include <stdio.h>\nint main(void) { puts(\"0\"); return 3; }"),
        (
            "mute.c",
            "#include <unistd.h>\nint main(void) { close(1); for (volatile int i = 0; i < 3e7; i++); return 3; }",
        ),
    ]);
    (0..40).for_each(|number| sandbox.write(&format!("tests/{number}.in"), ""));
    for (solution, interactor, verdict) in
        [("a.c", "talk.c", "WA"), ("a.c", "ponder", "WA"), ("mute.c", "talk.c", "RE")]
    {
        let report = sandbox.report(&format!("test {solution} --interactor kattis:{interactor} -j 16"));
        assert!(
            report["tests"].as_array().unwrap().iter().all(|test| test["verdict"] == verdict),
            "{report}"
        );
    }
}

#[test]
fn a_capped_stack_is_named() {
    let deep = "int go(int n) { volatile char pad[64] = {1}; return n ? go(n - 1) + pad[0] : 0; }\nint main(void) { return !go(1e6); }";
    let sandbox = Sandbox::new(&[("a.c", deep), ("tests/1.in", ""), ("tests/1.ans", "")]);
    sandbox.shell("ulimit -s 32000; judge test a.c").exits(1).says("ulimit -Hs");
}

#[test]
fn a_blank_cph_test_hides_no_other() {
    let prob = format!(".cph/.cat_{}.prob", "0".repeat(32));
    let files = [
        ("cat", CAT),
        (&*prob, r#"{"tests": [{"input": "", "output": ""}]}"#),
        ("tests/1.in", "1"),
        ("tests/1.ans", "2"),
    ];
    Sandbox::new(&files).judge("test cat").exits(1);
}
