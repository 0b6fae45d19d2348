//! Each bundle is compiled far from its parts, and must behave as the parts do.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use super::*;
use crate::support::fixture::tree;

/// Compiles and runs a source, and returns what it prints.
fn output(source: &Path, flags: &[&str]) -> Vec<u8> {
    let folder = TempDir::new().unwrap();
    let program = folder.path().join("program");
    let compiler = if source.extension().unwrap() == "rs" { "rustc" } else { "g++" };
    let built = Command::new(compiler).arg(source).args(flags).arg("-o").arg(&program).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    Command::new(program).output().unwrap().stdout
}

fn syntax(name: &str) -> Syntax {
    if name.ends_with(".rs") { Syntax::Rust } else { Syntax::C }
}

fn bundled(project: &TempDir, name: &str) -> Result<String> {
    splice(&project.path().join(name), syntax(name), &[project.path().join("lib")], LocalOnly::Spliced)
}

fn bundled_output(project: &TempDir, name: &str, flags: &[&str]) -> Vec<u8> {
    let alone = tree(&[(name, bundled(project, name).unwrap())]);
    output(&alone.path().join(name), flags)
}

fn assert_same_behaviour(project: &TempDir, name: &str, flags: &[&str]) {
    let library = format!("-I{}", project.path().join("lib").display());
    let with_library = [flags, &[library.as_str()][..usize::from(syntax(name) == Syntax::C)]].concat();
    let expected = output(&project.path().join(name), &with_library);
    assert!(!expected.is_empty());
    let minified = tree(&[(name, minify(&bundled(project, name).unwrap(), syntax(name)))]);
    for got in [bundled_output(project, name, flags), output(&minified.path().join(name), flags)] {
        assert_eq!(got.escape_ascii().to_string(), expected.escape_ascii().to_string());
    }
}

fn reached(project: &TempDir, name: &str) -> Vec<String> {
    let paths = sources(&project.path().join(name), syntax(name), &[project.path().join("lib")]);
    paths.iter().map(|path| path.strip_prefix(project.path()).unwrap().display().to_string()).collect()
}

