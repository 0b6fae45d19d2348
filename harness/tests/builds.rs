//! The build cache never lies, and rebuilds nothing that has not changed.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use crate::common::{Ran, Sandbox, eventually, has};

const PRINT: &str = "#include <stdio.h>\nint main(void) { printf(\"%d\", (int)VALUE); }";

fn output(sandbox: &Sandbox, arguments: &str) -> String {
    sandbox.judge(&format!("run {arguments}")).exits(0).stdout.clone()
}

/// Puts a script in the compiler's place. It notes each compilation in `builds`, and then runs `body`.
/// Links and questions go straight to the real compiler.
fn wrap_compiler(sandbox: &Sandbox, language: &str, body: &str) {
    let compiler = if language == "c" { "gcc" } else { "g++" };
    let script = format!(
        r#"#!/bin/sh
        here=$(dirname "$0")
        [ "$1" = --version ] && exec cat "$here/version"
        case " $* " in *" -c "*) ;; *) exec {compiler} "$@" ;; esac
        echo "$*" >> "$here/builds"
        {body}"#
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
#[ignore = "takes seconds, and is left to CI"]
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
#[ignore = "takes seconds, and is left to CI"]
fn a_header_that_appears_makes_a_new_build() {
    let tested = |test: &str| {
        format!("#define NAME <sub/v.h>\n#if {test}\n#include NAME\n#else\n#define VALUE 0\n#endif")
    };
    let sandbox = Sandbox::new(&[
        ("tests.c", format!("{}\n{PRINT}", tested("__has_include(<sub/v.h>)"))),
        ("computes.c", format!("{}\n{PRINT}", tested("__has_include(NAME)"))),
        ("nests.c", format!("#include <outer.h>\n{PRINT}")),
        ("last/outer.h", tested("__has_include (\"sub/v.h\")")),
        ("judge.toml", "[language.c]\nflags = '-isystem last'".into()),
    ]);
    let all_print = |value: u32| {
        for name in ["tests.c", "computes.c", "nests.c"] {
            let ran = sandbox.shell(&format!("CPATH=first:second judge run {name}"));
            assert_eq!(ran.exits(0).stdout, value.to_string(), "{name}");
        }
    };
    all_print(0);
    for (value, folder) in [(1, "second"), (2, "first")] {
        sandbox.write(&format!("{folder}/sub/v.h"), format!("#define VALUE {value}"));
        all_print(value);
    }
}

