//! Every language, with its real compiler, in every role.

use crate::common::{Sandbox, has};

/// `source` must echo a number, and `broken` must have an error on its second line.
fn works(needs: &str, name: &str, source: &str, broken: &str, settings: &str) {
    if !has(needs) {
        return;
    }
    let sandbox = Sandbox::new(&[
        (name, source),
        ("judge.toml", settings),
        ("cat", "#!/bin/sh\nexec cat"),
        ("zero", "#!/bin/sh\necho 0"),
    ]);
    let stress = |roles: &str| {
        sandbox.report(&format!("stress {roles} --input 'n: 1..3' --exhaustive --time 100 --time-limit 10"))
    };
    assert_eq!(stress(&format!("'{name}' --reference cat"))["cases"], 3);
    assert_eq!(stress(&format!("zero --reference '{name}'"))["verdict"], "WA");

    let utf16: Vec<u8> = format!("\u{feff}{}", source.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for saved in [utf16, format!("\u{feff}{source}").into_bytes()] {
        sandbox.write(name, saved);
        assert_eq!(stress(&format!("'{name}' --reference cat"))["verdict"], "AC");
    }

    sandbox.write(name, broken);
    let report = stress(&format!("'{name}' --reference cat"));
    let log = report["failure"]["message"].as_str().unwrap();
    assert_eq!(report["verdict"], "CE");
    assert!(log.contains(&format!("{name}:2")) || log.contains(&format!("{name}\", line 2")), "{log}");
}

#[test]
fn c() {
    works(
        "gcc",
        "a b.c",
        "#include <stdio.h>\nint main(void) { putchar(getchar()); }",
        "\nint main(void) { x; }",
        "",
    );
}

#[test]
fn cpp() {
    works(
        "g++",
        "SOL.CPP",
        "#include <iostream>\nint main() { char s[9]; std::cin >> s + 1; std::cout << s + 1; }",
        "\nint main() { x; }",
        "",
    );
}

#[test]
fn newer_standards_are_tried_unless_one_is_named() {
    let sandbox = Sandbox::new(&[("a.cpp", "#include <bit>\nint main() { return std::popcount(0u); }")]);
    sandbox.judge("run a.cpp").exits(0);
    sandbox.write("judge.toml", "[language.cpp]\nflags = ['-std=c++17']");
    sandbox.judge("run a.cpp").exits(1).says("CE");
}

#[test]
fn rust() {
    let source = "fn main() {\n    std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap();\n}";
    works("rustc", "a b.rs", source, "\nfn main() { x }", "");
}

#[test]
fn cpython() {
    works("python3", "a b.py", "n = input()\nprint(n)", "\nprint(1 +* 2)", "");
}

#[test]
fn pypy() {
    let source = "import sys\nprint(input() if sys.implementation.name == 'pypy' else 0)";
    works("pypy3", "a.py", source, "\nprint(1 +* 2)", "[language.python]\ncommand = 'pypy3'");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn java() {
    let body = "{\n public static void main(String[] a) { System.out.println(new java.util.Scanner(System.in).nextInt()); } }";
    works("javac", "a.java", &format!("public class Main {body}"), "\nclass Main { int x = y; }", "");
    if has("javac") {
        let deep = "static int deep(int n) { return n == 0 ? 0 : deep(n - 1) + 1; }";
        let sandbox = Sandbox::new(&[
            ("b.java", format!("package p; class Other {{}} class Solver {{ {deep} public static void main(String[] a) {{ System.out.print(deep(1000000)); }} }}")),
            ("big.java", "public class Big { public static void main(String[] a) { long[] x = new long[50_000_000]; } }".into()),
        ]);
        sandbox.judge("run b.java --time-limit 10").exits(0).says("1000000");
        sandbox
            .judge("stress big.java --input 'n: 1..1' --memory-limit 64 --time-limit 10")
            .exits(1)
            .says("MLE");
    }
}

#[test]
fn kotlin() {
    works("kotlinc", "a b.kt", "fun main() {\n    println(readLine())\n}", "\nfun main() { x }", "");
}

#[test]
fn go() {
    let source = "package main\nimport \"fmt\"\nfunc main() { var n int; fmt.Scan(&n); fmt.Println(n) }";
    works("go", "a_test.go", source, "package main\nfunc main() { x }", "");
}

#[test]
fn javascript() {
    works(
        "node",
        "a b.js",
        "const n = require('fs').readFileSync(0, 'utf8');\nconsole.log(n);",
        "\nlet 1;",
        "",
    );
}

#[test]
fn a_compiled_program_runs_as_it_is() {
    let sandbox = Sandbox::new(&[("t/1.in", "1"), ("t/1.ans", "1"), ("notes.xyz", "hello")]);
    sandbox.shell("judge test \"$(command -v cat)\" --tests t").exits(0);
    sandbox.judge("test notes.xyz --tests t").exits(2).says("[language.NAME]");
    sandbox.write("script", "#!/usr/bin/env no-such-interpreter");
    sandbox.judge("test script --tests t").exits(2).says("cannot find `no-such-interpreter`");
}

#[test]
fn users_add_languages() {
    let table = "[language.awk]\nextensions = ['awk']\nrun = 'awk -f {source}'\n\
                 [language.old]\nextensions = ['.old']\nbuild = ['gcc', '-x', 'c', '{source}', '-o', '{binary}']";
    let sandbox = Sandbox::new(&[
        ("judge.toml", table),
        ("deep/a b.awk", "{ print $1 * 2 }"),
        (
            "deep/b.old",
            "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", n + n); }",
        ),
    ]);
    sandbox.judge("stress 'deep/a b.awk' --reference deep/b.old --input 'n: 1..9' --cases 5").exits(0);
}

