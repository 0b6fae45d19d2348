use std::fs::{self, File};
use std::io::Write;
use std::time::Duration;

use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;
use crate::problem::Verdict::{Ac, Mle, Ole, Re, Tle, Wa};
use crate::support::fixture::tree;

/// The given files, and empty ones with the given names.
fn folder(empty: &str, files: &[(&str, &str)]) -> TempDir {
    tree(&empty.split_whitespace().map(|name| (name, "")).chain(files.iter().copied()).collect::<Vec<_>>())
}

fn opened(empty: &str, files: &[(&str, &str)]) -> Package {
    open(folder(empty, files).path()).unwrap()
}

/// Outright, or until a flag settles it.
#[track_caller]
fn assert_refused(result: Result<impl Into<Option<Package>>>, cause: &str) {
    let unsettled = |package: Option<Package>| package.unwrap().refusals[0].to_string();
    let message = result.map_or_else(|error| format!("{error:#}"), |package| unsettled(package.into()));
    assert!(message.contains(cause), "{message}");
}

/// Each test as `name=answer`.
fn pairing(package: &Package) -> String {
    let answer = |test: &StoredTest| test.answer.as_deref().map(files::name_of).unwrap_or_default();
    package.tests.iter().map(|test| format!("{}={}", test.name, answer(test))).collect::<Vec<_>>().join(" ")
}

fn built_in(package: &Package) -> Option<&crate::compare::Comparison> {
    if let Some(Checker::BuiltIn(comparison)) = &package.checker { Some(comparison) } else { None }
}

#[test]
fn pairs_are_found_under_every_common_naming() {
    for (names, expected) in [
        ("10.in 10.out 2.IN 2.Ans 1.in notes.md", "1= 2=2.Ans 10=10.out"),
        ("big/A.in big/a.out .git/1.in __MACOSX/1.in ._1.in", "big/A=a.out"),
        ("input1.txt output1.txt input.txt output.txt", "input1=output1.txt"),
        ("in/a.txt out/a.txt input/input00.txt output/output00.txt", "in/a=a.txt input/input00=output00.txt"),
        ("sum.in.1 sum.out.1 2.in.txt 2.out.txt 2.in.bak sol.out", "2=2.out.txt sum.1=sum.out.1"),
        ("1.in 1.sol 2.in 2.sol 2.ans 3.sol 1.in~ #4.in#", "1=1.sol 2=2.ans"),
        ("sum.in1 sum.out1 sum.in2 sum.ou2 3.txt 3.out", "3=3.out sum.1=sum.out1 sum.2=sum.ou2"),
        ("v1.2.in v1.2.ans output.in output.out", "output=output.out v1.2=v1.2.ans"),
    ] {
        assert_eq!(pairing(&opened(names, &[])), expected);
    }
    assert_eq!(pairing(&opened("a.in a.ans", &[("a.out", "\x7fELF")])), "a=a.ans");
    assert!(opened("1.in checker.cpp", &[]).unnamed_checker.unwrap().ends_with("checker.cpp"));
}

#[test]
fn doubtful_pairs_are_refused() {
    for (names, cause) in [
        ("1.in 1.ans 1.out", "two answers"),
        ("1.in 1.IN 1.ans", "letter case"),
        ("1.in 1.out 2.out", "2.out is an answer with no input"),
        ("big.ans", "big.ans is an answer with no input"),
        ("a/problem.yaml b/problem.yaml", "a is a package"),
    ] {
        assert_refused(open(folder(names, &[]).path()), cause);
    }
}

#[test]
fn one_input_finds_its_answer() {
    let home = folder("1.in 1.out 2.in 3.out case.txt", &[]);
    assert_eq!(pairing(&open(&home.path().join("1.in")).unwrap()), "1=1.out");
    assert_eq!(pairing(&open(&home.path().join("case.txt")).unwrap()), "case=");
    assert_refused(open(&home.path().join("4.in")), "cannot read tests from");
}

