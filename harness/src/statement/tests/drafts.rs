//! Whole statements, and the drafts that they give.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{draft, drafted};
use crate::description::Description;
use crate::statement::{Drafted, MAX_BYTES, Unreadable};

const MARKDOWN: &str = "Mira keeps bees.\n\n## Constraints\n\n- $1 \\le N \\le 2 \\times 10^5$\n- $ 0 \\le A_i \\le 10^9 $\n\n\
    ## Input\n\n> $N$\n>\n> $A_1$ $A_2$ $\\ldots$ $A_N$\n\n## Output\n\nThe honey.\n\n## Sample Input 1\n\n```\n2\n5 0\n```\n";
const HTML: &str = "<h3>Constraints</h3><ul><li><var>1 \\leq N \\leq 2\\times 10^5</var><li>0 &le; <i>A</i><sub>i</sub> &le; \
    10<sup>9</sup></ul><h3>Input</h3><pre><var>N</var>\n<var>A_1</var> <var>\\dots</var> <var>A_N</var></pre>\
    <h3>Output</h3><p>The honey.</p><h3>Sample Input 1 <span class=btn>Copy</span></h3><pre>2\n5 0</pre>";
const LATEX: &str = "\\begin{problem}{Bees}{}{}{}\nMira keeps bees. % $N \\le 5$\n\\InputFile\nLine one holds an integer $N$\n\
    ($1 \\le N \\le 2 \\cdot 10^5$).\n\nThe next line holds $N$ integers $A_1, \\ldots, A_N$ ($0 \\le A_i \\le 10^9$).\n\
    \\OutputFile\nThe honey.\n\\Examples\n\\exmp{2\n5 0\n}{5\n}\n\\end{problem}";
const SCRIPTS_APART: &str = "Constraints\n1≤N≤2×10 \n5\n \n0≤A \ni\n\u{200b}\n ≤10 \n9\n \nInput\nN\n\
    A \n1\n\u{200b}\n  … A \nN\n\u{200b}\n \nOutput\nThe honey.\n\nSample Input 1\nCopy\n2\n5 0\nSample Output 1\n5\n";
const ITALIC: &str = "Input\nLine one holds an integer 𝑁\n (1≤𝑁≤2⋅105\n).\n\nThe next line holds 𝑁\n integers 𝐴1,𝐴2,…,𝐴𝑁\n \
    (0≤𝐴𝑖≤109\n).\n\nOutput\nThe honey.\n\nExample\nInputCopy\n2\n5 0\nOutputCopy\n5\n";

#[track_caller]
fn assert_exact(constraints: &str, input: &str, sample: &str, expected: &str) {
    let Drafted { description, unused, gaps, .. } = drafted("", constraints, input, sample);
    let lines: Vec<&str> = description.lines().map(str::trim).collect();
    assert_eq!(
        (lines.join("; ").replace("{; ", "{ ").replace("; }", " }").replace("|;", "|"), unused, gaps),
        (expected.to_owned(), vec![], vec![])
    );
}

#[test]
fn every_markup_gives_the_same_draft_and_its_sample() {
    for source in [MARKDOWN, HTML, LATEX, SCRIPTS_APART, ITALIC] {
        let drafted = draft(source).unwrap();
        assert_eq!(drafted.description, "N: 1..2e5\nA[N]: 0..10^9", "{source}");
        assert_eq!((drafted.unused, drafted.gaps), (vec![], vec![]), "{source}");
        assert!(draft(&source.replace("5 0", "5 -1")).unwrap().gaps.len() == 1, "{source}");
    }
}

#[test]
fn a_flat_power_is_repaired_where_certain_and_flagged_elsewhere() {
    assert_eq!(draft(ITALIC).unwrap().notes, ["105 is read as 10^5", "109 is read as 10^9"]);
    let unsure = draft("Input\nThe line holds an integer n (1 ≤ n ≤ 105).").unwrap();
    assert_eq!(unsure.description, "n: 1..105");
    assert_eq!(unsure.gaps, ["105 may be 10^5, flattened by copying"]);
}

