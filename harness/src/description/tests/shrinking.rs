//! Models of typical bugs, each of which must be found and shrunk to its smallest input.

use std::collections::HashSet;

use super::{assert_valid, line, numbers, parse, read, rows, text};
use crate::description::{Description, Input, Probe, Sizes};

const SEEDS: u64 = 20;

type Bug = fn(&Input) -> bool;

/// Shrinks, and checks every promise made about the candidates. Also returns the number of probes.
pub fn shrink(
    description: &Description,
    failing: Input,
    seed: u64,
    fails: impl Fn(&Input) -> bool,
) -> (Input, usize) {
    let mut best = failing.clone();
    let mut probed = HashSet::new();
    let shrunk = description.shrink(failing, seed, &mut |candidate, _| {
        if candidate.values() < 1000 {
            assert_valid(description, candidate);
        }
        assert!(candidate.compare(&best).is_lt(), "{} is not below {}", line(candidate), line(&best));
        assert!(probed.insert(crate::description::model::fingerprint(candidate.text())));
        if !fails(candidate) {
            return Probe::Passes;
        }
        best = candidate.clone();
        Probe::Fails
    });
    assert_eq!(shrunk.text(), best.text());
    (shrunk, probed.len())
}

/// On every seed the bug is found early, and shrinks to at most `values` values in a few hundred probes.
#[track_caller]
fn check(source: &str, values: u64, bug: Bug) {
    let description = parse(source);
    let mut latest = 0;
    let mut most = 0;
    for seed in 0..SEEDS {
        // Odd seeds skip the smallest cases, to leave the shrinker more to do.
        let cases = (if seed % 2 == 0 { 0 } else { 1000 }..3000)
            .map(|case| (case, description.generate(seed, case, Sizes::Mixed).unwrap()));
        let (case, failing) =
            { cases }.find(|(_, input)| input.values() < 10_000 && bug(input)).expect("the bug is found");
        let (shrunk, probes) = shrink(&description, failing, seed, bug);

        assert!(shrunk.values() <= values, "seed {seed}: {}", line(&shrunk));
        assert!(probes < 900, "seed {seed}: {probes} probes for {}", line(&shrunk));
        (latest, most) = (latest.max(case % 1000), most.max(probes));
        if seed == SEEDS - 1 {
            println!("found by case {latest}, shrunk in at most {most} probes, to {}", line(&shrunk));
        }
    }
}

fn array(input: &Input) -> Vec<i64> {
    numbers(input).split_off(1)
}

fn subarrays<T>(items: &[T]) -> impl Iterator<Item = &[T]> {
    (1..=items.len().min(30)).flat_map(|length| items.windows(length))
}

/// Distances from `start` along edges given as rows `u v` or `u v w`.
fn distances(vertices: i64, edges: &[Vec<i64>], start: i64, rounds: usize) -> Vec<i64> {
    let mut distance = vec![i64::MAX / 2; vertices as usize + 1];
    distance[start as usize] = 0;
    for edge in edges.iter().cycle().take(rounds.min(40) * edges.len()) {
        for (from, to) in [(edge[0], edge[1]), (edge[1], edge[0])] {
            distance[to as usize] =
                distance[to as usize].min(distance[from as usize] + edge.get(2).unwrap_or(&1));
        }
    }
    distance.split_off(1)
}

#[test]
fn a_sum_that_overflows() {
    check("n: 1..2e5; a[n]: 1..1e9", 6, |input| array(input).iter().sum::<i64>() >= 1 << 32);
}

#[test]
fn a_product_that_overflows() {
    check("a b: 1..1e9, m: 2..1e9", 3, |input| numbers(input)[0] * numbers(input)[1] > i32::MAX.into());
}

#[test]
fn ties_taken_for_an_increase() {
    fn longest(values: &[i64], goes_before: fn(&i64, &i64) -> bool) -> usize {
        let mut tails = Vec::new();
        for value in values {
            let at = tails.partition_point(|tail| goes_before(tail, value));
            tails.splice(at..tails.len().min(at + 1), [*value]);
        }
        tails.len()
    }
    check("n: 1..2e5; a[n]: 1..1e9", 3, |input| {
        longest(&array(input), i64::lt) != longest(&array(input), i64::le)
    });
}