#[test]
fn a_source_takes_the_tests_that_are_its_own() {
    for (names, source, expected) in [
        ("a.cpp test/sample-1.in test/sample-1.out x.in", "a.cpp", Some("sample-1=sample-1.out")),
        ("a.cpp tests/1.in samples/1.in", "a.cpp", Some("tests/1= samples/1=")),
        ("a.cpp b.cpp a1.in b1.in b2.out", "a.cpp", Some("a1=")),
        ("a.cpp other/1.in tests/it.rs 1.out", "a.cpp", None),
        (
            "problem.yaml data/secret/1.in submissions/accepted/a.py",
            "submissions/accepted/a.py",
            Some("secret/1="),
        ),
        ("problem.yaml data/secret/1.in generators/a.py", "generators/a.py", None),
    ] {
        let found = beside(&folder(names, &[]).path().join(source)).unwrap();
        assert_eq!(found.as_ref().map(pairing).as_deref(), expected, "{names}");
    }
}

#[test]
fn cph_prefers_the_file_saved_for_this_path() {
    let home = folder("a.cpp .cph/.keep", &[]);
    let source = home.path().join("a.cpp");
    let save = |hash: &str, more: &str| {
        let json = format!(r#"{{"tests": [{{"input": "1", "output": "2"}}], "memoryLimit": 64, {more}}}"#);
        fs::write(home.path().join(format!(".cph/.a.cpp_{hash}.prob")), json).unwrap();
    };
    save(&"0".repeat(32), r#""timeLimit": 1000"#);
    let moved = beside(&source).unwrap().unwrap();
    assert_eq!((moved.time_limit, moved.memory_limit), (Some(Duration::from_secs(1)), Some(64 << 20)));
    assert_eq!(fs::read(moved.tests[0].answer.as_ref().unwrap()).unwrap(), b"2");
    save(&"1".repeat(32), r#""timeLimit": 2000"#);
    assert_refused(beside(&source), "remove the stale one");
    save(&cph::hash(&source), r#""interactive": true"#);
    assert_refused(beside(&source), "interactive");
    save(&cph::hash(&source), r#""customCheckerPath": "check.py""#);
    assert_refused(beside(&source), "customCheckerPath");
    assert_eq!(cph::hash(Path::new("abc")), "900150983cd24fb0d6963f7d28e17f72");
}

/// Opens a zip of these names, once `damage` has had its bytes.
fn open_zipped(names: &str, damage: impl Fn(&mut Vec<u8>)) -> Result<Package> {
    let home = TempDir::new().unwrap();
    let path = home.path().join("tests.zip");
    let mut zip = ZipWriter::new(File::create(&path).unwrap());
    for name in names.split(' ') {
        if let Some((link, target)) = name.split_once("->") {
            zip.add_symlink(link, target, SimpleFileOptions::default()).unwrap();
        } else {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(&[b'\n'; 1000]).unwrap();
        }
    }
    zip.finish().unwrap();
    let mut bytes = fs::read(&path).unwrap();
    damage(&mut bytes);
    fs::write(&path, bytes).unwrap();
    open(&path)
}

/// Overwrites a field of the first entry of a zip's directory.
fn set_field(offset: usize, value: u32) -> impl Fn(&mut Vec<u8>) {
    move |bytes| {
        let at = memchr::memmem::find(bytes, b"PK\x01\x02").unwrap() + offset;
        bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
    }
}

#[test]
fn zips_are_read_as_folders() {
    let plain = open_zipped(r"sum/1.in sum\1.out __MACOSX/sum/._1.in sum/.DS_Store", |_| ()).unwrap();
    assert_eq!((pairing(&plain).as_str(), &plain.tests_folder), ("sum/1=1.out", &None));
    assert_eq!(fs::read(&plain.tests[0].input).unwrap().len(), 1000);
    let package = open_zipped("a/b/problem.yaml a/b/data/secret/1.in __MACOSX/a/._b", |_| ()).unwrap();
    assert_eq!((package.layout, pairing(&package).as_str()), ("Kattis package", "secret/1="));
}

#[test]
fn broken_and_hostile_zips_are_refused() {
    const CHECKSUM: usize = 16;
    const SIZE: usize = 24;
    for name in ["../1.in", "/1.in", r"a\..\..\1.in", r"C:\1.in"] {
        assert_refused(open_zipped(name, |_| ()), "leaves its folder");
    }
    let rename = |bytes: &mut Vec<u8>| {
        let names: Vec<_> = memchr::memmem::find_iter(bytes, b"2.in").collect();
        names.into_iter().for_each(|at| bytes[at] = b'1');
    };
    assert_refused(open_zipped("1.in 2.in", rename), "the same name");
    assert_refused(open_zipped("1.in->other", |_| ()), "symbolic link");
    assert_refused(open_zipped("1.ans", |_| ()), "tests.zip/1.ans is an answer");
    assert_refused(open_zipped("1.in", |bytes| bytes.truncate(40)), "corrupt");
    assert_refused(open_zipped("1.in", set_field(CHECKSUM, 7)), "`1.in`");
    assert_refused(open_zipped("1.in", set_field(SIZE, 10)), "`1.in`");
    assert_refused(open_zipped("1.in", set_field(SIZE, 3 << 30)), "more than 2 GB");
}

#[test]
fn hydro_gives_limits_by_case_subtask_and_problem() {
    let config = "time: 500\nmemory: 64m\nfilename: sum\nsubtasks:\n\
        - {time: 2s, cases: [{input: a.in, output: a.txt}, {input: b.in, output: a.txt, time: 30m, memory: 1g}]}\n\
        - {time: 2s, cases: [{input: a.in, output: a.txt}, {input: b.in, output: a.txt}]}";
    let package = opened("a.in b.in a.txt", &[("config.yaml", config)]);
    assert_eq!(pairing(&package), "a=a.txt b=a.txt b#2=a.txt");
    let times = [package.time_limit, package.tests[0].time_limit, package.tests[1].time_limit];
    assert_eq!(times, [500, 2000, 30].map(|ms| Some(Duration::from_millis(ms))));
    assert_eq!((package.memory_limit, package.tests[1].memory_limit), (Some(64 << 20), Some(1 << 30)));
    assert_eq!(built_in(&package), Some(&"lines".parse().unwrap()));
    assert_eq!(package.file_io, Some(("sum.in".into(), "sum.out".into())));

    assert_eq!(opened("problem.yaml testdata/1.in", &[]).layout, "Hydro package");
    assert!(!is_package(folder("", &[("config.yaml", "theme: dark")]).path()));
}

#[test]
fn hydro_refuses_by_name() {
    for (config, cause) in [
        ("type: submit_answer", "`type: submit_answer` is not supported"),
        ("checker_type: lemon", "`checker_type: lemon`"),
        ("checker_type: testlib\nchecker: wcmp", "`wcmp`"),
        ("checker_type: testlib\nchecker: {file: ../chk.cc, lang: auto}", "leaves its folder"),
        ("type: interactive", "`interactor` is not given"),
        ("time: 1s\nmulti_pass: 2", "`multi_pass`"),
        ("time: 1s\nuser_extra_files: [lib.h]", "`user_extra_files`"),
        ("time: 1s\ntime_limit_rate: {py: 3}", "`time_limit_rate`"),
        ("cases: [{input: 9.in}]", "`9.in` is missing"),
        ("time: soon", "`soon` is not a time"),
        ("time: 1s\ncases: 3", "line 2"),
    ] {
        assert_refused(open(folder("1.in", &[("config.yaml", config)]).path()), cause);
    }
}

const POLYGON_FILES: &str = "tests/01 tests/01.a tests/02 tests/02.a files/check.cpp slow.cpp main.cpp";
const POLYGON: &str = r#"<problem><names><name language="english" value="Sum"/></names>
<judging input-file="input.txt" output-file="" run-count="1"><testset name="tests">
  <time-limit>1500</time-limit><memory-limit>67108864</memory-limit><test-count>2</test-count>
  <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
</testset></judging>
<files><resources><file path="files/testlib.h"></file></resources></files>
<assets><checker type="testlib"><source path="files/check.cpp"/></checker><solutions>
  <solution tag="time-limit-exceeded"><source path="slow.cpp"/></solution>
  <solution tag="do-not-run"><source path="draft.cpp"/></solution>
  <solution tag="lucky"><source path="slow.cpp"/></solution>
  <solution tag="main"><source path="main.cpp"/></solution>
</solutions></assets></problem>"#;

#[test]
fn polygon_gives_tests_limits_and_tags() {
    let package = opened(POLYGON_FILES, &[("problem.xml", POLYGON)]);
    assert_eq!(
        (package.title.as_deref(), pairing(&package).as_str()),
        (Some("Sum"), "tests/01=01.a tests/02=02.a")
    );
    assert_eq!(
        (package.time_limit, package.memory_limit),
        (Some(Duration::from_millis(1500)), Some(64 << 20))
    );
    assert_eq!(
        (package.tests[0].time_limit, package.file_io),
        (None, Some(("input.txt".into(), String::new())))
    );
    let [main, slow, lucky] = &package.submissions[..] else { panic!("{:?}", package.submissions) };
    assert_eq!(main.expectation, Expectation { permitted: vec![Ac], required: vec![Ac] });
    assert_eq!(slow.expectation, Expectation { permitted: vec![Ac, Tle], required: vec![Tle] });
    assert_eq!(lucky.source, Err("the tag `lucky` is not supported".into()));
}

#[test]
fn polygon_refuses_by_name() {
    for (from, to, cause) in [
        (">2<", ">3<", "`tests/03` is missing"),
        (r#"run-count="1""#, r#"run-count="2""#, "more than once"),
        ("</file>", r#"<assets><asset name="solution"/></assets></file>"#, "a grader"),
        ("files/check.cpp", "../check.cpp", "leaves its folder"),
        ("tests/%02d<", "/tests/%02d<", "leaves its folder"),
        ("tests/%02d<", "tests/01<", "needs a number"),
        ("<time-limit>1500</time-limit>", "", "<testset> on line 2 has no <time-limit>"),
        ("</judging>", "", "cannot read"),
    ] {
        assert_refused(
            open(folder(POLYGON_FILES, &[("problem.xml", &POLYGON.replace(from, to))]).path()),
            cause,
        );
    }
}

const MODERN: &str = "problem_format_version: 2025-09\n";

#[test]
fn kattis_tests_inherit_flags_from_their_groups() {
    let package = opened(
        "data/sample/1.in data/sample/1.ans data/secret/2.in data/secret/10.in data/secret/g/a.in \
         data/secret/g/a-b.in data/invalid_input/1.in input_validators/v.ctd",
        &[
            ("problem.yaml", "validator_flags: case_sensitive\nlimits: {time_multiplier: 3, output: 16}"),
            ("data/secret/testdata.yaml", "output_validator_flags: float_tolerance 1e-6"),
            ("data/secret/g/a.yaml", "output_validator_args: [float_tolerance, 1e-2]"),
        ],
    );
    assert_eq!(pairing(&package), "sample/1=1.ans secret/10= secret/2= secret/g/a= secret/g/a-b=");
    let flags = |more: &str| Some(format!("kattis case_sensitive {more}").parse().unwrap());
    assert_eq!((built_in(&package).cloned(), &package.tests[0].comparison), (flags(""), &None));
    assert_eq!(package.tests[3].comparison, flags("float_tolerance 1e-2"));
    assert_eq!(package.tests[4].comparison, flags("float_tolerance 1e-6"));
    assert_eq!((package.memory_limit, package.output_limit), (Some(2 << 30), Some(16 << 20)));
    let limit = |ms| package.derived_time_limit.unwrap().limit(Duration::from_millis(ms)).as_secs_f64();
    assert_eq!([limit(0), limit(1000), limit(1001)], [1.0, 3.0, 4.0]);
    assert_eq!(
        package.idle_validators,
        ["input_validators/v.ctd is not used: Checktestdata is not supported"]
    );
}

#[test]
fn kattis_programs_get_their_arguments() {
    let package = opened(
        "data/secret/1.in output_validator/v.cc output_validator/v.h input_validators/bounds.py",
        &[
            (
                "problem.yaml",
                &format!("{MODERN}type: [interactive]\nlimits: {{time_limit: 1.5}}\nconstants: {{n: 5}}"),
            ),
            (
                "data/secret/test_group.yaml",
                "output_validator_args: [a b]\ninput_validator_args: {bounds: [9]}",
            ),
        ],
    );
    let interactor = package.interactor.unwrap();
    assert_eq!((files::name_of(&interactor.source).as_str(), interactor.args), ("v.cc", vec!["a b".into()]));
    assert_eq!(package.validators[0].args, ["9"]);
    assert_eq!((package.time_limit, package.derived_time_limit), (Some(Duration::from_millis(1500)), None));
    let domjudge = opened("problem.yaml", &[("domjudge-problem.ini", "name=A\ntimelimit = '3'")]);
    assert_eq!(domjudge.time_limit, Some(Duration::from_secs(3)));
}

#[test]
fn kattis_promises_follow_the_version_and_the_rules() {
    let names = "submissions/accepted/many/a.cc submissions/accepted/many/b.cc submissions/other/a.py \
        submissions/run_time_error/a.py submissions/time_limit_exceeded/a.py";
    let legacy = opened(names, &[("problem.yaml", "")]);
    assert!(legacy.submissions[0].source.as_ref().unwrap_err().contains("several source files (a.cc, b.cc)"));
    assert_eq!(legacy.submissions[1].expectation.required, [Mle, Ole, Re]);
    assert_eq!(legacy.submissions[2].expectation.permitted, [Ac, Wa, Tle, Ole]);
    assert!(legacy.notes[0].contains("other/a.py is not run"));
    assert!(
        opened(names, &[("problem.yaml", "type: scoring")]).submissions[2]
            .expectation
            .permitted
            .contains(&Re)
    );

    let with_rules =
        |rules| opened(names, &[("problem.yaml", MODERN), ("submissions/submissions.yaml", rules)]);
    let modern =
        with_rules("run_time_error: {permitted: [RTE]}\nother/*.{py,cc}: {required: [TLE], authors: A}");
    assert_eq!(modern.submissions[1].expectation.required, [Tle]);
    assert_eq!(modern.submissions[2].expectation.permitted, [Mle, Ole, Re]);
    assert_eq!(modern.submissions[3].expectation.permitted, [Ac, Tle]);
    for (rules, cause) in [
        ("time_limit_exceeded/*: {message: slow}", "`message`"),
        ("time_limit_exceeded/*: {secret: {message: slow}}", "`secret`"),
        ("time_limit_exceeded/*: {permitted: [WA]}", "contradict"),
        ("time_limit_exceeded/*: {required: [AC]}", "two separate"),
    ] {
        assert!(with_rules(rules).submissions.pop().unwrap().source.unwrap_err().contains(cause), "{rules}");
    }
}

#[test]
fn kattis_starts_a_folder_of_scripts_at_its_entry_point() {
    let names = "problem.yaml submissions/accepted/a/main.py submissions/accepted/a/other.py";
    for (rules, main) in [("", "main.py"), ("accepted/a: {entrypoint: other.py}", "other.py")] {
        let package = opened(names, &[("submissions/submissions.yaml", rules)]);
        assert!(package.submissions[0].source.as_ref().unwrap().ends_with(main));
    }
}

#[test]
fn kattis_refuses_by_name() {
    for (settings, file, contents, cause) in [
        ("type: [multi-pass]", "x", "", "`multi-pass` is not supported"),
        ("type: submit-answer", "x", "", "`submit-answer`"),
        ("problem_format_version: 2031-01", "x", "", "2031-01"),
        ("validator_flags: float_tolerance", "x", "", "needs a number"),
        ("limits: {memory: 0}", "x", "", "`limits.memory`"),
        ("validation: custom", "x", "", "the package has none"),
        ("", "output_validators/v.py", "", "lacks `validation: custom`"),
        ("", "include/java/Main.java", "", "adding these files"),
        ("", "data/secret/testdata.yaml", "grading: custom", "custom grader"),
        ("", "data/secret/2.ans", "", "2.ans is an answer with no input"),
        ("constants: {n: 5}", "submissions/accepted/a.py", "print({{n}})", "`constants`"),
    ] {
        let package = folder("data/secret/1.in", &[("problem.yaml", settings), (file, contents)]);
        assert_refused(open(package.path()), cause);
    }
}

/// Each as `name points (what it needs)`.
fn subtasks(package: &Package) -> String {
    let spell =
        |own: &crate::problem::Subtask| format!("{} {} ({})", own.name, own.points, own.needs.join(" "));
    package.subtasks.iter().map(spell).collect::<Vec<_>>().join(", ")
}

#[test]
fn hydro_shares_out_the_points_that_are_not_stated() {
    let config = "subtasks:\n\
        - {score: 21, cases: [{input: 1.in}]}\n\
        - {if: [1], type: sum, cases: [{input: 1.in}, {input: 2.in}]}\n\
        - {cases: [{input: 2.in}]}";
    let package = opened("1.in 2.in", &[("config.yaml", config)]);
    assert_eq!(subtasks(&package), "1 21 (), 2 39 (1), 3 40 ()");
    assert_eq!(package.subtasks[1].tests, [("1".into(), 19.0), ("2".into(), 20.0)]);
    let by_names = opened("a1-1.in a1-2.in a2-1.in", &[("config.yaml", "subtasks: [{id: 2, score: 70}]")]);
    assert_eq!(subtasks(&by_names), "1 30 (), 2 70 ()");
}

#[test]
fn polygon_gives_groups_and_the_commands_of_missing_tests() {
    let tests = r#"<tests><test group="a" points="5"/><test group="a" points="7"/><test group="b" cmd="gen 'x y' 3"/></tests>
        <groups><group name="a" points-policy="each-test"/><group name="b" points="88" points-policy="complete-group">
        <dependencies><dependency group="a"/></dependencies></group></groups></testset>"#;
    let generator = r#"<executables><executable><source path="gen.py" type="python.pypy3"/></executable></executables></files>"#;
    let xml = POLYGON.replace(">2<", ">3<").replace("</testset>", tests).replace("</files>", generator);
    let package = opened(POLYGON_FILES, &[("problem.xml", &xml), ("gen.py", "")]);
    assert_eq!(subtasks(&package), "a 12 (), b 88 (a)");
    let making = package.tests[2].making.clone().unwrap();
    assert_eq!(
        (making.arguments, vec![making.generator]),
        (vec!["x y".into(), "3".into()], package.for_pypy)
    );
}

#[test]
fn kattis_groups_become_subtasks_in_both_versions() {
    let names = "data/sample/1.in data/secret/a/1.in data/secret/a/2.in data/secret/b/1.in";
    let legacy = |root, secret| {
        opened(
            names,
            &[
                ("problem.yaml", "type: scoring"),
                ("data/testdata.yaml", root),
                ("data/secret/testdata.yaml", secret),
                ("data/secret/a/testdata.yaml", "accept_score: 30\ngrader_flags: min"),
                ("data/secret/b/testdata.yaml", "accept_score: 70\ngrader_flags: min"),
            ],
        )
    };
    let usual = "on_reject: continue\ngrader_flags: ignore_sample";
    assert_eq!(subtasks(&legacy(usual, "")), "a 30 (), b 70 ()");
    assert_eq!(subtasks(&legacy(usual, "on_reject: break")), "a 30 (), b 70 (a)");
    assert_eq!(subtasks(&legacy("", "")), "sample 1 (), a 30 (sample), b 70 (sample a)");
    assert!(legacy(usual, "grader_flags: max").warnings[0].contains("no scores"));
    let modern = opened(
        names,
        &[
            ("problem.yaml", &format!("{MODERN}type: scoring")),
            ("data/secret/a/test_group.yaml", "max_score: 30\nscore_aggregation: sum"),
            ("data/secret/b/test_group.yaml", "max_score: 70\nrequire_pass: [sample, secret/a]"),
        ],
    );
    assert_eq!(subtasks(&modern), "sample 0 (), a 30 (), b 70 (sample a)");
}

#[test]
fn kattis_warns_of_stray_keys_and_keeps_a_tolerance_from_integers() {
    let with = |settings, answer| {
        opened("data/secret/1.in", &[("problem.yaml", settings), ("data/secret/1.ans", answer)])
    };
    assert!(with("validator_flag: x", "").warnings[0].contains("did you mean `validator_flags`"));
    for (answer, checker) in [("Case #1: 0.5", "kattis float_tolerance 1e-6"), ("Case #1: 5", "kattis")] {
        let package = with("output_validator_flags: float_tolerance 1e-6", answer);
        assert_eq!((built_in(&package), package.warnings.len()), (Some(&checker.parse().unwrap()), 1));
    }
}
