//! Sources that lie in a Cargo project.

use crate::common::Sandbox;

const SUM: &str = r#"use contest::read;
fn main() { println!("{}", adder::add(read!(), read!())); }"#;

fn project(dependencies: &str, files: &[(&str, &str)]) -> Sandbox {
    let manifest = format!(
        "[package]\nname = 'contest'\nversion = '0.1.0'\nedition = '2021'\n[dependencies]\n{dependencies}"
    );
    let usual = [("Cargo.toml", &*manifest), ("tests/1.in", "2\n3\n"), ("tests/1.ans", "5\n")];
    Sandbox::new(&[&usual, files].concat())
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn own_libraries_are_built_in_any_role_and_go_into_the_bundle() {
    let sandbox = project(
        "adder = { path = 'adder' }",
        &[
            ("adder/Cargo.toml", "[package]\nname = 'adder'\nversion = '0.1.0'\nedition = '2021'"),
            ("adder/src/lib.rs", "pub fn add(a: u8, b: u8) -> u8 { a + b }"),
            (
                "src/lib.rs",
                "pub mod io;\n#[macro_export]\nmacro_rules! read { () => { $crate::io::number() } }",
            ),
            (
                "src/io.rs",
                "pub fn number() -> u8 { std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap() }",
            ),
            ("src/bin/a.rs", SUM),
            ("src/bin/or.rs", r#"fn main() { println!("{}", contest::read!() | contest::read!()); }"#),
        ],
    );
    sandbox.judge("test src/bin/a.rs --tests tests").exits(0);
    let hunt = sandbox.report("stress src/bin/or.rs --reference src/bin/a.rs --input 'a: 1..99; b: 1..99'");
    assert_eq!(sandbox.failing_input(&hunt), "1\n1\n");

    let bundle = sandbox.judge("bundle src/bin/a.rs").exits(0).omits("note:").stdout.clone();
    Sandbox::new(&[("a.rs", &*bundle), ("1.in", "2\n3\n"), ("1.ans", "5")]).judge("test a.rs").exits(0);

    sandbox.write("adder/src/lib.rs", "pub fn add(a: u8, b: u8) -> u8 { a * b }");
    assert_eq!(sandbox.report("test src/bin/a.rs --tests tests")["verdict"], "WA");
    sandbox.write("adder/src/lib.rs", "\npub fn add(a: u8, b: u8) -> u8 { oops }");
    sandbox.judge("test src/bin/a.rs --tests tests").exits(1).says("does not compile").says("lib.rs:2");
}

#[test]
#[ignore = "downloads proconio"]
fn crates_from_a_registry_stay_out_of_the_bundle() {
    let source = |sign| {
        format!(
            "#[proconio::fastout]\nfn main() {{ proconio::input! {{ a: u32, b: u32 }} println!(\"{{}}\", a {sign} b); }}"
        )
    };
    let sandbox = project(
        "proconio = { version = '0.5', features = ['derive'] }",
        &[("src/bin/a.rs", &source('+')), ("src/bin/or.rs", &source('|'))],
    );
    sandbox.judge("test src/bin/a.rs --tests tests").exits(0);
    let hunt = sandbox.report("stress src/bin/or.rs --reference src/bin/a.rs --input 'a b: 1..99'");
    assert_eq!(sandbox.failing_input(&hunt), "1 1\n");
    let ran = sandbox.judge("bundle src/bin/a.rs");
    assert_eq!(ran.exits(0).says("the judge must have proconio").stdout.trim_end(), source('+'));
}
