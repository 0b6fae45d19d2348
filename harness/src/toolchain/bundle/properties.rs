use std::process::Command;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::support::fixture::tree;

const HEADERS: usize = 4;

/// The words that the preprocessor leaves, unless it fails.
fn preprocessed(source: &Path, flag: &str) -> Option<Vec<String>> {
    let run = Command::new("g++").args(["-E", "-P", "-fmax-errors=1", flag]).arg(source).output().unwrap();
    let words = String::from_utf8_lossy(&run.stdout).split_whitespace().map(String::from).collect();
    run.status.success().then_some(words)
}

/// The lines of a file that includes others, some of them under conditions.
fn body() -> impl Strategy<Value = String> {
    let line = (0..HEADERS, 0..HEADERS, 0..6).prop_map(|(a, b, form)| match form {
        0 => format!("#ifdef LOCAL\n#include \"{a}.h\"\n#endif\n"),
        1 => format!("#ifdef LOCAL\n#include \"{a}.h\"\n#else\n#include \"{b}.h\"\n#endif\n"),
        2 => format!("#ifndef LOCAL\n#define G{a}\n#endif\n"),
        _ => format!("#include \"{a}.h\"\n"),
    });
    prop::collection::vec(line, 0..4).prop_map(|lines| lines.concat())
}

fn header(number: usize, guard: u8, body: &str) -> String {
    let body = format!("start{number}\n{body}end{number}\n");
    match guard {
        0 => format!("#pragma once\n{body}"),
        1 => format!("#ifndef G{number}\n#define G{number}\n{body}#endif\n"),
        2 => format!("#ifndef G{number}\n#define G{number}\n#pragma once\n{body}#endif\n"),
        _ => format!("#ifndef G{number}\n#define G{number}\n{body}#endif\nunguarded{number}\n"),
    }
}

fn soup() -> impl Strategy<Value = String> {
    let pieces = "#|#include |#if |#endif|#define |#pragma once|__has_include(|\"a\"|<a>|\"|'|R\"(|)|\\|\n| |/*|*/|//|1|石|\
        mod |a|;|{|}|#[|path=|]|r#|include!(|#!/";
    prop::collection::vec(select(pieces.split('|').collect::<Vec<_>>()), 0..16)
        .prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 30, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_bundle_preprocesses_as_its_parts_do(main in body(), headers in prop::collection::vec((0..4u8, body()), HEADERS)) {
        let headers = headers.iter().enumerate().map(|(n, (guard, body))| (format!("{n}.h"), header(n, *guard, body)));
        let project = tree(&headers.chain([("main.cpp".into(), main)]).collect::<Vec<_>>());
        let source = project.path().join("main.cpp");
        let alone = tree(&[("main.cpp", splice(&source, Syntax::C, &[], LocalOnly::Spliced).unwrap())]);
        for flag in ["-DLOCAL", "-ULOCAL"] {
            let expected = preprocessed(&source, flag).unwrap();
            prop_assert_eq!(preprocessed(&alone.path().join("main.cpp"), flag), Some(expected));
        }
        let lean = minify(&splice(&source, Syntax::C, &[], LocalOnly::LeftOut).unwrap(), Syntax::C);
        let alone = tree(&[("main.cpp", lean)]);
        prop_assert_eq!(preprocessed(&alone.path().join("main.cpp"), "-ULOCAL"), preprocessed(&source, "-ULOCAL"));
    }

    #[test]
    fn any_text_is_bundled_or_refused_by_its_place(texts in prop::collection::vec(soup(), 20)) {
        for text in texts {
            let project = tree(&[("main", text.as_str()), ("a", "1"), ("a.rs", "")]);
            let source = project.path().join("main");
            for syntax in [Syntax::C, Syntax::Rust] {
                prop_assert_eq!(&sources(&source, syntax, &[])[0], &source);
                prop_assert!(minify(&text, syntax).len() <= text.len() + 1);
                if let Err(error) = splice(&source, syntax, &[], LocalOnly::LeftOut) {
                    prop_assert!(error.to_string().contains("main:"), "{}", error);
                }
            }
        }
    }
}
