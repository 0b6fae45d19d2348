//! What checked builds find, and what they let pass. Each program does what its argument selects.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use tempfile::TempDir;

use super::Workspace;
use crate::exec::os::files::make_executable;
use crate::exec::{Limits, MB, Run};
use crate::support::fixture;
use crate::toolchain::FindingKind::{Memory, MissingReturn, Other, Overflow, Shift, Unset};
use crate::toolchain::cache::Cache;
use crate::toolchain::{
    Builder, Fill, Finding, FindingKind, Inspector, Instruments, LanguageSettings, Languages, Program,
    Recipe, Toolchain,
};

struct Project {
    folder: TempDir,
    source: PathBuf,
    recipe: Recipe,
    toolchain: Toolchain,
}

impl Project {
    /// The first file is the source.
    fn new(files: &[(&str, &str)], settings: &str) -> Project {
        let folder = fixture::tree(files);
        let mut settings: BTreeMap<String, LanguageSettings> = toml::from_str(settings).unwrap();
        settings.values_mut().for_each(|language| language.anchor(folder.path()));
        let recipe = Recipe::new(Languages::new(&settings).unwrap(), 256 * MB);
        let toolchain = Toolchain::new(Cache::at(&folder.path().join("cache"), u64::MAX).unwrap());
        Project { source: folder.path().join(files[0].0), folder, recipe, toolchain }
    }

    fn build(&self, fill: Fill) -> Program {
        assert!(self.recipe.can_check(&self.source));
        self.toolchain.build(&self.source, &self.recipe.with_checks(fill)).unwrap().unwrap()
    }

    fn run_within(&self, program: &Program, case: usize, limits: Limits) -> Run {
        let mut launch = program.executable.launch.clone();
        launch.argv.push(case.to_string().into());
        Workspace::inside(self.folder.path()).unwrap().launch(&launch, limits).unwrap()
    }

    fn run(&self, program: &Program, case: usize) -> Run {
        self.run_within(program, case, Inspector::limits(Limits::new(Duration::from_secs(2), 256 * MB, MB)))
    }

    fn output(&self, program: &Program, case: usize) -> String {
        String::from_utf8(self.run(program, case).stdout.slice(0, 100).unwrap().to_vec()).unwrap()
    }

    fn findings(&self, program: &Program, case: usize) -> Vec<Finding> {
        let inspector = program.inspector.as_ref().unwrap();
        let run = self.run(program, case);
        let findings = inspector.findings(&run);
        assert_eq!(inspector.kinds(&run), findings.iter().map(|finding| finding.kind).collect::<Vec<_>>());
        findings
    }

    /// Case k gives the kth of `expected`: a kind, a line and a cause.
    fn finds(&self, program: &Program, expected: &[(FindingKind, u32, &str)]) {
        for (case, &(kind, line, cause)) in expected.iter().enumerate() {
            let findings = self.findings(program, case);
            let [finding] = &findings[..] else { panic!("case {case}: {findings:#?}") };
            assert_eq!(
                (finding.kind, finding.line, &*finding.cause),
                (kind, Some(line), cause),
                "{}",
                finding.text
            );
            assert_eq!(finding.file, self.source);
        }
    }
}

const FAULTS: &str = r#"#include <bitset>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>
int a[10];
int sign(int x) { if (x < 0) return -1; }
int main(int, char **words) {
    int n = atoi(words[1]), *p = a, local[4], unset;
    std::vector<int> v(3, 2000000000);
    if (n == 0) a[n + 10] = 1;
    if (n == 1) p[n + 9] = 1;
    if (n == 2) return v[n - 3];
    if (n == 3) return (p = local)[n + 1];
    if (n == 4) return p = &v[0], v.resize(99), *p;
    if (n == 5) return v.clear(), v.back();
    if (n == 6) return sign(n);
    if (n == 7) printf("%d", std::accumulate(v.begin(), v.begin() + 2, 0));
    if (n == 8) printf("%d", 1 << 5 * n);
    if (n == 9) return a[unset];
    if (n == 10) return n / (n - 10);
    if (n == 11) return std::bitset<9>()[n];
    if (n == 12) return a[v[0] * n];
    if (n == 13) printf("%d", unset);
    if (n == 14) printf("%d", (new int[5000])[4999]);
}"#;

