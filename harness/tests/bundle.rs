//! `judge bundle` on a user's own files.

use crate::common::{Sandbox, has};

const TEST: [(&str, &str); 2] = [("tests/1.in", ""), ("tests/1.ans", "42\n")];

fn tested(files: &[(&str, &str)]) -> Sandbox {
    Sandbox::new(&[files, &TEST].concat())
}

/// Judges a bundle where none of its parts can be found.
fn assert_prints_42(name: &str, bundle: &str) {
    let alone = Sandbox::new(&[(name, bundle), ("1.in", ""), ("1.ans", "42\n")]);
    assert_eq!(alone.report(&format!("test {name}"))["verdict"], "AC");
}

#[test]
fn a_cpp_bundle_stands_alone() {
    let sandbox = Sandbox::new(&[
        (
            "sol.cpp",
            "#include <cstdio>\n#include \"my lib/six.h\"\nint main() { printf(\"%d\", six() * seven()); }",
        ),
        ("my lib/six.h", "#pragma once\r\n#include <acl/seven>\r\nint six() { return seven() - 1; } // kept"),
        ("library/acl/seven", "int seven() { return 7; }"),
    ]);
    sandbox.judge("bundle sol.cpp --include library -o out.cpp").exits(0);
    assert!(sandbox.read("out.cpp").contains("// kept"));
    assert_prints_42("sol.cpp", &sandbox.read("out.cpp"));
}

#[test]
fn a_rust_bundle_stands_alone() {
    let sandbox = Sandbox::new(&[
        ("sol.rs", "mod math;\nfn main() { println!(\"{}\", math::answer::N); }"),
        ("math/mod.rs", "pub mod answer;"),
        ("math/answer.rs", "pub const N: u32 = 42;"),
    ]);
    let bundle = sandbox.judge("bundle sol.rs").exits(0).stdout.clone();
    assert!(bundle.find("fn main") < bundle.find("mod math"), "{bundle}");
    assert_prints_42("sol.rs", &bundle);
}

#[test]
fn errors_name_the_users_own_file_and_line() {
    let sandbox = Sandbox::new(&[
        ("lost.cpp", "\n#include \"gone.h\""),
        ("sol.cpp", "#include \"part.h\"\nint main() {}"),
        ("part.h", "\n\nint x = oops;"),
        ("sol.rs", "mod part;\nfn main() {}"),
        ("part.rs", "\n\nconst X: u8 = oops;"),
        ("1.in", ""),
        ("1.ans", ""),
    ]);
    sandbox.judge("bundle lost.cpp -o out.cpp").exits(2).says("lost.cpp:2");
    assert!(!sandbox.path("out.cpp").exists());
    sandbox.judge("test sol.cpp").exits(1).says("part.h:3");
    sandbox.judge("test sol.rs").exits(1).says("part.rs:3");
}

#[test]
fn headers_come_from_every_search_path_but_not_from_local_only_code() {
    let sandbox = Sandbox::new(&[
        (
            "sol.cpp",
            "#include <cstdio>\n#include <six.h>\n#include <seven.h>\n#ifdef LOCAL\n#include \"debug.h\"\n#endif\n\
             int main() { printf(\"%d\", six() * seven()); }",
        ),
        ("by-flag/six.h", "int six() { return 6; }"),
        ("by-variable/seven.h", "int seven() { return 7; }"),
        ("debug.h", "int only_at_home;"),
        ("judge.toml", "[language.cpp]\nflags = '-O2 -I by-flag'"),
    ]);
    let ran = sandbox.shell("CPLUS_INCLUDE_PATH=by-variable judge bundle sol.cpp");
    assert_prints_42("sol.cpp", &ran.exits(0).omits("only_at_home").stdout);
}

#[test]
fn what_does_not_compile_alone_is_refused() {
    let sandbox = Sandbox::new(&[
        ("named.cpp", "#define PART \"part.h\"\n#include PART\nint main() { return part; }"),
        ("part.h", "int part;"),
        ("typo.cpp", "\nint main() { retrun 0; }"),
    ]);
    for (source, cause) in [("named.cpp", "part.h"), ("typo.cpp", "typo.cpp:2")] {
        sandbox.judge(&format!("bundle {source} -o out")).exits(2).says(cause);
        assert!(!sandbox.path("out").exists());
    }
    sandbox.write("judge.toml", "[language.cpp]\ncommand = 'no-such-compiler'");
    sandbox.judge("bundle typo.cpp").exits(0).says("was not compiled").says("no-such-compiler");
}

