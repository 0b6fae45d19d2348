//! `judge bundle` on a user's own files.

use crate::common::{Sandbox, has};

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