#[test]
fn rust_modules_are_found_where_rustc_finds_them() {
    let main = r#"
        pub(crate) mod flat;
        mod deep;
        mod inline { pub mod r#type; #[path = "p.rs"] pub mod named; }
        #[path = "far away/x.rs"] #[allow(unused)] mod far;
        #[path = "other"] mod moved { pub mod leaf; }
        #[cfg(any())] mod missing;
        #[cfg(any())] mod outer { mod missing; }
        include!("items.rs");
        fn main() {
            let sum = flat::child::N + flat::sibling::N + flat::inner::named::N + deep::child::N;
            println!("{}", sum + inline::r#type::N + inline::named::N + far::near::N + moved::leaf::N + item());
            println!("{:?} {:?} {}", include_str!("data"), std::include_bytes!("data"), 2 * include!("sum.rs"));
        }"#;
    let flat = "#![allow(unused)]\n//! Docs.\npub mod child;\n#[path = \"sib.rs\"] pub mod sibling;\n\
        pub mod inner { #[path = \"n.rs\"] pub mod named; } // no line break";
    let leaves = "flat/child sib flat/inner/n deep/child inline/type inline/p other/leaf".split(' ');
    let leaves: Vec<_> = leaves.chain(["far away/near"]).map(|leaf| format!("{leaf}.rs")).collect();
    let mut files = vec![
        ("main.rs", main),
        ("flat.rs", flat),
        ("deep/mod.rs", "#!/bin/sh\npub mod child;"),
        ("far away/x.rs", "pub mod near;"),
        ("items.rs", "fn item() -> u32 { 100 }"),
        ("sum.rs", "1 + 2 // three"),
        ("data", "a\"\\\r\n石"),
    ];
    files.extend(leaves.iter().map(|leaf| (leaf.as_str(), "pub const N: u32 = 1;")));
    let project = tree(&files);
    assert_same_behaviour(&project, "main.rs", &["--edition=2021"]);
    assert_eq!(reached(&project, "main.rs").len(), files.len());
}

#[test]
fn rust_comments_and_literals_hide_nothing_and_stay_whole() {
    let module = r###"
/* mod a; /* nested */ mod b; */ // mod c;
pub fn f<'a>(_: &'a str) -> [char; 4] { 'l: loop { break 'l ['"', '\'', '{', '石'] } }
pub mod real;
pub const TEXT: [&str; 3] = ["mod d; \" \\", "two
  lines", r##"mod e; "#
raw\"##];"###;
    let main = "mod m;\nfn main() { println!(\"{:?} {:?} {}\", m::f(\"\"), m::TEXT, m::real::N); }";
    let project = tree(&[("main.rs", main), ("m.rs", module), ("m/real.rs", "pub const N: u8 = b'\"';")]);
    assert_same_behaviour(&project, "main.rs", &[]);
    assert!(
        bundled(&project, "main.rs").unwrap().contains("\n    /* mod a; /* nested */ mod b; */ // mod c;\n")
    );
}

#[test]
fn a_header_first_seen_under_a_condition_is_still_there_without_it() {
    let main = r#"
        #include "stdio.h"
        #ifdef LOCAL
        #include "debug.h"
        #elif 0
        #include "missing.h"
        #endif
        #include "once.h"
        #include "./once.h"
        #include <guarded.h>
        #if __has_include(<guarded.h>)
        int main() { printf("%d %d", once(), guarded()); }
        #endif"#;
    let project = tree(&[
        ("main.cpp", main),
        ("debug.h", "#pragma once\n#include \"once.h\"\n#include \"guarded.h\""),
        ("once.h", "#pragma once\n#include \"debug.h\"\nint once() { return 1; }"),
        ("lib/guarded.h", "#ifndef G\n#define G\n#include <guarded.h>\nint guarded() { return 2; }\n#endif"),
    ]);
    assert_same_behaviour(&project, "main.cpp", &[]);
    assert_same_behaviour(&project, "main.cpp", &["-DLOCAL"]);
    assert_eq!(reached(&project, "main.cpp"), ["main.cpp", "debug.h", "once.h", "lib/guarded.h"]);
}

#[test]
fn a_header_is_left_out_only_where_it_is_sure_to_need_local() {
    let holds_header = |condition: &str| {
        let main = format!("{condition}\n#include \"debug.h\"\n#endif");
        let project = tree(&[("main.cpp", main.as_str()), ("debug.h", "int marker;")]);
        splice(&project.path().join("main.cpp"), Syntax::C, &[], LocalOnly::LeftOut)
            .unwrap()
            .contains("marker")
    };
    for condition in [
        "#ifdef LOCAL",
        "#if LOCAL",
        "#if defined(LOCAL) && !defined(QUIET)",
        "#if X\n#elif (defined LOCAL)",
        "#ifndef LOCAL\n#else",
        "#if !defined(LOCAL) || X\n#elif Y",
        "#ifdef LOCAL\n#ifdef X\n#endif",
    ] {
        assert!(!holds_header(condition), "{condition}");
    }
    for condition in [
        "#ifndef LOCAL",
        "#ifdef LOCAL\n#else",
        "#ifdef LOCALE",
        "#if defined(LOCAL) || defined(X)",
        "#if LOCAL == 0",
        "#if LOCAL && X ? 0 : 1",
        "#if (LOCAL) + (1)",
        "#define LOCAL\n#ifdef LOCAL",
    ] {
        assert!(holds_header(condition), "{condition}");
    }
}

#[test]
fn a_rust_bundle_opens_with_the_solution() {
    let main = "#[macro_use]\nmod macros;\n/// Docs.\n#[allow(unused)]\npub(crate) mod late;\n#[cfg(LOCAL)]\nmod debug;\n\
        fn main() { println!(\"{}\", six!() * late::N); }";
    let project = tree(&[
        ("main.rs", main),
        ("macros.rs", "macro_rules! six { () => { 6 } }"),
        ("late.rs", "pub const N: u32 = six!() + 1;"),
        ("debug.rs", "fn marker() {}"),
    ]);
    assert_same_behaviour(&project, "main.rs", &[]);
    let text = splice(&project.path().join("main.rs"), Syntax::Rust, &[], LocalOnly::LeftOut).unwrap();
    assert!(
        text.split_once("fn main").unwrap().1.contains("/// Docs.\n#[allow(unused)]\npub(crate) mod late {")
    );
    assert!(!text.contains("marker"));
}

#[test]
fn only_the_rust_modules_that_nothing_uses_are_cut() {
    let main = "#[macro_use] mod macros; #[macro_use] mod idle_macros; mod kit; mod own { pub fn written() {} }\n\
        use kit::*;\n\
        fn main() { let sieve = Dsu.size() + 2u8.twice(); println!(\"{} {LIMIT} {:?}\", six!() + sieve, Dsu); }";
    let kit = "pub mod dsu; mod twice; pub mod sieve; pub mod limit; mod show; mod idle_show; mod tree; pub mod deep; mod io;\n\
        pub use self::dsu::Dsu; pub use self::twice::*; pub use self::sieve::*; pub use self::limit::*;\n\
        pub use self::tree::{Tree, Tree as Oak}; pub use std::io::Write;";
    let project = tree(&[
        ("main.rs", main),
        ("macros.rs", "macro_rules! six { () => { crate::kit::deep::six::N } }"),
        ("idle_macros.rs", "macro_rules! idle { () => { crate::kit::sieve::idle() } }"),
        ("kit/mod.rs", kit),
        (
            "kit/dsu.rs",
            "pub struct Dsu; impl Dsu { pub fn size(&self) -> u8 { 1 } } #[cfg(test)] mod tests { fn idle() {} }",
        ),
        (
            "kit/twice.rs",
            "pub trait Twice { fn twice(self) -> u8; } impl Twice for u8 { fn twice(self) -> u8 { self * 2 } }",
        ),
        ("kit/sieve.rs", "/// Docs.\npub fn idle() {}"),
        ("kit/limit.rs", "pub const LIMIT: u8 = 9;"),
        (
            "kit/show.rs",
            "use std::fmt::*; impl Debug for super::Dsu { fn fmt(&self, _: &mut Formatter) -> Result { Ok(()) } }",
        ),
        ("kit/idle_show.rs", "impl super::Tree { fn idle() {} }"),
        ("kit/tree.rs", "pub struct Tree; fn idle() {}"),
        ("kit/deep.rs", "pub mod six { pub const N: u8 = 6; } pub mod seven { fn idle() {} }"),
        ("kit/io.rs", "fn idle() {}"),
    ]);
    let lean = without_unused_modules(&bundled(&project, "main.rs").unwrap(), main).unwrap();
    assert!(!lean.contains("idle") && !lean.contains("Docs") && lean.contains("written"), "{lean}");
    assert_eq!(output(&tree(&[("main.rs", lean)]).path().join("main.rs"), &["--edition=2021"]), b"11 9 \n");
}

#[test]
fn rust_modules_are_found_inside_macros_and_past_long_chains() {
    let chain = ["1"; 5000].join(" + ");
    let main = format!("cfg_if! {{ if #[cfg(unix)] {{ mod inner; }} }}\nconst N: u32 = {chain};");
    let project = tree(&[("main.rs", &*main), ("inner.rs", "fn marker() {}")]);
    assert!(bundled(&project, "main.rs").unwrap().contains("marker"));
}

#[test]
fn headers_meant_to_repeat_do_repeat() {
    let main = r#"
        #ifndef AGAIN
        #define AGAIN
        #include <cstdio>
        #define SKIPPED_H
        #include "skipped.h"
        #include "once.h"
        #include "main.cpp"
        int main() { printf("%d", twice() + once
        #include "plus.h"
        #include "plus.h"
        #include "guarded.h"
        #undef G
        #include "guarded.h"
        ); }
        #else
        int twice() { return 1000; }
        #endif"#;
    let project = tree(&[
        ("main.cpp", main),
        ("skipped.h", "#ifndef SKIPPED_H\n#define SKIPPED_H\n#include \"once.h\"\n#endif"),
        ("once.h", "#pragma once\nint once = 100;"),
        ("plus.h", "+ 1 // continued \\\n"),
        ("guarded.h", "#if !defined(G)\n#define G\n+ 10\n#endif"),
    ]);
    assert_eq!(bundled_output(&project, "main.cpp", &[]), b"1122");
}

#[test]
fn a_shared_header_is_spliced_once() {
    let header = |n: usize| {
        let next = format!("#include \"{}.h\"\n", n + 1).repeat(if n < 40 { 2 } else { 0 });
        (format!("{n}.h"), format!("// Licence\n#ifndef H{n}\n#define H{n}\n{next}int value{n};\n#endif\n"))
    };
    let project = tree(&(0..=40).map(header).collect::<Vec<_>>());
    assert_eq!(bundled(&project, "0.h").unwrap().matches("int value").count(), 41);
}

#[test]
fn c_comments_and_literals_hide_nothing_and_stay_whole() {
    let main = r##"#include <cstdio>
#include <cmath>
/*
#include "no.h"
*/
// continued \
#include "no.h"
const char *raw = R"x(
#include "no.h" )"
)x", *plain = "/* \" \
#include \"no.h\"";
int big = 1'000; char quote = '"'; /* it's
#include "no.h" */
#if 0
don't
#endif
/* before */ # /* within */ inc\
lude "yes.h" /* after
*/
int main() { printf("%s %s %d %c %d", raw, plain, big, quote, yes); }"##;
    let project = tree(&[("main.cpp", main), ("yes.h", "#define yes 7"), ("cmath", "a compiled program")]);
    assert_same_behaviour(&project, "main.cpp", &[]);
    assert!(bundled(&project, "main.cpp").unwrap().contains("/* after\n*/"));
}

