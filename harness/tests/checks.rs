//! Bugs that are found with no brute force: by the checked build, and by running cases apart.

use serde_json::{Value, json};

use crate::common::{Sandbox, has};

const ARRAY: &str = "--input 'n: 1..99; a[n]: 1..1e9' --seed 1 --cases 60 --no-feedback";

/// Line 4 reads the array into `a`, which has `room`. Line 5 is `body`, and `sum` is printed after it.
fn c(room: u32, body: &str) -> String {
    format!(
        "#include <stdio.h>\nint a[{room}], n; long long sum;\nint main(void) {{ scanf(\"%d\", &n);\n\
         for (int i = 0, x; i < n; i++) scanf(\"%d\", &x), a[i] = x;\n{body}\nprintf(\"%lld\\n\", sum); }}"
    )
}

const ADD: &str = "for (int i = 0; i < n; i++) sum += a[i];";

fn sandbox(source: &str) -> Sandbox {
    Sandbox::new(&[("a.c", source), ("sum.c", &c(99, ADD))]).with_checks()
}

fn verdict_and_line(report: &Value) -> Value {
    json!([report["verdict"], report["failure"]["finding"]["line"]])
}

#[test]
fn an_array_that_is_one_too_short_is_found_shrunk_saved_and_replayed() {
    let sandbox = sandbox(&c(98, ""));
    let report = sandbox.report(&format!("stress a.c {ARRAY}"));
    assert_eq!(verdict_and_line(&report), json!(["UB", 4]), "{report}");
    assert_eq!(report["failure"]["message"], "a.c:4: index 98 of `a`, which has 98 elements");
    assert_eq!(sandbox.failing_input(&report), format!("99\n{}1\n", "1 ".repeat(98)));
    assert!(sandbox.read(report["failure"]["finding"]["text"].as_str().unwrap()).contains("out of bounds"));
    sandbox.shell(report["failure"]["replay"].as_str().unwrap()).exits(1).says("UB");
    sandbox.judge(&format!("stress a.c {ARRAY} --no-checks")).exits(0).says("no crash in 60 cases");

    sandbox.write(
        "problem.toml",
        "solution = 'sum.c'\ninput = 'n: 1..99; a[n]: 1..9'\nreference = 'sum.c'\n[wrong]\n'b.c' = 'UB'",
    );
    sandbox.write("b.c", c(99, &format!("{ADD} volatile int unused = a[n];")));
    sandbox.judge("test --cases 60 -v").exits(0).says("caught: UB");
}

#[test]
fn an_overflow_fails_unless_the_output_was_confirmed() {
    let sandbox = sandbox(&c(99, &format!("{ADD} volatile int hash = a[0] * 31;")));
    let report = sandbox.report(&format!("stress a.c {ARRAY}"));
    assert_eq!(verdict_and_line(&report), json!(["UB", 5]), "{report}");
    assert_eq!(sandbox.failing_input(&report), "1\n69273667\n");
    assert!(report["failure"]["finding"]["cure"].as_str().unwrap().contains("wider"));

    let report = sandbox
        .report("stress a.c --reference sum.c --input 'n: 1..99; a[n]: 1..1e9' --cases 200 --no-feedback");
    assert_eq!(
        (&report["verdict"], report["warnings"].as_array().unwrap().len()),
        (&json!("AC"), 1),
        "{report}"
    );
}

#[test]
fn a_wrong_answer_stays_one_and_is_explained() {
    let sandbox = sandbox(&c(99, "int total = 0; for (int i = 0; i < n; i++) total += a[i]; sum = total;"));
    let report = sandbox.report(&format!("stress a.c --reference sum.c {ARRAY}"));
    assert_eq!(verdict_and_line(&report), json!(["WA", 5]), "{report}");
}

#[test]
fn a_stored_test_is_checked_and_keeps_its_points() {
    let sandbox = sandbox(&c(2, &format!("{ADD} volatile int unused = a[n];")));
    for (name, text) in
        [("tests/1.in", "2\n1 2\n"), ("tests/1.ans", "3\n"), ("problem.toml", "[[subtask]]\npoints = 7")]
    {
        sandbox.write(name, text);
    }
    let report = sandbox.report("test a.c");
    assert_eq!(
        [&report["verdict"], &report["tests"][0]["verdict"], &report["score"]],
        [&json!("UB"), &json!("UB"), &json!(7)]
    );
}

#[test]
fn a_failing_sample_does_not_wait_for_the_checked_build() {
    let stuck = "#!/bin/sh\ncase \"$*\" in *-fsanitize=*) sleep 100; touch \"$(dirname \"$0\")/waited\";; esac\nexec gcc \"$@\"";
    let sandbox = sandbox(&c(99, ""));
    let settings = format!("[language.c]\ncommand = [{:?}]", sandbox.path("cc"));
    for (name, text) in
        [("tests/1.in", "1\n1\n"), ("tests/1.ans", "1\n"), ("cc", stuck), ("judge.toml", &settings)]
    {
        sandbox.write(name, text);
    }
    sandbox.shell("chmod +x cc; judge test a.c").exits(1).says("WA");
    assert!(!sandbox.path("waited").exists());
}

#[test]
fn a_variable_that_was_never_set_is_told_from_chance() {
    let sandbox = sandbox(&c(99, "volatile int last; if (n < 3) last = 1; sum = last;"));
    let report = sandbox.report(&format!("stress a.c {ARRAY}"));
    assert_eq!(
        (&report["verdict"], &*sandbox.failing_input(&report)),
        (&json!("UB"), "3\n1 1 1\n"),
        "{report}"
    );

    sandbox.write("a.c", c(99, "int getpid(void); sum = getpid() % 2;"));
    sandbox
        .judge(&format!("stress a.c {ARRAY}"))
        .exits(0)
        .says("no crash or undefined behaviour in 60 cases");
}

#[test]
fn rust_overflows_too() {
    let source = "fn main() {\n let n: u8 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\n println!(\"{}\", n * 2);\n}";
    let sandbox = Sandbox::new(&[("a.rs", source)]).with_checks();
    let report = sandbox.report("stress a.rs --input 'n: 1..255' --no-feedback");
    assert_eq!((verdict_and_line(&report), &*sandbox.failing_input(&report)), (json!(["UB", 3]), "128\n"));
}

#[test]
fn cases_must_not_depend_on_each_other() {
    if !has("python3") {
        return;
    }
    let python = |answer: &str| {
        format!(
            "import random\nseen = set()\nfor case in range(1, int(input()) + 1):\n    x = int(input())\n    \
             print(f'Case #{{case}}:', {answer})\n    seen.add(x)\n"
        )
    };
    let sandbox = Sandbox::new(&[
        ("stale.py", python("'OLD' if x > 4 and x in seen else 'NEW'")),
        ("right.py", python("x")),
        ("random.py3", python("random.randrange(2)")),
        ("any", "#!/bin/sh\n".into()),
    ]);
    let flags = "--input 't: 1..50; cases t { x: 1..9 }' --seed 1 --no-feedback";
    let report = sandbox.report(&format!("stress stale.py {flags} --save"));
    assert_eq!((&report["verdict"], &*sandbox.failing_input(&report)), (&json!("WA"), "2\n5\n5\n"));
    assert_eq!(sandbox.read(report["failure"]["expected"].as_str().unwrap()), "Case #1: NEW\nCase #2: NEW\n");
    assert!(!sandbox.path("tests/found-1.ans").exists());
    for innocent in ["right.py", "random.py3", "stale.py --checker testlib:any"] {
        sandbox.judge(&format!("stress {innocent} {flags} --cases 29")).exits(0);
    }
}