#[test]
fn an_empty_subarray_taken_for_the_best() {
    check("n: 1..2e5; a[n]: -1e9..1e9", 2, |input| array(input).iter().all(|&value| value < 0));
}

#[test]
fn piles_that_are_all_ones() {
    check("n: 1..50; a[n]: 1..5000", 2, |input| array(input).iter().all(|&pile| pile == 1));
}

#[test]
fn different_piles_that_xor_to_zero() {
    check("n: 1..50; a[n]: 1..1e9", 4, |input| {
        let piles = array(input);
        piles.iter().fold(0, |xor, pile| xor ^ pile) == 0
            && piles.iter().collect::<HashSet<_>>().len() == piles.len()
    });
}

#[test]
fn a_table_one_entry_short() {
    check("n: 1..10; repeat n { a: 1..1000 }; m: 1..10; repeat m { b: 1..10 increasing }", 5, |input| {
        let values = numbers(input);
        values[0] > 1 && values[1..=values[0] as usize].contains(&1000)
    });
}

#[test]
fn even_palindromes_missed() {
    check("s: [a-z]{1..1000}", 2, |input| {
        let palindromes =
            subarrays(text(input).trim().as_bytes()).filter(|part| part.iter().eq(part.iter().rev()));
        palindromes.last().is_some_and(|longest| longest.len() % 2 == 0)
    });
}

#[test]
fn a_search_that_does_not_back_up() {
    check("s: [a-z]{1..1000}; t: [a-z]{1..len(s)}", 5, |input| {
        let (haystack, needle) = text(input).trim().split_once('\n').unwrap();
        let mut matched = 0;
        let found = haystack.bytes().any(|letter| {
            matched = if letter == needle.as_bytes()[matched] { matched + 1 } else { 0 };
            matched == needle.len()
        });
        found != haystack.contains(needle)
    });
}

#[test]
fn a_fenwick_tree_that_skips_its_last_node() {
    check(r#"n q: 1..2e5; repeat q { "1", i: 1..n, x: 1..1e9 | "2", l: 1..n, r: l..n }"#, 8, |input| {
        let rows = rows(input);
        let n = rows[0][0];
        let misses_last = |row: &Vec<i64>| row[0] == 1 && row[1] < n && row[1] > n & (n - 1);
        rows[1..].iter().skip_while(|row| !misses_last(row)).any(|row| row[0] == 2 && row[2] == n)
    });
}

#[test]
fn state_kept_between_cases() {
    check("t: 1..1e4; cases t { n: 1..2e5 sum<=2e5; a[n]: 1..1e5 }", 5, |input| {
        let mut seen = HashSet::new();
        rows(input)
            .into_iter()
            .skip(2)
            .step_by(2)
            .any(|case| HashSet::<i64>::from_iter(case).into_iter().any(|value| !seen.insert(value)))
    });
}

#[test]
fn a_depth_taken_for_the_diameter() {
    check("n: 2..2e5; tree n { u v }", 5, |input| {
        let rows = rows(input);
        let farthest = |start| {
            (1..).zip(distances(rows[0][0], &rows[1..], start, 40)).max_by_key(|&(_, far)| far).unwrap()
        };
        rows[0][0] < 40 && farthest(farthest(1).0).1 != farthest(1).1
    });
}

#[test]
fn too_few_rounds_of_relaxing() {
    check("n: 2..1e5, m: 1..2e5; graph n m connected { u v, w: 1..1e9 }", 11, |input| {
        let rows = rows(input);
        let after = |rounds| distances(rows[0][0], &rows[1..], 1, rounds);
        rows[0][1] >= rows[0][0] && after(1) != after(40)
    });
}

