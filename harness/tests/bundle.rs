//! `judge bundle` on a user's own files.

use crate::common::Sandbox;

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
    assert_prints_42("sol.rs", &sandbox.judge("bundle sol.rs").exits(0).stdout);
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
