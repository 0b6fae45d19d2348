//! The build cache never lies, and rebuilds nothing that has not changed.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use crate::common::{Ran, Sandbox, eventually};

const PRINT: &str = "#include <stdio.h>\nint main(void) { printf(\"%d\", (int)VALUE); }";

fn output(sandbox: &Sandbox, arguments: &str) -> String {
    sandbox.judge(&format!("run {arguments}")).exits(0).stdout.clone()
}

/// Puts a script in the compiler's place. It notes each build in `builds`, and then runs `body`.
fn wrap_compiler(sandbox: &Sandbox, language: &str, body: &str) {
    let script = format!(
        "#!/bin/sh\nhere=$(dirname \"$0\")\n[ \"$1\" = --version ] && exec cat \"$here/version\"\necho \"$*\" >> \"$here/builds\"\n{body}"
    );
    sandbox.write("cc", script);
    sandbox.write("version", "1");
    sandbox.write("builds", "");
    fs::set_permissions(sandbox.path("cc"), fs::Permissions::from_mode(0o755)).unwrap();
    sandbox.write("judge.toml", format!("[language.{language}]\ncommand = './cc'"));
}

fn builds(sandbox: &Sandbox) -> usize {
    sandbox.read("builds").lines().count()
}

#[test]
fn every_included_file_is_in_the_key() {
    let sandbox = Sandbox::new(&[
        ("a.c", format!("#include \"outer.h\"\n{PRINT}")),
        ("b.c", format!("#define NAME \"lib/inner.h\"\n#include NAME\n{PRINT}")),
        ("outer.h", "#include \"inner.h\"".into()),
        ("a.rs", "mod m; fn main() { print!(\"{}{}\", m::V, include_str!(\"text\")); }".into()),
    ]);
    for value in 1..=2 {
        sandbox.write("lib/inner.h", format!("#define VALUE {value}"));
        assert_eq!(output(&sandbox, "a.c --include lib"), value.to_string());
        assert_eq!(output(&sandbox, "b.c"), value.to_string());
    }
    sandbox.write("inner.h", "#define VALUE 3");
    assert_eq!(output(&sandbox, "a.c --include lib"), "3");
    for (value, text) in [(1, "a"), (2, "a"), (2, "b")] {
        sandbox.write("m.rs", format!("pub const V: u8 = {value};"));
        sandbox.write("text", text);
        assert_eq!(output(&sandbox, "a.rs"), format!("{value}{text}"));
    }
}

#[test]
fn flags_and_the_compilers_version_are_in_the_key() {
    let source = format!("#ifndef VALUE\n#define VALUE 1\n#endif\n{PRINT}");
    let sandbox = Sandbox::new(&[("a.c", &source)]);
    wrap_compiler(&sandbox, "c", "exec gcc \"$@\"");
    assert_eq!((output(&sandbox, "a.c"), builds(&sandbox)), ("1".into(), 1));
    sandbox.write("a.c", &source);
    assert_eq!((output(&sandbox, "a.c"), builds(&sandbox)), ("1".into(), 1));
    sandbox.write("version", "2");
    assert_eq!((output(&sandbox, "a.c"), builds(&sandbox)), ("1".into(), 2));
    sandbox.write("judge.toml", sandbox.read("judge.toml") + "\nflags = '-DVALUE=5'");
    assert_eq!((output(&sandbox, "a.c"), builds(&sandbox)), ("5".into(), 3));
}

#[test]
fn a_save_during_a_build_is_not_cached_as_the_old_text() {
    let [one, two] = [1, 2].map(|value| format!("#define VALUE {value}\n{PRINT}"));
    let sandbox = Sandbox::new(&[("a.c", &one), ("next", &two)]);
    wrap_compiler(&sandbox, "c", "[ -e \"$here/next\" ] && mv \"$here/next\" \"$here/a.c\"; exec gcc \"$@\"");
    assert_eq!(output(&sandbox, "a.c"), "2");
    sandbox.write("a.c", one);
    assert_eq!(output(&sandbox, "a.c"), "1");
}

