//! Each hint that names a flag, a key or a command, followed to see that it cures what it says.

use crate::common::{Ran, Sandbox, has, sampled};

/// What the scripts below can use. `sol` prints its input, and so does `ref`.
const TOOLS: &str = r#"
    program() { printf '#!/bin/sh\n%s\n' "$2" > "$1"; }
    pair() { mkdir -p "$(dirname "$1")"; echo "$2" > "$1.in"; echo "$3" > "$1.ans"; }
    key() { printf '%s\n' "$@" >> problem.toml; }
    program sol 'exec cat'; program ref 'exec cat'; program any 'exit 0'; program gen 'echo $1'
"#;
/// As a cure: the hint's own flag and value, just as they were printed.
const AS_PRINTED: &str = "";

struct Hint {
    /// A shell script, whose last command prints the hint.
    trouble: &'static str,
    says: &'static str,
    /// Flags to add to that command, or else another script. Each must succeed, and not get the hint again.
    cures: &'static [&'static str],
}

const fn hint(trouble: &'static str, says: &'static str, cures: &'static [&'static str]) -> Hint {
    Hint { trouble, says, cures }
}

impl Hint {
    fn follow(&self) {
        let words = |ran: &Ran| format!("{}\n{}", ran.stdout, ran.stderr);
        for cure in self.cures {
            let sandbox = Sandbox::empty();
            let printed = words(&sandbox.shell(&format!("{TOOLS}{}", self.trouble)));
            let line = printed.lines().find(|line| line.contains(self.says));
            let line =
                line.unwrap_or_else(|| panic!("`{}` does not say {:?}:\n{printed}", self.trouble, self.says));
            let command = self.trouble.rsplit('\n').next().unwrap();
            let script = match *cure {
                AS_PRINTED => format!("{command} {}", &line[line.rfind("--").unwrap()..]),
                flags if flags.starts_with("--") => format!("{command} {flags}"),
                script => format!("{}\n{script}", TOOLS.split("program sol").next().unwrap()),
            };
            let cured = sandbox.shell(&script);
            assert!(cured.code == Some(0) && !words(&cured).contains(self.says), "{line}\n{script}\n{cured}");
        }
    }
}

fn follow(hints: &[Hint]) {
    sampled(hints).into_iter().for_each(Hint::follow);
}

#[test]
fn about_a_failure() {
    follow(&[
        hint(
            "program sol 'cat pairs.inp > pairs.out'; pair 1 5 5\njudge test sol",
            "--file-io",
            &[AS_PRINTED],
        ),
        hint("program sol 'cat < SUM.IN > SUM.OUT'; pair 1 5 5\njudge test sol", "--file-io", &[AS_PRINTED]),
        hint(
            "program sol 'cat input.txt > output.txt'; pair 1 5 5\njudge test sol",
            "--file-io",
            &[AS_PRINTED],
        ),
        hint(
            "program sol 'cat \"data.dat\" > result'; pair 1 5 5\njudge test sol",
            "--file-io",
            &[AS_PRINTED],
        ),
        hint("program sol 'cat \"only.in\"'; pair 1 5 5\njudge test sol", "--file-io", &[AS_PRINTED]),
        hint("program sol 'cat > \"only this.out\"'; pair 1 5 5\njudge test sol", "--file-io", &[AS_PRINTED]),
        hint(
            "program sol 'cat a.inp > a.out'; pair 1 5 5; key 'file_io = \"a\"'\njudge test sol",
            "--file-io",
            &[AS_PRINTED],
        ),
        hint(
            "program sol 'cat odd > out'; pair 1 5 5\njudge test sol",
            "INPUT,OUTPUT",
            &["--file-io odd,out"],
        ),
        hint("pair 1 Yes YES\njudge test sol", "--checker", &[AS_PRINTED]),
        hint("pair 1 0.3333333 0.333333333\njudge test sol", "--checker", &[AS_PRINTED]),
        hint("pair 1 0.333 0.3333\njudge test sol", "--checker", &[AS_PRINTED]),
        hint("pair 1 '1  2' '1 2'; key 'checker = \"exact\"'\njudge test sol", "--checker", &[AS_PRINTED]),
        hint(
            "program sol 'echo \"! 5\"'; pair 1 5 5; program talk 'read said; exit 42'\njudge test sol",
            "an --interactor",
            &["--interactor kattis:talk"],
        ),
        hint(
            "program sol 'read t; while read n; do s=$((s + n)); echo $s; done'; key 'input = \"t: 1..3; cases t { n: 1..9 }\"'\n\
             judge stress sol --cases 40",
            "name a --checker",
            &["--checker testlib:any"],
        ),
        hint(
            "program sol 'echo 0'; program gen 'echo 8'\njudge stress sol --reference ref --generator gen --input 'n: 1..9'",
            "a --validator can",
            &[
                "judge stress sol --reference ref --generator gen --input 'n: 1..9' --validator testlib:any; [ $? = 1 ]",
            ],
        ),
    ]);
}