#[test]
fn a_python_bundle_holds_the_users_own_modules() {
    if !has("python3") {
        return;
    }
    let sandbox = Sandbox::new(&[
        ("sol.py", "import math\nfrom lib.six import six\nimport seven\nprint(six() * seven.N)  # note"),
        ("lib/__init__.py", ""),
        ("lib/six.py", "from .three import N\r\ndef six():\r\n    \"it's\"\r\n    return 2 * N"),
        ("lib/three.py", "N = 3"),
        ("seven.py", "N = 7\nif __name__ == '__main__':\n    print('a test of its own')"),
        ("lost.py", "\nimport nowhere_at_all"),
    ]);
    assert_prints_42("sol.py", &sandbox.judge("bundle sol.py").exits(0).stdout);
    assert_prints_42("sol.py", &sandbox.judge("bundle sol.py --minify").exits(0).omits("# note").stdout);
    sandbox.judge("bundle sol.py -o seven.py").exits(2).says("own files");
    sandbox.judge("bundle lost.py").exits(2).says("nowhere_at_all");
}

#[test]
fn a_long_bundle_gets_a_warning_and_can_be_minified() {
    let comments = "// a remark of some length\n".repeat(3000);
    let source = format!("{comments}#include <stdio.h>\nint main() {{ puts(\"42\" /* // */); }}");
    let sandbox = Sandbox::new(&[("sol.c", source)]);
    sandbox.judge("bundle sol.c").exits(0).says("64 KB").says("--minify");
    assert_prints_42("sol.c", &sandbox.judge("bundle sol.c --minify").exits(0).omits("warning").stdout);
}

#[test]
fn a_bundle_that_prints_something_else_is_not_given_out() {
    let source = "#include <stdio.h>\n#if __has_include(\"n.h\")\n#include \"n.h\"\n#else\n#define N 41\n#endif\n\
                  int main() { printf(\"same\\n%d\", N); }";
    let sandbox = tested(&[("sol.c", source), ("n.h", "#define N 42")]);
    let refused = sandbox.judge("bundle sol.c -o out.c");
    refused.exits(2).says("on test 1").says("42").says("41").says("n.h is left out");
    assert!(!sandbox.path("out.c").exists());
    assert_eq!(sandbox.judge("bundle sol.c").exits(2).stdout, "");

    sandbox.write("sol.c", source.replace("#if __has_include(\"n.h\")", "#if 1"));
    sandbox.judge("bundle sol.c").exits(0).says("on 1 stored test");
}

