//! Bugs that need values which work together are found, and tests are packed that hold such values.

use std::env;

use crate::common::{Sandbox, has, say_skipped};

/// One source in C as `right.c` and `wrong.c`, which differ in `WRONG`.
fn twins(body: &str) -> Sandbox {
    let source = |wrong| {
        format!(
            "#include <stdio.h>\n#define WRONG {wrong}\nlong long n, m, k, a[200001], b[200001], answer;\nint main(void) {{ {body} }}"
        )
    };
    Sandbox::new(&[("right.c", source(0)), ("wrong.c", source(1))])
}

#[track_caller]
fn is_caught(sandbox: &Sandbox, command: &str, input: &str, cases: u64) {
    for seed in 1..=2 {
        let flags = format!("--reference right.c --input '{input}' --cases {cases} --seed {seed}");
        assert_eq!(sandbox.report(&format!("{command} wrong.c {flags}"))["verdict"], "WA", "seed {seed}");
    }
}

#[test]
fn two_ratios_that_differ_by_less_than_a_double_can_tell() {
    let sandbox = twins(
        r#"scanf("%lld", &n);
        for (int i = 0; i < n; i++) scanf("%lld %lld", a + i, b + i);
        for (int i = 1; i < n; i++) answer += WRONG ? 1.0 * a[i] / b[i] == 1.0 * a[0] / b[0] : a[i] * b[0] == a[0] * b[i];
        printf("%lld\n", answer);"#,
    );
    is_caught(&sandbox, "test", "n: 2..50; repeat n { a b: 1..1e9 }", 2000);
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_sample_with_two_rows_swapped() {
    // Is it a magic square? The wrong one forgets the diagonals.
    let sandbox = twins(
        r#"for (int i = 0; i < 16; i++) scanf("%lld", &k), a[i / 4] += k, a[4 + i % 4] += k, b[k]++,
            a[8] += k * (i % 5 == 0), a[9] += k * (i / 4 + i % 4 == 3);
        for (int i = 0; i < (WRONG ? 8 : 10); i++) answer |= a[i] != 34;
        for (int i = 1; i <= 16; i++) answer |= b[i] != 1;
        puts(answer ? "No" : "Yes");"#,
    );
    sandbox.write("tests/1.in", "16 3 2 13\n5 10 11 8\n9 6 7 12\n4 15 14 1\n");
    sandbox.write("tests/1.ans", "Yes\n");
    is_caught(&sandbox, "stress", "repeat 4 { a[4]: 1..16 }", 2000);
}

/// How many pairs of values are both 7 less than k? It passes 32 bits only if nearly all are.
const PAIRS: &str = r#"scanf("%lld %lld", &n, &k);
    while (n--) scanf("%lld", a), answer += *a + 7 == k ? m++ : 0;
    printf("%lld\n", WRONG ? (unsigned)answer : answer);"#;
const PAIRS_INPUT: &str = "n: 1..1e5, k: 100..1e9; a[n]: 1..1e9";

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_count_that_overflows_only_if_all_values_are_related() {
    is_caught(&twins(PAIRS), "stress", PAIRS_INPUT, 30_000);
}

#[track_caller]
fn is_caught_by_packed_tests(sandbox: &Sandbox, input: &str) {
    sandbox.write("problem.toml", format!("solution = 'right.c'\ninput = '{input}'"));
    sandbox.judge("pack . --out packed --count 30").exits(0);
    assert_eq!(sandbox.report("test wrong.c --tests packed/tests --cases 0")["verdict"], "WA");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn packed_tests_hold_a_long_only_route() {
    // The shortest route from 1 to n. The wrong one's infinity is too small.
    let sandbox = twins(
        r#"static int u[2000], v[2000]; scanf("%lld %lld", &n, &m); k = WRONG ? 9e11 : 1e18;
        for (int i = 0; i < m; i++) scanf("%d %d %lld", u + i, v + i, b + i);
        for (int i = 2; i <= n; i++) a[i] = k;
        for (int round = 0; round < n; round++) for (int i = 0; i < m; i++) if (a[u[i]] + b[i] < a[v[i]]) a[v[i]] = a[u[i]] + b[i];
        printf("%lld\n", a[n] == k ? -1 : a[n]);"#,
    );
    is_caught_by_packed_tests(&sandbox, "n: 2..1000, m: 1..2000; graph n m directed { u v, w: 1..1e9 }");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn packed_tests_hold_the_largest_answer() {
    is_caught_by_packed_tests(&twins(&PAIRS.replace("*a + 7 == k", "*a * 2 == k")), PAIRS_INPUT);
}

#[track_caller]
fn has_a_worst_case(name: &str, source: &str, input: &str, settings: &str, shape: &str) {
    let report = Sandbox::new(&[(name, source), ("judge.toml", settings)])
        .report(&format!("worst {name} --input '{input}' --seed 1 --time 3m --time-limit 1s"));
    assert_eq!(report["verdict"], "TLE", "{report}");
    assert!(report["slowest"]["shape"].to_string().contains(shape), "{report}");
}

/// These have a budget of time, and are left to `just sweep`.
mod sweep {
    use super::*;

    const ARRAY: &str = "n: 1..2e5; a[n]: 1..1e9";

    #[test]
    #[ignore = "takes a minute"]
    fn keys_collide_in_cpython() {
        for (table, maker) in
            [("dict", "dict.fromkeys"), ("set", "set")].into_iter().filter(|_| has("python3"))
        {
            let source = format!("input()\nprint(len({maker}(map(int, input().split()))))");
            has_a_worst_case("a.py", &source, ARRAY, "", &format!("collide in CPython's {table}"));
        }
    }

    #[test]
    #[ignore = "needs JDK 8, in JUDGE_OLD_JDK"]
    fn old_java_sorts_in_quadratic_time() {
        let Ok(jdk) = env::var("JUDGE_OLD_JDK") else { return say_skipped("JUDGE_OLD_JDK is not set") };
        let source = r#"import java.io.*;
            public class Main { public static void main(String[] words) throws IOException {
                StreamTokenizer in = new StreamTokenizer(new BufferedInputStream(System.in));
                in.nextToken();
                int[] a = new int[(int) in.nval];
                for (int i = 0; i < a.length; i++) { in.nextToken(); a[i] = (int) in.nval; }
                java.util.Arrays.sort(a);
                System.out.println(a[0]); } }"#;
        let settings = format!(
            "[language.java]\ncommand = '{jdk}/bin/javac'\nrun = '{jdk}/bin/java -Xss256m -cp {{classpath}} {{main}}'"
        );
        has_a_worst_case("Main.java", source, ARRAY, &settings, "Java's quicksort");
    }

    #[test]
    #[ignore = "takes a minute"]
    fn a_heap_fills_with_stale_entries() {
        let source = r#"#include <cstdio>
            #include <queue>
            #include <vector>
            int main() {
                int n, m; scanf("%d %d", &n, &m);
                std::vector<std::vector<std::pair<int, int>>> arcs(n + 1);
                for (int u, v, w; m-- && scanf("%d %d %d", &u, &v, &w);) arcs[u].push_back({v, w});
                std::vector<long long> best(n + 1, 1e18);
                std::priority_queue<std::pair<long long, int>> heap;
                for (heap.push({best[1] = 0, 1}); !heap.empty();) {
                    int u = heap.top().second; heap.pop();
                    for (auto [v, w] : arcs[u]) if (best[u] + w < best[v]) heap.push({-(best[v] = best[u] + w), v});
                }
                printf("%lld\n", best[n]); }"#;
        let input = "n: 2..2e5, m: 1..4e5; graph n m directed { u v, w: 1..1e9 }";
        has_a_worst_case("a.cpp", source, input, "", "joined to one hub");
    }
}