#[test]
fn a_kill_or_a_full_disk_in_mid_build_leaves_the_cache_sound() {
    let sandbox = Sandbox::new(&[("a.c", format!("#define VALUE 7\n{PRINT}")), ("stall", String::new())])
        .with_own_cache();
    let body = r#"if [ -e "$here/stall" ]; then echo half > product/main; touch "$here/stalled"; sleep 100; fi
        if [ -e "$here/full" ]; then exec gcc "$@" -MF /dev/full; fi
        exec gcc "$@""#;
    wrap_compiler(&sandbox, "c", body);
    let mut harness = sandbox.command("run a.c").spawn().unwrap();
    eventually("the build began", || sandbox.path("stalled").exists());
    harness.kill().and_then(|()| harness.wait()).unwrap();
    eventually("the build folder is gone", || {
        fs::read_dir(sandbox.cache.join("workshop")).unwrap().count() == 0
    });

    fs::rename(sandbox.path("stall"), sandbox.path("full")).unwrap();
    if cfg!(target_os = "linux") {
        sandbox.judge("run a.c").exits(2).says("No space left").omits("CE");
    }
    fs::remove_file(sandbox.path("full")).unwrap();
    assert_eq!(output(&sandbox, "a.c"), "7");

    let entry = fs::read_dir(sandbox.cache.join("builds")).unwrap().next().unwrap().unwrap();
    fs::write(entry.path().join("main"), "cut short").unwrap();
    assert_eq!(output(&sandbox, "a.c"), "7");
}

#[test]
fn harnesses_share_a_cache_that_keeps_to_its_cap() {
    let sandbox = Sandbox::empty().with_own_cache();
    let start = |value: u32| {
        sandbox
            .command(&format!("run {value}.c"))
            .env("JUDGE_CACHE_LIMIT", "2MB")
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
    };
    (0..6).for_each(|value| {
        sandbox.write(
            &format!("{value}.c"),
            format!("#define VALUE {value}\nchar ballast[1 << 20] = {{1}};\n{PRINT}"),
        )
    });
    for round in [&[0, 0, 0, 1, 1, 2][..], &[3, 0, 4, 1], &[5]] {
        let running: Vec<_> = round.iter().map(|&value| (value, start(value).unwrap())).collect();
        for (value, child) in running {
            assert_eq!(Ran::from(child.wait_with_output().unwrap()).exits(0).stdout, value.to_string());
        }
    }
    assert_eq!(fs::read_dir(sandbox.cache.join("builds")).unwrap().count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn the_big_header_is_precompiled_after_the_second_build_and_hides_nothing() {
    let program = |lead: &str, value| {
        format!("{lead}\nint main() {{ std::cout << std::vector<int>({value}).size(); }}")
    };
    let sandbox = Sandbox::empty().with_own_cache();
    wrap_compiler(&sandbox, "cpp", r#"g++ -H "$@" 2> "$here/headers" || ! grep error "$here/headers" >&2"#);
    for (value, precompiles, uses) in [(1, 0, false), (2, 1, false), (3, 1, true)] {
        sandbox.write("a.cpp", program("#include <bits/stdc++.h>\n#include <bits/stdc++.h>", value));
        assert_eq!(output(&sandbox, "a.cpp"), value.to_string());
        assert_eq!(sandbox.read("builds").matches("c++-header").count(), precompiles);
        assert_eq!(sandbox.read("headers").starts_with("! "), uses);
    }
    let before = builds(&sandbox);
    assert_eq!((output(&sandbox, "a.cpp"), builds(&sandbox)), ("3".into(), before));
    sandbox.write(
        "a.cpp",
        program("#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>\n__gnu_debug::vector<int> checked;", 4),
    );
    assert_eq!(output(&sandbox, "a.cpp"), "4");
    sandbox.write("a.cpp", program("// no bits/stdc++.h here\n#include <iostream>", 5));
    sandbox.judge("run a.cpp").exits(1).says("CE");
}

#[test]
fn awkward_paths_work() {
    let mut sandbox = Sandbox::new(&[
        ("a b/'解' $x.cpp", format!("#include \"v #$.h\"\n{PRINT}")),
        ("a b/v #$.h", "#define VALUE 4".into()),
    ]);
    sandbox.write("a b/-解 2.rs", "fn main() { print!(\"5\"); }");
    sandbox.cache = sandbox.path("缓存, \"{dir}\" it's");
    assert_eq!(output(&sandbox, r#""a b/'解' \$x.cpp""#), "4");
    assert_eq!(output(&sandbox, "'a b/-解 2.rs'"), "5");
}

#[test]
fn the_jvm_gets_a_class_archive_after_its_second_run() {
    if crate::common::has("javac") {
        let source = r#"class A { public static void main(String[] a) {
            System.out.print(java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments().toString().contains(".jsa")); } }"#;
        let sandbox = Sandbox::new(&[("a.java", source)]).with_own_cache();
        assert_eq!([(); 3].map(|()| output(&sandbox, "a.java --time-limit 10")), ["false", "false", "true"]);
    }
}