#[test]
fn a_source_that_varies_or_is_too_slow_sets_no_standard() {
    for (commands, cause) in
        [("od -An -N8 -tx8 /dev/urandom", "each time"), ("while :; do :; done", "a limit")]
    {
        let sandbox = tested(&[
            ("sol.sh", commands),
            ("judge.toml", "[language.shell]\nextensions = 'sh'\nrun = 'sh {source}'"),
        ]);
        sandbox.judge("bundle sol.sh --time-limit 100ms").exits(0).says("could not be compared").says(cause);
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_header_that_is_only_asked_for_goes_in_only_if_it_is_needed() {
    let off = "#define debug(x)";
    for guard in [
        format!("#if __has_include(\"debug.h\")\n#include \"debug.h\"\n#else\n{off}\n#endif"),
        format!("#if !__has_include(<debug.h>)\n{off}\n#else\n#include <debug.h>\n#endif"),
        format!(
            "#if defined(__has_include) && __has_include(<debug.h>)\n#include <debug.h>\n#endif\n#ifndef debug\n{off}\n#endif"
        ),
        format!(
            "#if __has_include(<debug.h>)\n#define LOCAL\n#endif\n#ifdef LOCAL\n#include <debug.h>\n#else\n{off}\n#endif"
        ),
    ] {
        let source = format!(
            "#include <stdio.h>\n{guard}\n#if __has_include(<six.h>)\n#include <six.h>\n#endif\n\
             int main() {{ debug(SIX); printf(\"%d\", SIX * 7); }}"
        );
        let sandbox = tested(&[
            ("sol.c", &source),
            ("lib/debug.h", "#define debug(x) fputs(\"noise\", stderr)"),
            ("lib/six.h", "#define SIX 6"),
        ]);
        let ran = sandbox.judge("bundle sol.c --include lib");
        assert_prints_42("sol.c", &ran.exits(0).omits("noise").says("debug.h is left out").stdout);
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn python_takes_modules_from_include_but_none_that_it_can_do_without() {
    if !has("python3") {
        return;
    }
    let source = "import importlib.util\nfrom kit import six\n\
        try:\n    from debug import show\nexcept ImportError:\n    show = id\n\
        try:\n    from kit import trace\nexcept:\n    pass\n\
        if importlib.util.find_spec('debug'):\n    import debug\n\
        show(1)\nprint(six.N * 7)";
    let noisy = "import sys\ndef show(x): print('noise', file=sys.stderr)";
    let sandbox = tested(&[
        ("sol.py", source),
        ("my lib/kit/six.py", "N = 6"),
        ("my lib/kit/trace.py", noisy),
        ("my lib/debug.py", noisy),
        ("judge.toml", "include = ['my lib']"),
    ]);
    sandbox.judge("test sol.py --reference sol.py --input 'n: 1..99' --cases 40").exits(0);
    let ran = sandbox.judge("bundle sol.py");
    assert_prints_42("sol.py", &ran.exits(0).omits("noise").says("debug.py is left out").stdout);
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn java_classes_are_merged_and_every_name_keeps_its_meaning() {
    if !has("javac") {
        return;
    }
    let main = "package round.a;\r\nimport java.util.*;\r\nimport kit.Stack;\r\nimport kit.Maths.Sign;\r\n\
        import static kit.Maths.*;\r\nimport static java.lang.Math.abs;\r\n\
        public class Main { public static void main(String[] arguments) {\r\n\
            var stack = new Stack(); int ONE = 0; List<Integer> seven = List.of(new Near().seven());\r\n\
            switch (Sign.PLUS) { case PLUS: ONE = kit.Maths.ONE; }\r\n\
            System.out.println(abs(times(stack.top(), seven.get(0)) * ONE + ZERO)); } }";
    let sandbox = Sandbox::new(&[
        ("round/a/Main.java", main),
        (
            "round/a/Near.java",
            "package round.a; import java.util.Stack; public final class Near { int seven() { return new Stack<Integer>().push(7); } }",
        ),
        ("round/a/arguments.java", "package round.a; class arguments { int unused; }"),
        (
            "kit/Stack.java",
            "package kit;\n/** A public stack. */\n@Deprecated public class Stack { public int top() { return 6; } }",
        ),
        (
            "kit/Maths.java",
            "package kit; public class Maths { public enum Sign { PLUS } public static final int ZERO = 0, ONE = 1; public static int times(int a, int b) { return a * b + ZERO; } }",
        ),
        ("round/a/1.in", ""),
        ("round/a/1.ans", "42"),
    ]);
    let ran = sandbox.judge("bundle round/a/Main.java");
    ran.exits(0).omits("package").omits("unused").omits("warning").says("on 1 stored test");
    assert_prints_42("Main.java", &ran.stdout);
    sandbox.judge("bundle round/a/Main.java -o kit/Stack.java").exits(2).says("own files");
    sandbox.write("kit/Stack.java", "package kit;\npublic class Stack { oops }");
    sandbox.judge("bundle round/a/Main.java").exits(2).says("Stack.java:2");
}

#[test]
fn a_template_gets_a_warning_until_it_is_changed() {
    let sandbox = Sandbox::new(&[("mine.c", "int main() {}\n")]);
    sandbox.judge("new p --template mine.c").exits(0);
    sandbox.write("mine.c", "");
    sandbox.judge("bundle p").exits(0).says("still the template");
    sandbox.write("p/sol.c", "int main() { return 0; }\n");
    sandbox.judge("bundle p").exits(0).omits("warning");
    sandbox.write("judge.toml", "template = 'p/sol.c'");
    sandbox.write("copy.c", "int main() {\r\n return 0; }");
    sandbox.judge("bundle copy.c").exits(0).says("still the template");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn rust_keeps_a_module_that_turns_out_to_be_needed() {
    // By its names alone, this `impl` is for the unused `Display` beside it.
    let show = "pub struct Display;\nimpl std::fmt::Display for crate::Answer {\n\
                fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result { write!(out, \"42\") } }";
    let main = "mod show;\nmod spare;\nstruct Answer;\nfn main() { println!(\"{}\", Answer); }";
    let sandbox = tested(&[("sol.rs", main), ("show.rs", show), ("spare.rs", "pub fn idle() {}")]);
    assert_prints_42("sol.rs", &sandbox.judge("bundle sol.rs").exits(0).stdout);
    sandbox.write("show.rs", show.replace("pub struct Display;", ""));
    assert_prints_42("sol.rs", &sandbox.judge("bundle sol.rs").exits(0).omits("idle").stdout);
}
