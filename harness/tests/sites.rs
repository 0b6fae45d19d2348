//! A site's settings, and compilers other than the usual ones.

use serde_json::json;

use crate::common::{Sandbox, has};

#[track_caller]
fn output(sandbox: &Sandbox, arguments: &str) -> String {
    sandbox.judge(&format!("run {arguments}")).exits(0).stdout.trim().to_owned()
}

const SETTINGS: &str = r#"int printf(const char *, ...);
    char *getenv(const char *);
    int main(void) {
    #ifdef ONLINE_JUDGE
        printf("ONLINE_JUDGE ");
    #endif
    #ifdef ATCODER
        printf("ATCODER ");
    #endif
    #ifdef LOCAL
        printf("LOCAL ");
    #endif
        printf("%s", getenv("ONLINE_JUDGE") ? "set" : "unset");
    }"#;

#[test]
fn each_site_has_its_symbols() {
    let sandbox = Sandbox::new(&[("a.c", SETTINGS), ("judge.toml", "site = 'hydro'")]);
    for (flags, symbols) in [
        ("", "unset"),
        ("--site none", "ONLINE_JUDGE set"),
        ("--site codeforces", "ONLINE_JUDGE set"),
        ("--site atcoder", "ONLINE_JUDGE ATCODER set"),
        ("--site kattis", "unset"),
        ("--site kattis --local", "LOCAL unset"),
    ] {
        assert_eq!(output(&sandbox, &format!("a.c {flags}")), symbols, "{flags}");
    }
    sandbox.write("judge.toml", "site = 'codeforce'");
    sandbox.judge("run a.c").exits(2).says("`codeforces`");
}

#[test]
fn a_package_sets_its_site_for_solutions_and_not_for_references() {
    let sandbox = Sandbox::new(&[
        ("p/problem.yaml", "name: Symbols"),
        ("p/data/secret/1.in", "1\n"),
        ("p/data/secret/1.ans", "unset\n"),
        ("p/submissions/accepted/a.c", SETTINGS),
    ]);
    sandbox.judge("test p").exits(0);
    let report = sandbox.report("test p --site codeforces --no-checks");
    assert_eq!(report["verdict"], "WA");
    assert!(report["failure"]["replay"].as_str().unwrap().ends_with("--site codeforces --no-checks"));
    sandbox.write("a.c", SETTINGS);
    sandbox
        .judge("stress a.c --reference a.c --input 'n: 1..1' --site kattis")
        .exits(1)
        .says("ONLINE_JUDGE set");
}