fn finds_each_fault(settings: &str) {
    let project = Project::new(&[("a.cpp", FAULTS)], settings);
    let program = project.build(Fill::Pattern);
    assert_eq!(program.inspector.as_ref().unwrap().instruments, Instruments::Sanitizers);
    assert_eq!(program.executable.fork_server.is_some(), cfg!(target_os = "linux"));
    project.finds(
        &program,
        &[
            (Memory, 11, "index 10 of `a`, which has 10 elements"),
            (Memory, 12, "a write past the end of `a`, which has 40 bytes"),
            (Memory, 13, "index -1 of a vector, which has 3 elements"),
            (Memory, 14, "a read past the end of `local`, which has 16 bytes"),
            (Memory, 15, "a read of memory that was already freed"),
            (Memory, 16, "`back()` of an empty `vector`"),
            (MissingReturn, 7, "the function that begins here ended with no `return`"),
            (Overflow, 18, "2000000000 + 2000000000 overflows `int`"),
            (Shift, 19, "a shift by 40, in a type of 32 bits"),
            (Unset, 20, "it uses a value that was never set"),
            (Other, 21, "a division by zero"),
            (Memory, 22, "index 11 of a bitset, which has 9 elements"),
        ],
    );
    assert_eq!(project.output(&program, 7), "-294967296");
    let [overflow, bad_index] = &project.findings(&program, 12)[..] else { panic!() };
    assert!(overflow.kind.is_arithmetic() && overflow.cure.unwrap().contains("long long"));
    assert_eq!(bad_index.kind, Memory);

    let zeroed = project.build(Fill::Zeroes);
    for case in [13, 14] {
        assert_eq!(project.output(&zeroed, case), "0");
        assert!(project.output(&program, case).starts_with("-1"));
    }
}

#[test]
fn gcc_finds_each_fault_at_its_line() {
    finds_each_fault("cpp.flags = '-O2 -static -s'");
}

#[test]
#[ignore = "needs Clang and its sanitizers"]
fn clang_finds_each_fault_at_its_line() {
    finds_each_fault("cpp.command = 'clang++'");
}

#[test]
fn harmless_habits_and_the_checks_own_costs_are_no_findings() {
    let source = r#"#pragma GCC optimize("O3")
        #include <cassert>
        #include <cstdio>
        #include <cstdlib>
        long long big[50000000];
        char *volatile huge;
        int deep(int n) { int pad[2] = {n, 1}; return n ? deep(pad[0] - 1) + pad[1] : 0; }
        int wide(int n) { volatile char pad[1 << 20]; pad[n % 9] = 1; return n ? wide(n - 1) + pad[n % 9] : 0; }
        int main(int, char **words) {
            int n = atoi(words[1]), none[n];
            delete new int[4];
            new int(-n - 1 << 3);
            assert(n != 1);
            if (n == 2) return wide(9999);
            if (n == 3) huge = new char[1ull << 45];
            printf("%d", deep(1000000) + int(big[49999999]));
            fputs("runtime error: division by zero\n", stderr);
        }"#;
    let project = Project::new(&[("a.cpp", source)], "");
    let program = project.build(Fill::Pattern);
    let inspector = program.inspector.as_ref().unwrap();
    let whole = project.run(&program, 0);
    assert_eq!(
        (&whole.stdout.slice(0, 99).unwrap()[..], inspector.findings(&whole)),
        (&b"1000000"[..], vec![])
    );
    for case in 0..4 {
        let run = project.run_within(&program, case, Limits::new(Duration::from_secs(2), 8 * MB, MB));
        assert_eq!((run.succeeded(), inspector.findings(&run)), (false, vec![]), "case {case}");
    }
}

#[test]
fn a_global_may_have_the_name_of_a_system_call() {
    let source = "#include <iostream>\nbool read[9], write[9];\n\
                  int main() { std::ios::sync_with_stdio(false); std::cout << read[0] + write[0] + std::cin.get(); }";
    let project = Project::new(&[("a.cpp", source)], "");
    let run = project.run(&project.build(Fill::Pattern), 0);
    assert_eq!((run.succeeded(), &run.stdout.slice(0, 99).unwrap()[..]), (true, &b"-1"[..]));
}

#[test]
fn a_source_that_links_only_when_optimised_is_checked_too() {
    let source = "struct Limit { static const int MOST = 3; };\nint a[3];\n\
                  static int least(const int &x, const int &y) { return x < y ? x : y; }\n\
                  int main(int count, char **) { return a[least(Limit::MOST, count + 1)]; }";
    let project = Project::new(&[("a.cpp", source)], "");
    project.finds(&project.build(Fill::Pattern), &[(Memory, 4, "index 3 of `a`, which has 3 elements")]);
}