#[test]
fn diagrams_give_blocks_grids_and_queries() {
    assert_exact(
        "$1 \\le H, W \\le 9$ / $G_{i,j}$ is `.` or `@`.",
        "$H$ $W$ / $G_{1,1}G_{1,2} \\dots G_{1,W}$ / $\\vdots$ / $G_{H,1} \\dots G_{H,W}$",
        "1 2 / .@",
        "H W: 1..9; repeat H { G: [.@]{W} }",
    );
    assert_exact(
        "$1 \\le Q \\le 50$ / $1 \\le l < r \\le 7$ / $|x| \\le 3$",
        "$Q$ / $query_1$ / $\\vdots$ / $query_Q$ / A query looks like one of the following: / $1$ $x$ / $2$ $l$ $r$",
        "2 / 1 -3 / 2 1 7",
        r#"Q: 1..50; repeat Q { "1", x: -3..3 | "2", l: 1..6, r: l+1..7 }"#,
    );
}

#[test]
fn prose_gives_cases_totals_and_strings() {
    assert_exact(
        "",
        "Line one has an integer $t$ ($1 \\le t \\le 99$), the number of test cases. / \
         Each test case starts with two integers $n$ and $k$ ($1 \\le k \\le n \\le 500$). \
         The next line has a string $s$ of $n$ lowercase letters. / The sum of $n$ over all cases is at most $500$.",
        "1 / 2 1 / ab",
        "t: 1..99; cases t { n: 1..500 sum<=500, k: 1..n; s: [a-z]{n} }",
    );
}

#[test]
fn promises_become_constructs() {
    let list = |promise: &str, sample: &str, expected: &str| {
        let constraints = format!("$1 \\le N \\le 9$ / {promise}");
        assert_exact(
            &constraints,
            "$N$ / $P_1$ $\\dots$ $P_N$",
            sample,
            &format!("N: 1..9; P[N]: {expected}"),
        );
    };
    list("$P$ is a permutation of $(1, \\dots, N)$.", "2 / 2 1", "1..N distinct");
    list("$50 \\ge P_1 > P_2 > \\dots > P_N \\ge 1$", "2 / 2 1", "1..50 decreasing");
    list("$1 \\le P_i \\le 50$ / $P_i \\ne P_j$ if $i \\ne j$", "2 / 2 1", "1..50 distinct");
    list("$0 \\le P_i < i$", "2 / 0 1", "0..index-1");
    assert_exact("$1 \\le X \\le 10^{500}$", "$X$", "7", "X: 1..10^500");

    let edges = |count: &str| format!("$N$ $M$ / $u_1$ $v_1$ / $\\vdots$ / $u_{{{count}}}$ $v_{{{count}}}$");
    let bounds = "$2 \\le N, M \\le 9$ / $1 \\le u_i, v_i \\le N$";
    let sample = "3 2 / 1 2 / 3 2";
    assert_exact(
        &format!("{bounds} / The edges form a tree."),
        &edges("N-1"),
        sample,
        "N M: 2..9; tree N { u v }",
    );
    assert_exact(
        &format!("{bounds} / The graph is a forest."),
        &edges("M"),
        sample,
        "N M: 2..9; graph N M forest { u v }",
    );
}

#[test]
fn a_promise_that_is_not_used_is_listed_wherever_it_stands() {
    let (story, rule) = ("No two hives weigh the same.", "Some hive is heavier than the rest together.");
    let drafted = drafted(
        &format!("Mira keeps bees. {story}"),
        &format!("$1 \\le N, A_i \\le 9$ / {rule}"),
        "$N$ / $A_1$ $\\dots$ $A_N$",
        "2 / 1 2",
    );
    assert_eq!(drafted.unused, [story, rule]);
}