#[test]
fn the_variables_that_rust_reads_are_in_the_key() {
    let sandbox =
        Sandbox::new(&[("a.rs", r#"fn main() { print!("{}{:?}", env!("ONE"), option_env!("TWO")); }"#)]);
    for (variables, printed) in [("ONE=a", "aNone"), ("ONE=b", "bNone"), ("ONE=b TWO=", "bSome(\"\")")] {
        assert_eq!(sandbox.shell(&format!("{variables} judge run a.rs")).exits(0).stdout, printed);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn only_a_name_that_clashes_costs_the_static_link_and_nothing_is_compiled_twice() {
    let sandbox = Sandbox::empty();
    wrap_compiler(&sandbox, "cpp", "exec g++ \"$@\"");
    let source = r#"#include <fstream>
        #include <iostream>
        bool NAME[9];
        int main() {
            std::string maps;
            std::getline(std::ifstream("/proc/self/maps"), maps, '\0');
            std::cout << NAME[0] << (maps.find("libc.so") == maps.npos ? " static" : " dynamic");
        }"#;
    let printed = ["visited", "read", "syscall"].map(|name| {
        sandbox.write("a.cpp", source.replace("NAME", name));
        output(&sandbox, "a.cpp")
    });
    assert_eq!(printed, ["0 static", "0 dynamic", "0 dynamic"]);
    assert_eq!(builds(&sandbox), 3);
}

#[test]
fn a_grader_in_the_flags_is_linked_and_in_the_key() {
    let sandbox = Sandbox::new(&[
        ("a.c", "int solve(void) { return 10; }"),
        ("judge.toml", "[language.c]\nflags = '-O2 ./grader.c -lm'"),
    ]);
    for value in 1..=2 {
        sandbox.write("grader.c", format!("int solve(void);\n#define VALUE solve() + {value}\n{PRINT}"));
        assert_eq!(output(&sandbox, "a.c"), format!("1{value}"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_disk_that_fills_is_neither_a_verdict_nor_a_cached_build() {
    let sandbox = Sandbox::new(&[
        ("a.c", format!("#define VALUE 7\n{PRINT}")),
        ("a.rs", "fn main() { print!(\"7\"); }".into()),
    ]);
    if !has("unshare") || !has("mount") {
        return;
    }
    let probe = sandbox.shell("mkdir small; LC_ALL=C unshare -rm mount -t tmpfs none small");
    // The kernel's ways to refuse a user a namespace or a mount. Nothing that could be installed cures these.
    let refusals = ["not permitted", "permission denied", "no space left"];
    if refusals.iter().any(|refusal| probe.stderr.to_lowercase().contains(refusal)) {
        return crate::common::say_skipped(&format!(
            "no user may mount a small disk: {}",
            probe.stderr.trim()
        ));
    }
    probe.exits(0);
    let script = r#"export JUDGE_CACHE=small
        for source in a.c a.rs; do for size in 8k 300k 700k; do
            mount -t tmpfs -o size=$size none small
            judge run $source; echo -n "$? "
            mount -o remount,size=99m small
            judge run $source; echo
        done; done"#;
    sandbox.write("script", script);
    assert_eq!(sandbox.shell("unshare -rm bash script").omits("CE").stdout, "2 7\n".repeat(6));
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
        fs::read_dir(sandbox.cache.join("staging")).unwrap().count() == 0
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
#[ignore = "takes seconds, and is left to CI"]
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

/// Saves `a.cpp` until its leading block is precompiled, and gives what it printed, the same each time.
#[track_caller]
fn precompiled_output(sandbox: &Sandbox, source: &str) -> String {
    let printed = [1, 2, 3].map(|save| {
        // Each save moves the block down a line.
        sandbox.write("a.cpp", format!("{}{source}", "// saved\n".repeat(save)));
        output(sandbox, "a.cpp --include lib")
    });
    assert!(sandbox.read("builds").lines().last().unwrap().contains("block.h"));
    assert_eq!([&printed[0]; 3], printed.each_ref());
    printed[0].clone()
}

fn with_logged_cpp(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new(files).with_own_cache();
    wrap_compiler(&sandbox, "cpp", "exec g++ -Winvalid-pch -Werror=invalid-pch \"$@\"");
    sandbox
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_precompiled_block_makes_the_program_that_its_text_would() {
    let source = r#"#pragma GCC optimize("Ofast")
        #ifndef LOCAL
        #pragma GCC target("popcnt")
        #else
        #pragma pack(2)
        #endif
        #include <cassert>
        #include <cstdio>
        using namespace std;
        #define int long long
        #include <atcoder/packed>
        #include "near.h"
        struct Pair { char a; int b; };
        signed main() {
            printf("%zu %d %s", sizeof(Pair), NEAR, __FILE__ + sizeof __FILE__ - 6);
        #if defined __POPCNT__ || defined __FAST_MATH__
            printf(" with the pragmas' macros");
        #endif
            volatile double zero = 0;
            printf(" %d", __builtin_isnan(zero / zero));
        }"#;
    let sandbox = with_logged_cpp(&[("lib/atcoder/packed", "#pragma pack(1)"), ("near.h", "#define NEAR 5")]);
    let printed = precompiled_output(&sandbox, source);
    assert_eq!(sandbox.shell("g++ -O2 -I lib ./a.cpp && ./a.out").stdout, printed);
    assert!(printed.starts_with("9 5 a.cpp"), "{printed}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_precompiled_block_follows_its_headers_and_keeps_its_lines() {
    let source = "#include <bits/functexcept.h>\n#define TWICE(x) 2 * x.y\n#include <atcoder/value>\n";
    let sandbox = with_logged_cpp(&[("lib/atcoder/value", "#define VALUE 1")]);
    assert_eq!(precompiled_output(&sandbox, &format!("{source}int n;\n{PRINT}")), "1");

    sandbox.write("a.cpp", format!("\n\n\n\n{source}int n = TWICE(n);"));
    sandbox.judge("run a.cpp --include lib").exits(1).says("a.cpp:6:").says("a.cpp:8:").omits("block");

    // While a header is being edited, the part of the block before it serves.
    sandbox.write("a.cpp", format!("{source}int n;\n{PRINT}"));
    for value in 2..=3 {
        sandbox.write("lib/atcoder/value", format!("#define VALUE {value}"));
        assert_eq!(output(&sandbox, "a.cpp --include lib"), value.to_string());
    }
    assert!(sandbox.read("builds").lines().last().unwrap().contains("block.h"));
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_slip_is_compiled_once_and_a_newer_feature_until_it_works() {
    let sandbox = with_logged_cpp(&[]);
    for (body, code, compilations) in [
        ("return anss;", 1, 1),
        ("return x;", 1, 1),
        ("return 0", 1, 1),
        ("std::string().pushback('a');", 1, 1),
        ("extern int undefined; return undefined;", 1, 1),
        ("return std::string().starts_with('a');", 0, 2),
        ("return 1 <=> 2 > 0;", 0, 2),
        ("return requires { 1; } - 1;", 0, 2),
        ("return std::string().contains('a');", 0, 3),
    ] {
        sandbox.write("builds", "");
        sandbox.write("a.cpp", format!("#include <compare>\n#include <string>\nint main() {{ {body} }}"));
        sandbox.judge("run a.cpp").exits(code);
        assert_eq!(builds(&sandbox), compilations, "{body}");
    }
    sandbox.write("a.cpp", "#include <bit>\nint main() { return std::popcount(0u) + anss; }");
    sandbox.judge("run a.cpp").exits(1).says("anss").omits("not a member");
}

#[test]
fn rust_tries_the_next_edition_only_where_that_may_help() {
    let sandbox = Sandbox::new(&[
        ("slip.rs", "fn main() { anss }"),
        ("chain.rs", "fn main() { if let Some(n) = Some(1) && n > 0 { print!(\"{n}\") } }"),
        ("judge.toml", "[language.rust]\ncommand = './rustc'"),
        ("rustc", "#!/bin/sh\n[ $1 = -vV ] || echo >> \"$(dirname \"$0\")/builds\"\nexec rustc \"$@\""),
    ]);
    sandbox.shell("chmod +x rustc; judge run slip.rs").exits(1);
    assert_eq!(builds(&sandbox), 1);
    assert_eq!(output(&sandbox, "chain.rs"), "1");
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
#[ignore = "takes seconds, and is left to CI"]
fn the_jvm_gets_a_class_archive_after_its_second_run() {
    if has("javac") {
        let source = r#"class A { public static void main(String[] a) {
            System.out.print(java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments().toString().contains(".jsa")); } }"#;
        let sandbox = Sandbox::new(&[("a.java", source)]).with_own_cache();
        assert_eq!([(); 3].map(|()| output(&sandbox, "a.java --time-limit 10")), ["false", "false", "true"]);
    }
}