#[test]
fn a_missing_compiler_is_no_verdict() {
    let sandbox = Sandbox::new(&[
        ("a.cpp", "int main() {}"),
        ("judge.toml", "[language.cpp]\ncommand = 'no-such-compiler'"),
    ]);
    sandbox
        .judge("test a.cpp --input 'n: 1..9'")
        .exits(2)
        .says("cannot find `no-such-compiler`")
        .says("install it");
    sandbox.write("judge.toml", "[language.cpp]\nflags = '--no-such-flag'");
    sandbox.judge("run a.cpp").exits(2).says("no-such-flag");
    sandbox.write("judge.toml", "");
    sandbox.write("a.cpp", "int helper(); int main() { return helper(); }");
    sandbox.judge("run a.cpp").exits(1).says("CE");
}

/// Runs `judge run` from a shell with these variables, and gives what the program printed.
#[track_caller]
fn printed(sandbox: &Sandbox, variables: &str, source: &str) -> String {
    sandbox.shell(&format!("{variables} judge run {source} --time-limit 10")).exits(0).stdout.clone()
}

#[test]
fn a_program_sees_the_callers_own_variables_and_none_that_steer_a_runtime() {
    let steering = "PYTHONOPTIMIZE PYPY_GC_MAX JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS NODE_OPTIONS \
                    RUST_MIN_STACK GOGC MALLOC_PERTURB_ UBSAN_OPTIONS ASAN_OPTIONS LOCAL LANG LC_NUMERIC TZ";
    let variables: String = steering.split(' ').map(|name| format!("{name}=4242 ")).collect();
    let sandbox = Sandbox::new(&[("show", "#!/bin/sh\nenv | grep '=4242$'")]);
    assert_eq!(printed(&sandbox, &format!("{variables} GOOSE=4242"), "show"), "GOOSE=4242\n");
}

#[test]
fn python_and_node_find_libraries_by_relative_search_paths() {
    let sandbox = Sandbox::new(&[
        ("a.py", "import far\nassert __debug__\nprint(far.WORD)"),
        ("lib/far.py", "WORD = '石'"),
        ("a.js", "console.log(require('far'));"),
        ("lib/far.js", "module.exports = 5;"),
    ]);
    if has("python3") {
        assert_eq!(printed(&sandbox, "PYTHONPATH=lib PYTHONIOENCODING=ascii LC_ALL=C", "a.py"), "石\n");
    }
    if has("node") {
        assert_eq!(printed(&sandbox, "NODE_PATH=lib NODE_OPTIONS=--no-such FORCE_COLOR=1", "a.js"), "5\n");
    }
}

fn java_main(class: &str, body: &str) -> String {
    format!("{class} {{ public static void main(String[] a) {{ {body}; }} }}")
}