#[test]
fn only_constraints_the_input_section_and_guarantees_are_doubts() {
    let story = "No two hives weigh the same. It is guaranteed that some hive is full. It is guaranteed that $N \\le 8$. \
                 Under the constraints, it is guaranteed that the answer is unique.";
    let input = "$N$ / $A_1$ $\\dots$ $A_N$ / Each query has one of these forms. / The weights may coincide. / No hive is empty.";
    let drafted = drafted(story, "$1 \\le N, A_i \\le 9$ / The second hive is the best.", input, "2 / 1 2");
    assert_eq!(drafted.description, "N: 1..8\nA[N]: 1..9");
    assert_eq!(
        drafted.doubts,
        ["It is guaranteed that some hive is full.", "The second hive is the best.", "No hive is empty."]
    );
    assert_eq!(
        drafted.unused[..],
        [&["No two hives weigh the same.".to_owned()], &drafted.doubts[..]].concat()
    );
}

#[test]
fn with_no_sample_a_value_that_the_draft_lacks_is_a_gap() {
    let first = "The first line holds an integer $n$ ($1 \\le n \\le 9$)";
    assert!(drafted("", "", &format!("{first}."), "").gaps.is_empty());
    for rest in [
        ". The second line tells of the hives.",
        ", and the next line tells of the hives.",
        ". The word $w$ is last.",
    ] {
        assert!(!drafted("", "", &format!("{first}{rest}"), "").gaps.is_empty(), "{rest}");
    }
}

#[test]
fn the_samples_mend_a_layout_only_where_they_leave_no_doubt() {
    let input = "The first line holds two integers $n$ and $m$ ($1 \\le n, m \\le 9$). / Weights $w_i$ ($1 \\le w_i \\le 5$) end it all.";
    assert_exact("", input, "2 3 / 1 / 5 / 2", "n m: 1..9; repeat m { w: 1..5 }");
    assert_exact("", input, "2 3 / 1 5", "n m: 1..9; w[n]: 1..5");
    assert!(!drafted("", "", input, "2 2 / 1 5").gaps.is_empty());
}

#[test]
fn a_promise_is_read_in_either_direction_and_for_one_position() {
    let strings = "$1 \\le |S|, |T| \\le 9$ / $S$ and $T$ consist of `a` and `b`. / $S$ is a suffix of $T$.";
    assert_exact(strings, "$S$ / $T$", "b / ab", "S: [ab]{1..9}; T: [ab]{1..9} ends with S");
    let list = "$1 \\le N, A_i \\le 9$ / $A_1 = 1$ / $A_i \\ne A_{i+1}$";
    let expected = "N: 1..9; A[N]: 1..if(index == 1, 1, 9) where (index == 1 or prev(A, 0) != A)";
    assert_exact(list, "$N$ / $A_1$ $\\dots$ $A_N$", "2 / 1 2", expected);
}

#[test]
fn characters_with_no_space_between_them_are_one_string() {
    let (bounds, expected) = ("$1 \\le N \\le 9$ / $1 \\le A_i \\le 4$", "N: 1..9; A: [1-4]{N}");
    assert_exact(bounds, "$N$ / $A_1A_2 \\dots A_N$", "", expected);
    assert_exact(bounds, "$N$ / $A_1$ $\\dots$ $A_N$", "2 / 41", expected);
    assert_exact(
        bounds,
        "$N$ / $A_1$ $\\dots$ $A_N$ / They are given with no spaces between them.",
        "",
        expected,
    );
}

#[test]
fn a_claim_that_a_sample_breaks_is_dropped_and_listed() {
    let drafted = drafted(
        "",
        "$1 \\le N, A_i \\le 9$ / All $A_i$ are distinct.",
        "$N$ / $A_1$ $\\dots$ $A_N$",
        "2 / 1 1",
    );
    assert_eq!(drafted.to_string(), "N: 1..9\nA[N]: 1..9\n# unused: All A_i are distinct.\n");
}

#[test]
fn a_missing_bound_is_marked_so_that_the_draft_cannot_run() {
    let drafted = drafted("", "$1 \\le K$", "$K$", "3");
    assert_eq!(drafted.to_string(), "K: 1..?\n# gap: `K` has no upper bound\n");
    assert!(Description::parse(&drafted.description, "").is_err());
}