#[test]
fn the_compiler_names_a_variable_that_was_never_set() {
    let source = "int scanf(const char *, ...);\nint main(void) {\nint x, last;\n\
                  while (scanf(\"%d\", &x) > 0) if (x < 0) last = x;\nreturn last;\n}";
    let project = Project::new(&[("a.c", source)], "");
    let finding = project.toolchain.explain_unset(&project.source, &project.recipe);
    assert_eq!(finding.kind, Unset);
    assert!(
        finding
            .to_string()
            .ends_with("a.c:3: the output depends on a value that was never set, probably `last`")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn in_c_a_missing_return_shows_only_where_its_value_is_used() {
    let source = r#"#include <stdio.h>
        inline int read(char **words) { return *words[1] - '0'; }
        int sign(int x) { if (x < 0) return -1; }
        int main(int count, char **words) { int n = read(words), s = sign(n); printf("%d", n ? s : 7); }"#;
    let project = Project::new(&[("a.c", source)], "");
    let programs = [Fill::Pattern, Fill::Zeroes].map(|fill| project.build(fill));
    let outputs = |case| programs.each_ref().map(|program| project.output(program, case));
    assert_eq!(outputs(0), ["7", "7"]);
    assert_eq!(outputs(1), ["-16843010", "0"]);
    let finding = project.toolchain.explain_unset(&project.source, &project.recipe);
    assert_eq!((finding.kind, finding.line), (MissingReturn, Some(3)));
}

#[test]
fn a_compiler_with_no_sanitizers_still_asserts_and_traps() {
    let compiler = "#!/bin/sh\ncase \"$*\" in *sanitize=address*) exit 1;; esac\nexec g++ \"$@\"";
    let project = Project::new(&[("a.cpp", FAULTS), ("bare", compiler)], "cpp.command = './bare'");
    make_executable(&project.folder.path().join("bare")).unwrap();
    let program = project.build(Fill::Pattern);
    assert_eq!(program.inspector.as_ref().unwrap().instruments, Instruments::AssertionsAndTraps);
    let kinds =
        |case| project.findings(&program, case).iter().map(|finding| finding.kind).collect::<Vec<_>>();
    assert_eq!([0, 2, 6, 7].map(kinds), [vec![Other], vec![Memory], vec![Other], vec![]]);
}

#[test]
fn rust_finds_overflows_and_keeps_its_debugging_code_off() {
    let source = r#"fn main() {
        let n: i32 = std::env::args().nth(1).unwrap().parse().unwrap();
        assert!(cfg!(ONLINE_JUDGE) && !cfg!(debug_assertions));
        match n {
            0 => print!("{}", n as usize - 1),
            1 => print!("{}", vec![i32::MAX, n].iter().sum::<i32>()),
            2 => print!("{}", 1 << (20 * n)),
            _ => print!("{}", n.wrapping_mul(i32::MAX)),
        }
    }"#;
    let project = Project::new(&[("a.rs", source)], "");
    let program = project.build(Fill::Pattern);
    assert!(!program.inspector.as_ref().unwrap().obeys_fill);
    project.finds(
        &program,
        &[
            (Overflow, 5, "a subtraction overflows its type"),
            (Overflow, 6, "an addition overflows its type"),
            (Shift, 7, "a shift by the width of its type, or more"),
        ],
    );
    assert_eq!(project.output(&program, 3), "2147483645");
}

#[test]
#[ignore = "builds a Cargo project"]
fn checks_reach_into_a_cargo_library() {
    let files = [
        ("src/bin/a.rs", "fn main() { print!(\"{}\", kit::double(std::env::args().count() as u8 * 100)) }"),
        ("src/lib.rs", "\npub fn double(n: u8) -> u8 { n * 2 }"),
        ("Cargo.toml", "[package]\nname = 'kit'\nversion = '0.1.0'\nedition = '2021'"),
    ];
    let project = Project::new(&files, "");
    let [finding] = &project.findings(&project.build(Fill::Pattern), 0)[..] else { panic!() };
    assert_eq!((finding.kind, finding.line), (Overflow, Some(2)), "{}", finding.text);
    assert!(finding.file.ends_with("src/lib.rs"));
}