#[test]
fn a_site_has_its_standard_unless_the_user_names_one() {
    let sandbox = Sandbox::new(&[("old.cpp", "int main() { int requires = 0; return requires; }")]);
    sandbox.judge("bundle old.cpp").exits(0);
    sandbox.judge("run old.cpp --site atcoder").exits(1).says("CE");
    sandbox.judge("bundle old.cpp --site atcoder").exits(2).says("with the settings of atcoder");
    sandbox.write("judge.toml", "[language.cpp]\nflags = '-std=c++17'");
    sandbox.judge("bundle old.cpp --site atcoder").exits(0);
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_compiler_that_lacks_the_sites_standard_uses_an_older_one_and_says_so() {
    let compiler = "#!/bin/sh\nexec g++ $(echo \"$*\" | grep -q ++2b && echo -std=gnu++2b9) \"$@\"";
    let sandbox = Sandbox::new(&[
        ("a.cpp", "int main() {}"),
        ("old", compiler),
        ("judge.toml", "site = 'kattis'\nlanguage.cpp.command = './old'"),
    ]);
    sandbox
        .shell("chmod +x old; judge stress a.cpp --input 'n: 1..1'")
        .exits(0)
        .says("lacks the standard that kattis uses");
}

#[test]
fn with_no_site_the_newest_standard_is_tried_though_the_error_does_not_ask_for_it() {
    let source =
        "struct Grid { int operator[](int, int) { return 0; } };\nint main() { return Grid()[1, 2]; }";
    let sandbox = Sandbox::new(&[("a.cpp", source)]);
    let has_it = sandbox.shell("g++ -std=c++2b -fsyntax-only a.cpp").code == Some(0);
    sandbox.judge("run a.cpp").exits(if has_it { 0 } else { 1 });
}

#[test]
fn codeforces_caps_the_stack() {
    let source = "#include <stdio.h>\n#include <sys/resource.h>\n\
                  int main(void) { struct rlimit stack; getrlimit(RLIMIT_STACK, &stack); printf(\"%d\", (int)(stack.rlim_cur >> 20)); }";
    let sandbox = Sandbox::new(&[("a.c", source)]);
    if cfg!(target_os = "linux") {
        assert_eq!(output(&sandbox, "a.c --memory-limit 512 --site codeforces"), "256");
        assert_eq!(output(&sandbox, "a.c --memory-limit 512 --site atcoder"), "512");
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn atcoder_lifts_the_limit_on_digits_for_references_too() {
    if has("python3") {
        let sandbox = Sandbox::new(&[("a.py", "print(10 ** 6000)")]);
        let report =
            sandbox.report("stress a.py --reference a.py --input 'n: 1..30' --exhaustive --site atcoder");
        assert_eq!((&report["verdict"], &report["cases"]), (&json!("AC"), &json!(30)));
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn kattis_runs_python_on_pypy_or_says_that_it_cannot() {
    if has("pypy3") && has("python3") {
        let sandbox = Sandbox::new(&[("a.py", "import sys\nprint(sys.implementation.name)")]);
        assert_eq!(output(&sandbox, "a.py --site kattis"), "pypy");
        let without_pypy = "mkdir bin; ln -s \"$(command -v judge)\" \"$(python3 -c 'import sys; print(sys.executable)')\" bin
            [ -e bin/python3 ] || mv bin/python* bin/python3
            PATH=$PWD/bin judge stress a.py --input 'n: 1..1' --site kattis";
        sandbox.shell(without_pypy).exits(0).says("pypy3, which is not installed");
        sandbox.write("judge.toml", "language.python.command = 'python3'");
        assert_eq!(output(&sandbox, "a.py --site kattis"), "cpython");
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn node_has_the_sites_stack() {
    if has("node") {
        let sandbox =
            Sandbox::new(&[("a.js", "const deep = n => n && deep(n - 1) + 1; console.log(deep(100000))")]);
        assert_eq!(output(&sandbox, "a.js --site atcoder"), "100000");
        sandbox.judge("run a.js --site hydro").exits(1).says("Maximum call stack");
    }
}

#[test]
#[ignore = "starts several JVMs"]
fn java_has_the_sites_stack_and_symbol() {
    if has("javac") {
        let source = r#"class A { public static void main(String[] words) {
            for (String option : java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments())
                if (option.startsWith("-Xss") || option.contains("JUDGE=")) System.out.print(option + " ");
        } }"#;
        let sandbox = Sandbox::new(&[("a.java", source)]);
        assert_eq!(output(&sandbox, "a.java --site kattis"), "-Xss64m");
        assert_eq!(output(&sandbox, "a.java --site atcoder"), "-Xss256m -DONLINE_JUDGE=true");
    }
}

#[test]
#[ignore = "needs Clang"]
fn clang_traces_as_gcc_does() {
    let source = "#include <cstdio>\nint main() {\nint n; scanf(\"%d\", &n);\nif (n > 1000)\nreturn puts(\"1\");\nputs(\"0\"); }";
    let sandbox = Sandbox::new(&[("a.cpp", source), ("judge.toml", "language.cpp.command = 'clang++'")]);
    let report = sandbox.report("stress a.cpp --reference a.cpp --input 'n: 1..999' --cases 50");
    assert_eq!(report["unreached"], json!([5]));
}

#[test]
#[ignore = "needs a newer javac than the java in PATH, in JUDGE_NEW_JDK"]
fn newest_javac_with_an_older_java_gives_no_verdict() {
    let settings = format!("language.java.command = '{}/bin/javac'", std::env::var("JUDGE_NEW_JDK").unwrap());
    let source = "class A { public static void main(String[] words) {} }";
    let sandbox = Sandbox::new(&[("a.java", source), ("judge.toml", &settings)]);
    sandbox.judge("run a.java").exits(2).says("javac compiles for Java 25");
    sandbox.write("judge.toml", format!("{settings}\nlanguage.java.flags = '--release 11'"));
    sandbox.judge("run a.java").exits(0);
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_debug_report_that_goes_on_at_length_shows_its_cause_and_its_line() {
    let source = "#define _GLIBCXX_DEBUG\n#include <vector>\nint main() {\nreturn std::vector<int>(3)[3]; }";
    let sandbox = Sandbox::new(&[("a.cpp", source)]);
    let ran = sandbox.judge("stress a.cpp --input 'n: 1..1' --debug");
    ran.exits(1).says("out-of-bounds index 3").says("only holds 3 elements").says("a.cpp:4");
}

#[test]
#[ignore = "needs libc++, and is left to CI"]
fn a_library_without_gccs_header_is_given_one() {
    let source =
        "#include <bits/stdc++.h>\nint main() { std::cout << std::set<int>{_LIBCPP_VERSION}.size(); }";
    let settings = "[language.cpp]\ncommand = 'clang++'\nflags = '-O2 -stdlib=libc++'";
    let sandbox = Sandbox::new(&[("a.cpp", source), ("judge.toml", settings), ("1.in", ""), ("1.ans", "1")]);
    assert_eq!(sandbox.report("test a.cpp")["verdict"], "AC");
}