#[test]
fn what_is_no_statement_is_refused() {
    assert_eq!(draft("Mira keeps bees."), Err(Unreadable::NoInputSection));
    assert_eq!(draft(&" ".repeat(MAX_BYTES + 1)), Err(Unreadable::TooLarge));
    assert_eq!(draft(&"Bees hum.\n".repeat(5000)), Err(Unreadable::TooWordy));
    assert_eq!(draft(&"<p>".repeat(30_000)), Err(Unreadable::TooManyTags));
    assert_eq!(draft(&format!("# Input\n{}", ">".repeat(30_000))), Err(Unreadable::TooManyTags));
    assert!(!drafted("", "", "The line holds $-2$ integers.", "1").gaps.is_empty());
}

#[test]
fn spliced_statements_never_panic_and_a_draft_with_no_gaps_parses() {
    let extra = "$ … ( ) { } _ ^ | ≤ = ≠ `a` \\frac \\vdots 99999999999999999999 ‹ » é \u{1b} lines each tree string distinct $1$ $x$ \n\n";
    let sources = [MARKDOWN, HTML, LATEX, SCRIPTS_APART, ITALIC];
    let pieces: Vec<&str> =
        sources.iter().chain([&extra; 5]).flat_map(|own| own.split_inclusive(' ')).collect();
    let (mut random, mut complete) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
    for round in 0..1500 {
        let mut words: Vec<&str> = sources[round % sources.len()].split_inclusive(' ').collect();
        for _ in 0..random.random_range(1..6) {
            let at = random.random_range(0..words.len());
            words.splice(at..at + random.random_range(0..2), [pieces[random.random_range(0..pieces.len())]]);
        }
        let Ok(drafted) = draft(&words.concat()) else { continue };
        assert!(!drafted.to_string().contains('\u{1b}'));
        if drafted.gaps.is_empty() {
            assert!(Description::parse(&drafted.to_string(), "").is_ok(), "{drafted}");
            complete += 1;
        }
    }
    assert!(complete > 100);
}

#[test]
fn a_constraint_that_the_next_sentence_spells_out_is_used_with_it() {
    let (input, list) = ("$N$ / $A_1$ $\\dots$ $A_N$", "$1 \\le N \\le 9$ / $1 \\le A_i \\le 9$");
    let told = |promise: &str| format!("{list} / The records are consistent. That is, {promise}.");
    assert_exact(&told("$A_i \\le N$"), input, "", "N: 1..9; A[N]: 1..min(N, 9)");
    assert_eq!(drafted("", &told("no clerk lied"), input, "").doubts, ["The records are consistent."]);
}

#[test]
fn single_letters_that_are_a_permutation_all_differ() {
    let expected = "S1: [GR], S2: [GR] where S1 != S2";
    assert_exact("$S_1, S_2$ are a permutation of `R`, `G`.", "$S_1$ $S_2$", "G R", expected);
}

#[test]
fn a_query_may_be_bounded_by_its_own_number() {
    let input =
        "$Q$ / $query_1$ / $\\vdots$ / $query_Q$ / Each query has one of these forms: / $1$ $x_i$ / $2$";
    let expected = r#"Q: 1..9; repeat Q { "1", x: 0..index-1 | "2" }"#;
    assert_exact("$1 \\le Q \\le 9$ / $0 \\le x_i < i$", input, "", expected);
}

#[test]
fn two_values_of_which_nothing_is_said_are_vertices_if_the_samples_agree() {
    let input = "The first line contains $n$ and $m$ ($1 \\le n, m \\le 9$), the number of vertices and the number of swaps. \
                 / Each of the next $m$ lines contains two integers $x_i$ and $y_i$.";
    assert_eq!(drafted("", "", input, "3 1 / 2 3").description, "n m: 1..9\nrepeat m { x y: 1..n }");
    assert!(!drafted("", "", input, "3 1 / 2 7").gaps.is_empty());
}
