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
