//! Function-style tasks, where a grader is built with each solution.

use crate::common::{Sandbox, has, sampled};

/// A compiler, a grader, and a solution that gives the sum. Each has the file's name first.
const TASKS: [(&str, [&str; 2], [&str; 2]); 7] = [
    (
        "gcc",
        [
            "graders/grader.c",
            "#include <stdio.h>\n#include \"add.h\"\nstatic int a, b;\nint main() { scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }",
        ],
        [
            "add.c",
            "#include \"add.h\"\n#define printf none\nstatic int a;\nint add(int x, int y) { return a + x + y; }",
        ],
    ),
    (
        "g++",
        [
            "graders/grader.cpp",
            "#include <cstdio>\n#include <add.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }",
        ],
        ["add.cpp", "#include \"add.h\"\nint add(int x, int y) { return x + y; }"],
    ),
    (
        "python3",
        ["grader.py", "import sys\nfrom add import add\nprint(add(*map(int, sys.stdin.read().split())))"],
        [
            "add.py",
            "calls = []\ndef add(x, y):\n    calls.append(1)\n    return (x + y) * len(calls)\nif __name__ == '__main__':\n    print('alone')",
        ],
    ),
    (
        "rustc",
        [
            "grader.rs",
            "mod add;\nfn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();\nlet all: Vec<i32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();\nprintln!(\"{}\", add::add(all[0], all[1])); }",
        ],
        ["add.rs", "pub fn add(x: i32, y: i32) -> i32 { x + y }"],
    ),
    (
        "javac",
        [
            "grader.java",
            "public class grader { public static void main(String[] words) { var in = new java.util.Scanner(System.in);\nSystem.out.println(add.add(in.nextInt(), in.nextInt())); } }",
        ],
        [
            "add.java",
            "public class add { static int add(int x, int y) { return x + y; }\npublic static void main(String[] words) {} }",
        ],
    ),
    (
        "go",
        [
            "graders/main.go",
            "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(add(a, b)) }",
        ],
        ["add.go", "package main\nfunc add(x int, y int) int { return x + y }"],
    ),
    (
        "kotlinc",
        [
            "grader.kt",
            "fun main() { val (a, b) = readln().split(\" \").map { it.toInt() }; println(add(a, b)) }",
        ],
        ["add.kt", "fun add(x: Int, y: Int) = x + y"],
    ),
];

fn task(grader: [&str; 2], solution: [&str; 2]) -> Sandbox {
    let settings = format!("solution = '{}'\ngrader = ['{}']\ninput = 'a b: 1..99'", solution[0], grader[0]);
    Sandbox::new(&[
        ("problem.toml", &*settings),
        grader.into(),
        solution.into(),
        ("graders/add.h", "int add(int, int);"),
        ("tests/1.in", "2 3\n"),
        ("tests/1.ans", "5\n"),
    ])
}

/// The wrong one lies beside the right one, whose name is the one that the grader uses.
#[test]
fn the_grader_calls_the_solution_that_is_judged() {
    for (_, grader, solution @ [name, text]) in
        sampled(TASKS).into_iter().filter(|(compiler, ..)| has(compiler))
    {
        let sandbox = task(grader, solution);
        let wrong = name.replace("add", "wrong");
        sandbox.write(&wrong, text.replace("x + y", "x + y + x - x % 50"));
        sandbox.judge(&format!("test --reference {name} --cases 60")).exits(0);
        let report = sandbox.report(&format!("stress {wrong} --reference {name}"));
        assert_eq!(sandbox.failing_input(&report), "50 1\n", "{wrong}");
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_graded_solution_is_bundled_and_packed() {
    for (_, grader, solution) in TASKS[..6].iter().filter(|(compiler, ..)| has(compiler)) {
        let sandbox = task(*grader, *solution);
        sandbox.judge("bundle").exits(0).says("x + y");
        sandbox.judge("pack --out out --count 3").exits(0);
        sandbox.judge("pack --out hydro --format hydro").exits(2).says("a grader cannot go into");
    }
}

#[test]
fn what_is_wrong_with_a_grader_is_no_verdict() {
    let (_, grader, solution) = TASKS[0];
    let sandbox = task(grader, solution);
    sandbox.write(
        "whole.c",
        "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); }",
    );
    sandbox.judge("test --reference whole.c --cases 40").exits(0);
    assert_eq!(sandbox.report("test whole.c")["verdict"], "CE");

    sandbox.write("add.rs", TASKS[3].2[1]);
    sandbox.judge("test add.rs").exits(2).says("no grader for rust, only for c");
    sandbox.judge("test --grader missing.c").exits(2).says("there is no grader missing.c");
    sandbox.judge("test --grader whole.c --grader graders/grader.c").exits(2).says("are both graders for c");
    sandbox.write(grader[0], "int main( {");
    sandbox.judge("test").exits(2).says("the grader cannot be used").says("grader.c:1");
}
