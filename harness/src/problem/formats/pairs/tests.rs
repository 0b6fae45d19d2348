use super::*;
use crate::support::fixture::tree;

/// What the first of these files is given in a folder of them all.
fn around(names: &str) -> Package {
    let home = tree(&names.split(' ').map(|name| (name, "")).collect::<Vec<_>>());
    near(&home.path().join(names.split(' ').next().unwrap())).unwrap().unwrap_or_default()
}

fn inputs(package: &Package) -> String {
    package.tests.iter().map(|test| files::name_of(&test.input)).collect::<Vec<_>>().join(" ")
}

#[test]
fn an_input_finds_its_answer_under_the_names_that_people_give() {
    let pairs = "in2=out2 input2=output2 in2=ans2 in_2.txt=out_2.txt 2_in.txt=2_out.txt 2-input=2-output \
        01=01.a 001.dat=001.ans 2.dat=2.sol 2.in=2.ok 2.in=2.res 2.i=2.o I.2=O.2 input.2=output.2 \
        Test01/PAIRS.INP=Test01/PAIRS.OUT 2/input.txt=2/output.txt 2/in=2/out inputs/big=outputs/big \
        input/2.txt=expected/2.txt in/2.in=out/2.out input2.txt=expected_output2.txt 2.in=2.expected \
        sampleInput2.txt=sampleOutput2.txt sample_input.txt=sample_output.txt ts1_input.txt=ts1_output.txt \
        test2.txt=test2_ans.txt input2.dat=output2.dat sum.in.1a=sum.out.1a 2.in=2.in.out in.txt=ans.txt \
        input.txt=output.txt in/opt_out.txt=out/opt_out.txt Out_of_time_input0.txt=Out_of_time_output0.txt";
    for (input, answer) in pairs.split(' ').filter_map(|pair| pair.split_once('=')) {
        let package = around(&format!("sol.py tests/{input} tests/{answer}"));
        let [test] = &package.tests[..] else { panic!("{input}: {package:?}") };
        assert!(test.input.ends_with(input), "{test:?}");
        assert!(test.answer.as_ref().is_some_and(|file| file.ends_with(answer)), "{test:?}");
        assert_eq!(package.warnings, [""; 0]);
    }
}

#[test]
fn tests_with_the_same_words_keep_their_own_answers() {
    let package = around("sol.py 1.in 1.out in1 out1 point_in.in point_in.ans point_out.in point_out.ans");
    let answers = package.tests.iter().filter_map(|test| test.answer.as_deref().map(files::name_of));
    assert_eq!(answers.collect::<Vec<_>>(), ["1.out", "out1", "point_in.ans", "point_out.ans"]);
    assert!(around("sol.py 1.in 1.out 1.expected").tests[0].answer.as_ref().unwrap().ends_with("1.expected"));
}

#[test]
fn what_looks_like_a_test_and_is_not_used_is_named() {
    for stray in
        "tests/in3 tests/q3.txt tests/3.in.gz tests/more.in.zip x.in tests.zip sol.py:tests".split(' ')
    {
        let package = around(&format!("sol.py tests/1.in tests/1.ans {stray}"));
        assert_eq!(inputs(&package), "1.in");
        assert!(package.warnings[0].contains(stray), "{package:?}");
    }
    assert!(around("sol.py in3").warnings[0].contains("in3"));
    let scratch = around("sol.py input.txt output.txt");
    assert!(scratch.tests.is_empty() && scratch.notes[0].contains("input.txt"), "{scratch:?}");
    let tidy = around("sol.py tests/1.in tests/1.ans tests/README.md tests/gen2.py fast_input.h notes.txt");
    assert!(tidy.warnings.is_empty() && tidy.notes.is_empty(), "{tidy:?}");
}