#[test]
fn files_may_be_saved_in_any_common_way() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let project = tree::<_, Vec<u8>>(&[
        ("main.cpp", b"\xef\xbb\xbf#include \"a.h\"\r\n#include \"gbk.h\"\r\nint main() { puts(s); }".into()),
        ("a.h", utf16("#pragma once\r\n#include <cstdio>\r\n")),
        ("gbk.h", b"// \xca\xaf\xd7\xd3\r\nconst char *s = \"\xd7\xd31\";".into()),
        ("main.rs", utf16("mod gbk;\r\nfn main() { print!(\"{}\", gbk::S) }")),
        ("gbk.rs", b"// \xca\xaf\xd7\xd3\r\npub const S: &str = \"a\r\nb\";".into()),
    ]);
    assert_eq!(bundled_output(&project, "main.cpp", &[]), b"\xd7\xd31\n");
    assert_eq!(bundled_output(&project, "main.rs", &[]), b"a\nb");
}

#[test]
fn errors_name_the_file_and_line() {
    let project = tree(&[
        ("lost.cpp", "#include \"a.h\""),
        ("a.h", "\n#include \"gone.h\""),
        ("cycle.cpp", "\n\n#include \"cycle.cpp\""),
        ("open.cpp", "\n/* int x;"),
        ("lost.rs", "#[cfg(test)] fn f() {}\nmod gone;"),
        ("cycle.rs", "#[path = \"cycle.rs\"]\nmod again;"),
        ("typo.rs", "mod m;\nfn f() { let = ; }"),
        ("open.rs", "\nconst S: &str = \"a;"),
        ("both.rs", "mod m;"),
        ("m.rs", ""),
        ("m/mod.rs", ""),
        ("chosen.rs", "#[cfg_attr(unix, path = \"m.rs\")] mod os;"),
    ]);
    for (name, place, cause) in [
        ("lost.cpp", "a.h:2:", "cannot find `gone.h`"),
        ("cycle.cpp", "cycle.cpp:3:", "includes itself"),
        ("open.cpp", "open.cpp:2:", "never closed"),
        ("lost.rs", "lost.rs:2:", "gone/mod.rs"),
        ("cycle.rs", "cycle.rs:2:", "contain itself"),
        ("typo.rs", "typo.rs:2:", "not valid Rust"),
        ("open.rs", "open.rs:2:", "unmatched"),
        ("both.rs", "both.rs:1:", "two files"),
        ("chosen.rs", "chosen.rs:1:", "cfg_attr"),
    ] {
        let error = bundled(&project, name).unwrap_err().to_string();
        assert!(error.contains(place) && error.contains(cause), "{error}");
        assert_eq!(reached(&project, name)[0], name);
    }
    fs::remove_file(project.path().join("lost.rs")).unwrap();
    assert_eq!(reached(&project, "lost.rs"), ["lost.rs"]);
}
