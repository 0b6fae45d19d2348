//! Packages as the judges and their own tools see them.

use serde_json::json;

use crate::cms::{self, STREAMS, score_without};
use crate::common::{Sandbox, has};
use crate::docs::setters_task;
use crate::pack::{FORMATS, problem, summing};

/// Accepts the answer in silence. It needs C++20, and has a name that the C library has too.
const SILENT_CHECKER: &str = "#include <compare>\n#include <initializer_list>\n#include <cstdio>\nlong read[2];\n\
    int main(int, char **paths) {\nfor (int i : {0, 1}) if (fscanf(fopen(paths[2 + i], \"r\"), \"%ld\", read + i) != 1) return 2;\n\
    return read[0] <=> read[1] != 0; }";

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_packages_scores_survive_in_every_format() {
    let in_groups = cms::task(STREAMS, &[]);
    let with_partial_marks = cms::task(STREAMS, &[("task/check/checker.sh", cms::HALVING)]);
    let summed =
        cms::task(STREAMS, &[("task/check/checker.sh", cms::HALVING), ("task/gen/GEN", "1\n3\n3\n40")]);
    for (sandbox, scores) in
        [(in_groups, json!([0, 30])), (with_partial_marks, json!([50, 65])), (summed, json!([75, 87.5]))]
    {
        let scores_in = |package: &str| json!([3, 40].map(|input| score_without(&sandbox, package, input)));
        assert_eq!(scores_in("task"), scores);
        for format in FORMATS {
            sandbox.judge(&format!("pack task --format {format} --out {format}")).exits(0);
            assert_eq!(scores_in(format), scores, "{format}");
        }
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_checker_rules_in_hydros_words_under_a_standard_that_compiles_it() {
    let script = "#!/bin/sh\n[ \"$(cat \"$2\")\" = \"$(cat \"$3\")\" ]";
    let sandbox = problem("", &[("check.cpp", SILENT_CHECKER), ("check.sh", script)]);
    for (checker, standard, setting) in
        [("check.cpp", "c++20", "lang: cc.cc20"), ("check.sh", "c++14", "checker: checker.cc")]
    {
        sandbox
            .judge(&format!("pack --checker testlib:{checker} --format hydro --out {standard} --count 2"))
            .exits(0);
        assert!(sandbox.read(&format!("{standard}/config.yaml")).contains(setting));
        sandbox
            .shell(&format!("cd {standard} && g++ -Wall -Werror -std={standard} -o checker checker.cc"))
            .exits(0);
        for (output, words) in [("3", "ok "), ("4", "wrong answer ")] {
            let ran = sandbox.shell(&format!(
                "cd {standard}; echo {output} > got; ./checker sample-1.in got sample-1.out"
            ));
            assert_eq!(ran.stderr, words);
        }
    }
}

#[test]
fn the_statement_and_its_pictures_go_in() {
    let statement = "# Sum\r\n\r\nAdd $a_i$ & stop. ![a drawing](pictures/sum.png)";
    let sandbox =
        problem("title = '50% off'", &[("statement.md", statement), ("pictures/sum.png", "\u{89}PNG\r\n")]);
    for (format, folder, file, text) in [
        ("kattis-2025", "statement", "problem.en.md", "Add $a_i$ & stop."),
        (
            "kattis",
            "problem_statement",
            "problem.en.tex",
            "\\problemname{50\\% off}\n%% plainproblemname: 50% off\n\nAdd $a_i$ \\& stop.",
        ),
    ] {
        sandbox.judge(&format!("pack --format {format} --out {format} --count 2")).exits(0);
        assert!(sandbox.read(&format!("{format}/{folder}/{file}")).starts_with(text));
        assert_eq!(sandbox.read(&format!("{format}/{folder}/pictures/sum.png")), "\u{89}PNG\r\n");
    }
}

/// A book problem, a task with subtasks, and that with a checker, each packed as `packed/task`.
fn packed(format: &str) -> [Sandbox; 3] {
    let pack = |sandbox: Sandbox, arguments: &str| {
        sandbox.judge(&format!("pack {arguments} --format {format} --out packed/task --count 12")).exits(0);
        sandbox
    };
    let subtasks = "[wrong]\n'narrow.c' = 30\n[[subtask]]\npoints = 30\ninput = 'n: 1..9; a[n]: 1..9'\n[[subtask]]\npoints = 70";
    let files = [("narrow.c", &*summing("a %= 10")), ("check.cpp", SILENT_CHECKER)];
    [
        pack(Sandbox::empty(), "bzoj1874"),
        pack(problem(subtasks, &files), ""),
        pack(problem(subtasks, &files), "--checker testlib:check.cpp"),
    ]
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn problemtools_finds_no_error_in_a_legacy_package() {
    if !has("verifyproblem") {
        return;
    }
    let (graded, commands) = setters_task();
    graded
        .shell(&commands.replace("kattis-2025", "kattis").replace("longestpath.zip", "packed/task"))
        .exits(0);
    // To check a statement, it needs LaTeX.
    let statement = if which::which("lualatex").is_ok() { "statement" } else { "" };
    for sandbox in packed("kattis").into_iter().chain([graded]) {
        let verify = format!(
            "TMPDIR=/tmp verifyproblem packed/task -p config data graders submissions validators {statement}"
        );
        sandbox.shell(&verify).exits(0).says(" 0 errors");
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn bapctools_finds_no_error_in_a_2025_package() {
    if !has("bt") {
        return;
    }
    // It has no scoring, and refuses every key that is about that.
    let without_scores = "sed -i 's/^type: scoring/type: pass-fail/' problem.yaml; \
        find data -name test_group.yaml -exec sed -i '/^max_score\\|^score_aggregation\\|^require_pass/d' {} +; \
        find data -name test_group.yaml -empty -delete; \
        [ ! -f submissions/submissions.yaml ] || sed -i '/^  score:/,+2d' submissions/submissions.yaml";
    for sandbox in packed("kattis-2025") {
        let commands = "export TMPDIR=$PWD/../tmp; mkdir $TMPDIR; bt validate --no-bar --input && bt run --no-bar --no-generate";
        let scratch = tempfile::tempdir().unwrap();
        let copy = format!("cp -r packed/task {0}; cd {0}/task", scratch.path().display());
        sandbox.shell(&format!("{copy}; {without_scores}; {commands}")).exits(0).says("accepted/");
    }
}