#[test]
fn a_path_of_three_arcs() {
    check("n: 1..1000; dag n from 0 { k, to[k] }", 8, |input| {
        let lists = rows(input).split_off(1);
        let step = |has_path: Vec<bool>| {
            lists.iter().map(|list| list[1..].iter().any(|&to| has_path[to as usize])).collect()
        };
        (0..3).fold(vec![true; lists.len()], |has_path, _| step(has_path)).contains(&true)
    });
}

#[test]
fn diagonal_cells_taken_for_neighbours() {
    check("h w: 1..50; repeat h { row: [.#]{w} }", 6, |input| {
        let grid: Vec<&[u8]> = text(input).lines().skip(1).map(str::as_bytes).collect();
        grid.windows(2)
            .any(|pair| pair[0].windows(2).zip(pair[1].windows(2)).any(|square| square == (b"#.", b".#")))
    });
}

#[test]
fn a_saddle_in_a_matrix() {
    check("h w: 1..500; repeat h { a[w]: 0..1e9 }", 6, |input| {
        let matrix = rows(input).split_off(1);
        let max_min = matrix.iter().map(|row| row.iter().min()).max();
        max_min != (0..matrix[0].len()).map(|column| matrix.iter().map(|row| &row[column]).max()).min()
    });
}

#[test]
fn a_pattern_in_a_permutation() {
    check("n: 1..2e5; p[n]: 1..n distinct", 5, |input| {
        array(input).windows(4).any(|part| part[2] < part[0] && part[0] < part[3] && part[3] < part[1])
    });
}

#[test]
fn a_greedy_knapsack() {
    check("n: 1..100, c: 1..1e5; repeat n { w: 1..c, v: 1..1e9 }", 6, |input| {
        let mut items = rows(input);
        let room = items.remove(0)[1];
        let totals = |taken: u32| {
            (0..)
                .zip(&items)
                .filter(|(item, _)| taken >> item & 1 == 1)
                .fold((0, 0), |(w, v), (_, item)| (w + item[0], v + item[1]))
        };
        if items.len() > 8 {
            return false;
        }
        let best = (0..1 << items.len())
            .map(totals)
            .filter(|&(weight, _)| weight <= room)
            .map(|(_, value)| value)
            .max();
        items.sort_by(|a, b| (b[1] * a[0]).cmp(&(a[1] * b[0])));
        let greedy =
            items.iter().fold(
                (0, 0),
                |(w, v), item| if w + item[0] <= room { (w + item[0], v + item[1]) } else { (w, v) },
            );
        best != Some(greedy.1)
    });
}

#[test]
fn intervals_that_only_touch() {
    check("n: 1..1e5; repeat n { l: 0..1e9, r: l+1..1e9 }", 5, |input| {
        let intervals = rows(input).split_off(1);
        let starts: HashSet<i64> = intervals.iter().map(|interval| interval[0]).collect();
        intervals.iter().any(|interval| starts.contains(&interval[1]))
    });
}

#[test]
fn one_case_among_many_before_a_sentinel() {
    check(r#"cases until "0 0" { n m: 1..1000 }"#, 2, |input| {
        rows(input).iter().any(|case| case[0] == 1000 && case[0] % (case[1] + 1) == 0)
    });
}

#[test]
fn values_that_must_stay_apart_fall_together() {
    let description = parse("a b: 1..1e18");
    let failing = read(&description, "900000000000000007 900000000000000000");
    assert_eq!(
        line(&shrink(&description, failing, 0, |input| numbers(input)[0] - numbers(input)[1] == 7).0),
        "8 1"
    );
}