#[test]
fn about_missing_tests() {
    follow(&[
        hint(
            "judge test sol",
            "add some with",
            &[
                "echo 5 > five; judge add sol five --answer five && judge test sol",
                "pair d/1 5 5; judge test sol --tests d",
                "--input 'n: 1..9' --reference ref --cases 9",
            ],
        ),
        hint(
            "judge test sol --input 'n: 1..9' --cases 9",
            "no stored tests and no reference",
            &["--reference ref", "judge stress sol --input 'n: 1..9' --cases 9"],
        ),
        hint(
            "judge stress sol --input 'n: 1..9' --cases 9",
            "to check them",
            &["--reference ref", "--checker testlib:any"],
        ),
        hint(
            "judge stress sol --reference ref --cases 30",
            "describe them",
            &["--input 'n: 1..2e5; a[n]: 1..1e9' --size small", "--generator gen"],
        ),
        hint(
            "judge stress sol --reference ref --generator gen --exhaustive",
            "give one with --input",
            &["--input 'n: 1..9'"],
        ),
        hint("judge gen --set n=1..3", "give one with --input", &["--input 'n: 1..9'"]),
        hint(
            "echo 5 > 1.in\njudge test sol",
            "or name a --reference",
            &["--reference ref", "echo 5 > 1.ans; judge test sol"],
        ),
        hint(
            "pair 1 5 5; key ''\njudge test",
            "has no solution",
            &["--solution sol", "key 'solution = \"sol\"'; judge test"],
        ),
        hint(
            "pair 1 5 5\njudge validate sol",
            "nothing to validate against",
            &["--input 'n: 1..9'", "--validator testlib:any"],
        ),
        hint("pair d/1 5 5\njudge validate sol --input 'n: 1..9'", "name some with --tests", &["--tests d"]),
        hint(
            "echo 5 > five\njudge add sol five",
            "name one with --answer",
            &["--answer five", "--reference ref"],
        ),
        hint(
            "echo 5 > five; key 'input = \"n: 1..9\"' '[[reference]]' 'file = \"ref\"' 'set = { n = \"1..3\" }'\njudge add sol five",
            "give its answer with --answer",
            &["--answer five"],
        ),
        hint(
            "echo 5 > 5.in; key 'reference = \"ref\"' 'tests = \"d\"'\njudge add 5.in",
            "judge add . 5.in",
            &["judge add . 5.in"],
        ),
        hint(
            "echo 5 > five\njudge add hdu1847 five --answer five",
            "name a folder with --tests",
            &["--tests d"],
        ),
        hint(
            "cp sol a.x; cp sol b.x; pair 'test/my 1' 5 5\njudge test a.x",
            "begin each test's name",
            &[AS_PRINTED, "for end in in ans; do mv \"test/my 1.$end\" test/a_1.$end; done; judge test a.x"],
        ),
        hint(
            "pair tests/1 5 5; echo 6 > tests/in2\njudge test sol",
            "a test is NAME.in",
            &["rm tests/in2; pair tests/2 6 6; judge test sol"],
        ),
        hint(
            "judge new p",
            "store samples with",
            &["echo 5 > five; judge add p five --answer five && judge test p --solution sol"],
        ),
        hint(
            "judge test nothing",
            "`judge list`",
            &["judge gen $(judge list | tail -n 1 | cut -d ' ' -f 1)"],
        ),
    ]);
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn about_a_search_that_proves_little() {
    follow(&[
        hint(
            "judge stress sol --reference ref --input 'n: 1..99' --cases 0",
            "raise --cases",
            &["judge stress sol --reference ref --input 'n: 1..99' --cases 30"],
        ),
        hint(
            "program sol 'sleep 0.1; cat'\njudge stress sol --reference ref --input 'n: 1..99' --time 200ms -j 1",
            "raise --time",
            &["judge stress sol --reference ref --input 'n: 1..99' --time 60s --cases 30"],
        ),
        hint(
            "judge stress sol --reference ref --input 'n: 1..1e9' --exhaustive --time 1s",
            "the budget ended",
            &["--set n=1..9"],
        ),
        hint(
            "program sol 'read n; echo $((n > 0))'\njudge stress sol --reference sol --input 'n: 1..99' --cases 40",
            "other ranges with --set",
            &["judge stress sol --reference sol --input 'n: 0..99' --set n=0..30 --cases 40"],
        ),
        hint(
            "program gen 'echo 5'\njudge stress sol --reference ref --generator gen --time 1s",
            "have it use its argument",
            &[
                "program gen 'echo $1'; judge stress sol --reference ref --generator gen --cases 30",
                "--input 'n: 5..5'",
                "--cases 1",
            ],
        ),
        hint(
            "program ref 'read n; [ $n = 777 ] || exit 77; echo $n'\njudge stress sol --reference ref --input 'n: 1..800' --cases 30 --seed 1",
            "describe the input more closely",
            &[
                "judge stress sol --reference ref --input 'n: 777..777' --cases 1",
                "judge stress sol --reference ref --input 'n: 1..800' --exhaustive --time 20s",
            ],
        ),
        hint(
            "program ref 'read n; [ $n -le 500 ] || sleep 9; echo $n; cat'\n\
             judge stress sol --reference ref --input 'n: 1..1e4; a[n]: 1..9' --set n=1..1e4 --time 3s --time-limit 100ms --size max",
            "narrow the input with --set",
            &[
                "judge stress sol --reference ref --input 'n: 1..1e4; a[n]: 1..9' --set n=1..50 --cases 30",
                "judge stress sol --reference ref --input 'n: 1..1e4; a[n]: 1..9' --size small --cases 30 --seed 9",
            ],
        ),
        hint(
            "program ref 'read n; [ $n -le 900 ] || exit 3; echo $n; cat'\njudge stress sol --reference ref --input 'n: 1..1e4; a[n]: 1..9' --cases 60 --seed 1",
            "meant for smaller inputs",
            &[
                "--set n=1..50",
                "key '[[reference]]' 'file = \"ref\"' 'set = { n = \"1..900\" }'; judge stress sol --input 'n: 1..1e4; a[n]: 1..9' --cases 60",
            ],
        ),
        hint(
            "program sol 'cat a.in > a.out 2> /dev/null; true'\njudge stress sol --reference sol --input 'n: 1..99' --cases 30",
            "if the programs write to a file",
            &["--file-io a"],
        ),
        hint("pair 1 5 5\njudge test sol --shard 2/2", "use fewer shards", &["judge test sol --shard 1/1"]),
        hint(
            "program zero 'read n; echo $((n % 5))'; pair tests/1 1 1; key 'solution = \"sol\"' 'reference = \"ref\"' 'input = \"n: 1..9\"' '[wrong]' 'zero = \"WA\"'\njudge test --cases 30",
            "the stored tests are weak",
            &["judge test --cases 30 --save > /dev/null && judge test --cases 30"],
        ),
    ]);
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn about_packages() {
    follow(&[
        hint(
            "pair data/secret/1 5 5; echo 'name: p' > problem.yaml\njudge test sol",
            "without --time-limit",
            &["--time-limit 1s"],
        ),
        hint(
            "pair data/secret/1 5 5; echo 'validation: custom' > problem.yaml\njudge test sol",
            "settle it with",
            &["--checker tokens"],
        ),
        hint(
            "pair d/1 5 6; echo 'use_builtin_checker ncmp' > d/problem.conf\njudge test sol --tests d",
            "settle it with --checker",
            &["--checker testlib:any"],
        ),
        hint(
            "pair d/1 5 5; echo 'int main() {}' > d/checker.cpp\njudge test sol --tests d",
            "name it with --checker",
            &["--checker testlib:d/checker.cpp"],
        ),
        hint(
            "pair 1 5 5; echo 6 > six; key 'tests = \"1.in\"'\njudge add sol six --answer six",
            "name a folder with --tests",
            &["--tests d"],
        ),
        hint(
            "pair tests/sample1 1 1; pair tests/sample2 2 2\njudge pack sol --out p --count 1",
            "raise --count",
            &["judge pack sol --out p --count 2"],
        ),
        hint(
            "pair tests/1 1 1; pair tests/2 2 2; pair tests/3 3 3\njudge pack sol --out p --count 2",
            "raise --count",
            &["judge pack sol --out q --count 3"],
        ),
        hint(
            "program sol 'cat a.in > a.out'; pair tests/1 1 1\njudge pack sol --file-io a --out p --format kattis",
            "choose another --format",
            &["judge pack sol --file-io a --out p --format plain"],
        ),
        hint(
            "pair 1 5 5\njudge test sol --junit sol",
            "as in --junit",
            &["judge test sol --junit report.xml"],
        ),
    ]);
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn about_programs() {
    follow(&[
        hint(
            "printf 'int *volatile p;\\nint main() { return *p; }' > a.c; pair 1 5 5\njudge test a.c",
            "add --debug",
            &["judge test a.c --debug | grep -q a.c:2"],
        ),
        hint(
            "printf 'int *volatile p;\\nint main() { return *p; }' > a.c\njudge run a.c",
            "add --debug",
            &["judge run a.c --debug 2>&1 | grep -q a.c:2"],
        ),
        hint(
            "echo cat > a.zz; pair 1 5 5\njudge test a.zz",
            "[language.NAME]",
            &[
                "printf '[language.zz]\\nextensions = \"zz\"\\nrun = \"sh {source}\"' > judge.toml; judge test a.zz",
            ],
        ),
        hint(
            "echo 'int main() {}' > a.c; printf '[language.c]\\ncommand = \"no-cc\"' > judge.toml\njudge run a.c",
            "name another under [language.c]",
            &["printf '[language.c]\\ncommand = \"gcc\"' > judge.toml; judge run a.c"],
        ),
        hint(
            "mkdir lib; echo 'int main() {}' > lib/m.h; echo '#include \"m.h\"' > a.c\njudge bundle a.c",
            "to `include`",
            &["--include lib"],
        ),
        hint(
            "(yes '// a remark' | head -n 9000; echo 'int main() {}') > a.c\njudge bundle a.c -o b.c",
            "--minify drops",
            &["--minify"],
        ),
        hint("judge bundle bzoj1022 -o out", "use --lang", &[AS_PRINTED]),
        hint("judge sg 1,2 --upto 1e12", "with --piles", &["judge sg 1,2 --piles 1000000000000"]),
        hint(
            "program moves true\njudge sg 1,2 --upto 3,3",
            "more need --moves",
            &["judge sg --moves moves --upto 3,3"],
        ),
        hint("program moves true\njudge sg --moves moves --upto 2,2,2", "--json gives", &["--json"]),
        hint(
            "printf 'Input\\n\\nThe only line contains an integer n.\\n\\nOutput\\n\\nPrint n.\\n' > s.md\njudge gen --statement s.md",
            "--input @FILE",
            &["judge describe s.md > draft; sed -i 's/^n:.*/n: 1..9/' draft; judge gen --input @draft"],
        ),
    ]);
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn about_python() {
    if !has("python3") || !has("pypy3") {
        return;
    }
    follow(&[
        hint(
            "printf 'import sys\\nwhile sys.implementation.name != \"pypy\": pass\\nprint(5)' > a.py; pair 1 5 5\njudge test a.py --time-limit 1s",
            "command = \"pypy3\"",
            &["printf '[language.python]\\ncommand = \"pypy3\"' > judge.toml; judge test a.py"],
        ),
        hint(
            "echo 'n = \"x\"; print(open(n + \".in\").read(), file=open(n + \".out\", \"w\"))' > a.py; pair 1 5 5\njudge test a.py",
            "--file-io",
            &[AS_PRINTED],
        ),
        hint(
            "echo 'print(open(\"odd\").read())' > a.py; pair 1 5 5\njudge test a.py",
            "INPUT,OUTPUT",
            &["--file-io odd,"],
        ),
        hint(
            "mkdir lib; echo > lib/kit.py; echo 'import kit' > a.py\njudge bundle a.py",
            "to `include`",
            &["--include lib"],
        ),
        hint(
            "mkdir 'p q'; program 'p q/sol' 'read n; echo \"! 37\"'; pair 'p q/tests/1' '100 37' '! 3'\njudge test 'p q/sol'",
            "`judge new 'p q' --interactor`",
            &["judge new 'p q' --interactor && judge test 'p q/sol'"],
        ),
    ]);
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn about_references_and_setting() {
    follow(&[
        hint(
            "printf '#include <stdio.h>\\nint main() { long long n; scanf(\"%%lld\", &n); printf(\"%%lld\", n * n); }' > wide.c\n\
             sed 's/long long/int/; s/lld/d/g' wide.c > narrow.c\n\
             judge stress wide.c --reference narrow.c --input 'n: 1..1e9' --cases 60 --seed 1",
            "overflows",
            &["--set n=1..999"],
        ),
        hint(
            "printf '#ifdef __SANITIZE_ADDRESS__\\n#error the reason\\n#endif\\nint main() {}' > a.c; pair 1 '' ''; key 'checks = true'\njudge test a.c",
            "--debug shows why",
            &["judge test a.c --debug | grep -q 'the reason'"],
        ),
        hint(
            "program gen 'echo $(($1 % 2))'; for n in $(seq 30); do pair tests/$n $n $n; done\njudge stress sol --reference ref --generator gen --cases 40",
            "the inputs repeat",
            &["program gen 'echo $1'; judge stress sol --reference ref --generator gen --cases 40"],
        ),
        hint("judge table sol", "as in --input", &[AS_PRINTED]),
        hint(
            "judge table sol --input 'n: 1..20' --cases 5",
            "there are more",
            &["--set n=1..5", "judge table sol --input 'n: 1..20' --cases 20"],
        ),
        hint(
            "program sol 'sleep 0.1'\njudge table sol --input 'n: 1..9' --time 50ms -j 1",
            "the time ran out",
            &["--set n=1..1", "judge table sol --input 'n: 1..9' --time 60s"],
        ),
        hint("judge sg any --piles $(yes 1 | head -n 25 | paste -sd ,)", "--json lists them", &["--json"]),
        hint(
            "echo 'int f(); int main() { return f(); }' | tee grader.c > grader.cpp; echo 'int f() { return 0; }' > a.c; key 'grader = \"grader.cpp\"'\njudge run a.c",
            "add one to `grader`",
            &["echo 'grader = [\"grader.cpp\", \"grader.c\"]' > problem.toml; judge run a.c"],
        ),
        hint(
            "pair tests/sample 1 1; key 'solution = \"sol\"' 'input = \"n: 1..9\"' '[[subtask]]' 'points = 9' 'tests = \"big*\"'\njudge pack --out p --count 5",
            "or drop `tests`",
            &[
                "pair tests/big 9 9; judge pack --out p --count 5",
                "sed -i '/^tests/d' problem.toml; judge pack --out p --count 5",
            ],
        ),
    ]);
}