#[test]
fn a_solution_gets_its_own_tests_and_no_others() {
    for (names, expected) in [
        ("a.cpp b.py tests/a1.in tests/b1.in tests/b2.out", "a1.in"),
        ("c.cpp a.cpp tests/a1.in tests/b1.in", ""),
        ("b.cpp tests/a1.in tests/b1.in tests/c1.in", "b1.in"),
        ("B.cpp A.cpp tests/a/1.in tests/b/2.in", "2.in"),
        ("b.cpp a.cpp a/1.in b/2.in", "2.in"),
        ("b.cpp a.cpp tests/a1.in b1.in", "b1.in"),
        ("b.cpp a.cpp test/sample-a-1.in test/sample-b-1.in", "sample-b-1.in"),
        ("b.cpp a.cpp input_a1.txt input_b1.txt", "input_b1.txt"),
        ("b.cpp a.cpp in/a.txt in/b.txt", "b.txt"),
        ("B_Pears.cpp A_Apples.cpp a1.in b1.in", "b1.in"),
        ("1234B.cpp 1234A.cpp a1.in b1.in", "b1.in"),
        ("1500A.cpp 1234A.cpp 1234A_1.in 1500A_1.in", "1500A_1.in"),
        ("b.py abc300_a/1.in a.py abc300_b/2.in", "2.in"),
        ("c2.cpp c1.cpp c1_1.in c2_1.in", "c2_1.in"),
        ("c.cpp c2.cpp c_1.in c2_1.in", "c_1.in"),
        ("P1002.cpp P1001.cpp P1001_1.in P1002_1.in", "P1002_1.in"),
        ("task2.py task1.py tests/task1_1.in tests/task2_1.in", "task2_1.in"),
        ("pears.cpp apples.cpp tests/apples1.in tests/pears1.in", "pears1.in"),
        ("plums.cpp apples.cpp tests/apples1.in", ""),
        ("b_slow.py a.cpp b.cpp a1.in b1.in", "b1.in"),
    ] {
        let package = around(names);
        assert_eq!((inputs(&package).as_str(), &package.unreadable), (expected, &None), "{names}");
    }
}

#[test]
fn solutions_of_one_problem_share_its_tests() {
    for names in [
        "sol.cpp brute.py sol2.cpp gen.py tests/1.in tests/sol-1.in",
        "alice.cpp bob.cpp tests/1.in tests/found-1.in",
        "a.cpp a2.cpp a_slow.py tests/1.in tests/2.in",
        "brute.cpp sum.cpp sum1.in sum2.in",
        "sum.cpp max.py rand.py tests/max1.in tests/rand1.in",
        "sol.cpp tests/a/1.in tests/b/1.in",
        "a.cpp tests/s1.in tests/t1.in",
        "1.cpp tests/1.in tests/2.in",
        "a.cpp b.cpp problem.toml tests/1.in tests/2.in",
        "sol.cpp testcases/1.in examples/1.in data_structures/1.in",
    ] {
        let package = around(names);
        assert_eq!((package.tests.len(), &package.unreadable), (2, &None), "{names}");
    }
}

#[test]
fn tests_that_could_be_either_problems_stop_the_run() {
    for (names, candidates) in [
        ("a.cpp b.cpp test/sample-1.in", "a.cpp or b.cpp"),
        ("a.cpp b.cpp a1.in b1.in big.in", "a.cpp or b.cpp"),
        ("main.cpp a.cpp b.cpp a1.in b1.in", "a.cpp or b.cpp"),
        ("a.cpp a2.cpp a1.in a2.in", "a.cpp or a2.cpp"),
        ("1234A.cpp 1500A.cpp a1.in", "1234A.cpp or 1500A.cpp"),
        ("pears.cpp apples.cpp apples1.in 1.in", "apples.cpp or pears.cpp"),
    ] {
        let cause = around(names).unreadable.unwrap_or_default();
        assert!(cause.contains(candidates), "{names}: {cause}");
    }
}

#[test]
fn a_new_test_is_labelled_where_it_could_be_taken_for_another_problems() {
    for (names, label) in [
        ("a.cpp b.cpp", Some("a")),
        ("a.cpp tests/a1.in", Some("a")),
        ("sol.cpp brute.cpp", None),
        ("alice.cpp bob.cpp tests/1.in", None),
    ] {
        assert_eq!(around(names).label.as_deref(), label, "{names}");
    }
}