#[test]
fn two_far_values_are_found_in_a_long_array() {
    let description = parse("n: 1..2e5; a[n]: 0..1e9");
    let values: Vec<String> = (0..20_000).map(|value| value.to_string()).collect();
    let failing = read(&description, &format!("20000/{}", values.join(" ")));
    let (shrunk, probes) = shrink(&description, failing, 0, |input| {
        [777, 12_345].iter().all(|value| array(input).contains(value))
    });
    assert_eq!(line(&shrunk), "2/777 12345");
    assert!(probes < 400, "{probes}");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_failure_that_needs_a_long_input_gets_that_length_and_simple_values() {
    for (source, least) in [
        ("n: 1..2e5; a[n]: 1..1e9", 100_000),
        ("n: 2..2e4; tree n { u v }", 10_000),
        ("n: 1..2e4; p[n]: 1..n distinct", 9999),
    ] {
        let description = parse(source);
        let length = |input: &Input| text(input).lines().next().unwrap().parse::<u64>().unwrap();
        let failing = description.generate(1, 1, Sizes::Max).unwrap();
        let (shrunk, probes) = shrink(&description, failing, 0, |input| length(input) >= least);
        assert_eq!(length(&shrunk), least);
        assert!(shrunk.bulk().bits <= least.ilog2() + 1, "{source}");
        assert!(probes < 300, "{source}: {probes}");
    }
}

#[test]
fn stop_returns_the_best_so_far() {
    let description = parse("n: 1..9; a[n]: 1..9");
    let mut probed = Vec::new();
    let shrunk = description.shrink(read(&description, "4/9 9 9 9"), 0, &mut |candidate, _| {
        probed.push(line(candidate));
        if probed.len() == 1 { Probe::Fails } else { Probe::Stop }
    });
    assert_eq!((probed.len(), line(&shrunk)), (2, probed[0].clone()));
}

#[test]
fn more_blocks_than_until_would_make_can_be_kept() {
    let description = parse("cases until eof { a: 0..9 }");
    let (shrunk, _) =
        shrink(&description, read(&description, &"5/".repeat(300)), 0, |input| input.subcases() >= 150);
    assert_eq!(text(&shrunk), "0\n".repeat(150));
}

#[test]
fn locate_names_a_subcase_that_fails_alone() {
    let description = parse("t: 1..100; cases t { n: 1..9; a[n]: 1..99 }");
    let locate = |pack: &str, fails: &dyn Fn(&[i64]) -> bool| {
        description.locate(&read(&description, pack), &mut |input, _| {
            if fails(&numbers(input)) { Probe::Fails } else { Probe::Passes }
        })
    };
    let pack = "5/1 11/2 12 12/1 13/1 14/3 15 15 15";
    for subcase in 1..=5 {
        assert_eq!(locate(pack, &|values| values.contains(&(10 + subcase))), Some(subcase as u64));
    }
    assert_eq!(locate(pack, &|values| values.contains(&11) && values.contains(&15)), None);
    let single = parse("n: 1..9");
    assert_eq!(single.locate(&read(&single, "5"), &mut |_, _| Probe::Fails), None);
}

/// Shrinks a given input.
fn shrunk(source: &str, text: &str, bug: Bug) -> Input {
    let description = parse(source);
    let failing = description.read(text.as_bytes(), crate::description::Spacing::Lenient).unwrap();
    assert!(bug(&failing));
    shrink(&description, failing, 1, bug).0
}

#[test]
fn values_are_made_equal_where_fewer_of_those_fail() {
    let many_equal_pairs: Bug = |input| {
        let a = array(input);
        (0..a.len())
            .map(|at| a[..at].iter().filter(|&&value| value == a[at] && value > 900).count())
            .sum::<usize>()
            >= 66
    };
    let spread: String = (0..132).map(|at| format!(" {}", 901 + at / 2)).collect();
    assert_eq!(shrunk("n: 1..1000; a[n]: 1..1000", &format!("132{spread}"), many_equal_pairs).values(), 13);
}

#[test]
fn digits_are_dropped_from_the_middle() {
    let seven_to_three: Bug = |input| line(input).starts_with('7') && line(input).ends_with("33");
    assert_eq!(line(&shrunk("n: 1..1e18", "718281828459045233", seven_to_three)), "733");
}

#[test]
fn long_stretches_that_cancel_go_together() {
    let deep_and_balanced: Bug = |input| {
        let count = |letter| input.text().iter().filter(|&&byte| byte == letter).count();
        count(b'(') == count(b')') && count(b'(') >= 40
    };
    assert_eq!(
        shrunk("s: [()]{1..1000}", &("(".repeat(490) + &")".repeat(490)), deep_and_balanced).values(),
        80
    );
}