#[test]
fn java_speaks_utf8_and_writes_decimal_points_in_any_locale() {
    if has("javac") {
        let sandbox =
            Sandbox::new(&[("a.java", java_main("class A", r#"System.out.printf("å %.1f", 0.5)"#))]);
        assert_eq!(printed(&sandbox, "LC_ALL=C _JAVA_OPTIONS=-Duser.language=de", "a.java"), "å 0.5");
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn java_runs_the_class_that_is_meant() {
    if !has("javac") {
        return;
    }
    let says = |class: &str| java_main(class, &format!("System.out.print(\"{class}\")"));
    let sandbox = Sandbox::new(&[
        ("Sum.java", says("class Dsu") + &says("class Sum")),
        ("b.java", says("class Dsu") + &says("class Main")),
        ("c.java", says("class Z") + r#"class A { String name = "main"; void main(int n) {} Aid aid; }"#),
        ("Aid.java", says("class Aid")),
        ("d.java", says("class A") + &says("class Base") + "public class Heir extends Base {}"),
    ]);
    for (source, class) in [("Sum.java", "Sum"), ("b.java", "Main"), ("c.java", "Z"), ("d.java", "Base")] {
        assert_eq!(printed(&sandbox, "", source), format!("class {class}"));
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn java_uses_the_classes_around_it_as_they_are_now() {
    if !has("javac") {
        return;
    }
    let main = java_main("package app; public class Main", "System.out.print(Near.V + util.Mid.V)");
    let sandbox = Sandbox::new(&[
        ("src/app/Main.java", main.as_str()),
        ("src/app/Near.java", "package app; class Near { static final int V = 100; }"),
        ("src/util/Mid.java", "package util; public class Mid { public static int V = far.Far.V; }"),
    ]);
    for value in 1..=2 {
        sandbox.write(
            "lib/far/Far.java",
            format!("package far; public class Far {{ public static final int V = {value}; }}"),
        );
        assert_eq!(printed(&sandbox, "CLASSPATH=lib", "src/app/Main.java"), format!("10{value}"));
    }
    sandbox.write("lib/far/Far.java", "package far; public class Far { public static int V = 3; }");
    sandbox.shell("mkdir jars; javac -d built lib/far/Far.java && jar cf jars/far.jar -C built .").exits(0);
    assert_eq!(printed(&sandbox, "CLASSPATH='jars/*'", "src/app/Main.java"), "103");
    sandbox.judge("bundle src/app/Main.java -o src/util/Mid.java").exits(2).says("own files");
}

#[test]
fn python_that_cannot_be_decoded_is_a_compile_error() {
    for python in ["python3", "pypy3"].into_iter().filter(|python| has(python)) {
        let sandbox = Sandbox::new(&[("judge.toml", format!("[language.python]\ncommand = '{python}'"))]);
        for source in [&b"\n\n# \xff\n"[..], b"print('\xff')", b"print()\n\0", b"# coding: none\n"] {
            sandbox.write("a.py", source);
            sandbox.judge("run a.py").exits(1).says("CE").says("a.py\", line");
        }
        sandbox.write("a.py", b"# coding: gbk\nprint('\xca\xaf')");
        assert_eq!(printed(&sandbox, "", "a.py"), "石\n");
    }
}

#[test]
fn forks_of_a_script_write_what_its_own_streams_hold() {
    let class = "import os, sys\nclass Out:\n  text = ''\n  def write(self, text): self.text += text\n  \
                 def flush(self): pass\n  def send(self): os.write(1, self.text.encode()); self.text = ''\n";
    for rest in [
        "  flush = send\nsys.stdout = Out()\nprint(input())",
        "  __del__ = send\nsys.stdout = out = Out()\nprint(input())",
        "os.keeps_our_globals = Out\nout = open(1, 'w')\nout.write(input())",
    ] {
        let sandbox =
            Sandbox::new(&[("a.py", format!("{class}{rest}")), ("cat", "#!/bin/sh\nexec cat".into())]);
        if has("python3") {
            let report =
                sandbox.report("stress a.py --reference cat --input 'n: 1..5' --exhaustive --time 100");
            assert_eq!(
                (&report["verdict"], &report["warnings"]),
                (&"AC".into(), &serde_json::json!([])),
                "{rest}"
            );
        }
    }
}

#[test]
fn a_debug_build_catches_subscripts_that_stay_within_their_object() {
    let source = r#"#include <bitset>
        #include <cstdio>
        #include <vector>
        struct { int first, last[1]; } tails[9], *tail = tails;
        std::bitset<2> bits;
        const std::bitset<2> fixed;
        int main() {
            int way, n;
            scanf("%d %d", &way, &n);
            return way == 0 ? bits[n] : way == 1 ? fixed[n] : way == 2 ? std::vector<bool>(2)[n] : tail->last[n];
        }"#;
    let sandbox = Sandbox::new(&[("a.cpp", source)]);
    for (way, report) in ["out_of_range", "out_of_range", "out_of_range", "out of bounds"].iter().enumerate()
    {
        sandbox.shell(&format!("echo {way} 0 | judge run a.cpp --debug")).exits(0);
        sandbox.shell(&format!("echo {way} 2 | judge run a.cpp --debug")).exits(1).says(report);
    }
}
