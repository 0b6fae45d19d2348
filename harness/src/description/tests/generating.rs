//! The schedule, and that cases bite.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use super::{assert_valid, line, numbers, parse, read, rows};
use crate::description::model::fingerprint;
use crate::description::{Description, Dice, Input, Sizes};

fn cases(source: &str, count: u64, sizes: Sizes) -> Vec<Input> {
    let description = parse(source);
    (0..count).map(|case| description.generate(1, case, sizes).unwrap()).collect()
}

fn percent<T>(items: &[T], test: impl Fn(&T) -> bool) -> usize {
    100 * items.iter().filter(|item| test(item)).count() / items.len()
}

/// Tiny cases and the first few full-size ones are valid, and not all alike.
fn assert_varied(description: &Description, full: usize) {
    let source = &description.schema.source;
    let mut texts = HashSet::new();
    let cases = (0..28).chain(30..150).chain([28, 29, 310, 390].into_iter().take(full));
    for case in cases {
        let input = description
            .generate(3, case, Sizes::Mixed)
            .unwrap_or_else(|error| panic!("case {case}: {error}"));
        assert_valid(description, &input);
        texts.insert(fingerprint(input.text()));
    }
    assert!(texts.len() >= description.enumerate().take(25).count(), "{source}: {} inputs", texts.len());
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn every_description_in_the_manual_gives_varied_valid_inputs() {
    let manual = include_str!("../../../../docs/input-language.md");
    let sources: Vec<&str> =
        manual.split("```input").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(sources.len() > 20);
    sources.into_iter().for_each(|source| assert_varied(&parse(source), 1));
}

#[test]
#[ignore = "reads descriptions of real problems from the folder in JUDGE_SHARED"]
fn real_problems_give_varied_valid_inputs() {
    let folder = PathBuf::from(std::env::var_os("JUDGE_SHARED").expect("JUDGE_SHARED names a folder"));
    let problems = fs::read_to_string(folder.join("descriptions.txt")).unwrap();
    for source in
        problems.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split('\t').nth(1))
    {
        let description = parse(source);
        assert_varied(&description, 4);
        assert_valid(&description, &description.generate(3, 5, Sizes::Max).unwrap());
    }
}

#[test]
fn a_seed_gives_the_same_inputs_everywhere() {
    let inputs = cases("n: 1..2e5; a[n]: -1e9..1e9; s: [a-z]{n}; tree n { u v }", 140, Sizes::Mixed);
    let all: Vec<&[u8]> = inputs.iter().map(Input::text).collect();
    assert_eq!(fingerprint(&all.concat()) as u32, 2_534_867_260, "change this only with the generator");
}

#[test]
fn sizes_start_at_the_smallest_and_have_a_heavy_tail() {
    let inputs = cases("n: 1..2e4; a[n]: 1..1e9", 1000, Sizes::Mixed);
    assert_eq!(line(&inputs[0]), "1/1");
    assert!(inputs[..8].iter().all(|input| input.values() <= 4));
    assert!(
        inputs[..50].iter().any(|input| input.values() <= 9 && numbers(input).iter().sum::<i64>() > 1 << 32)
    );
    assert!(percent(&inputs, |input| input.values() <= 9) >= 80);
    assert!((2..=8).contains(&percent(&inputs, |input| (20..300).contains(&input.values()))));
    let full: Vec<usize> = (0..1000).filter(|&case| inputs[case].is_full_size()).collect();
    assert_eq!((full[0], full.len()), (28, 11));
    assert!(cases("n: 1..2e5; a[n]: 1..1e9", 500, Sizes::Small).iter().all(|input| input.values() <= 9));
}

#[test]
fn the_first_cases_span_tiny_to_huge_values() {
    let description = parse("n: 1..2e5; a[n]: -1e18..1e18");
    for seed in 0..20 {
        let bits = |case| description.generate(seed, case, Sizes::Mixed).unwrap().bulk().bits;
        let widths: Vec<u32> = (0..8).map(bits).collect();
        assert!(widths[0] == 1 && widths.contains(&60), "{widths:?}");
        assert!(widths.iter().filter(|&&bits| bits <= 4).count() >= 4, "{widths:?}");
    }
}

#[test]
fn thirty_cases_include_both_shapes_of_full_size() {
    let source = "t: 1..1000; cases t { n: 1..5000 sum<=5000; a[n]: 1..1e9 }";
    let packs = cases(source, 30, Sizes::Mixed);
    let full: Vec<usize> = (0..30).filter(|&case| packs[case].is_full_size()).collect();
    assert_eq!(full, [28, 29]);
    assert_eq!((packs[28].bulk().values, packs[29].subcases()), (5001, 1000));
    assert!(!cases(source, 200, Sizes::Small).iter().any(Input::is_full_size));

    let rare = cases("n: 1..9000 where n % 1500 == 7; a[n]: 1..9", 30, Sizes::Mixed);
    assert!(rare[28..].iter().all(|input| input.is_full_size() && input.values() == 7508));
}

#[test]
fn only_what_came_out_large_is_called_full_size() {
    for source in ["k: 1..9; n: 1..1000; a[n]: 1..k", r#"s: [ab]{1..1000} where s[1] != "a""#] {
        let inputs = cases(source, 200, Sizes::Max);
        assert!(inputs.iter().any(|input| input.values() < 750), "{source}");
        assert!(inputs.iter().all(|input| input.is_full_size() == (input.values() >= 750)), "{source}");
    }
}

#[test]
fn full_size_cases_differ_in_style() {
    let arrays: Vec<Vec<i64>> =
        cases("n: 1..2000; a[n]: 1..1e9", 8, Sizes::Max).iter().map(|input| rows(input).remove(1)).collect();
    assert!(arrays.iter().all(|array| array.len() == 2000));
    assert!(arrays.contains(&vec![1; 2000]) && arrays.contains(&vec![1_000_000_000; 2000]));
    let varied = || arrays.iter().filter(|array| array[0] != array[1]);
    assert!(varied().any(|array| array.is_sorted()));
    assert!(varied().any(|array| array.iter().fold(0, |xor, value| xor ^ value) == 0));

    let highest_degree = |tree: &Input| {
        (1..=100).map(|vertex| numbers(tree)[1..].iter().filter(|&&end| end == vertex).count()).max()
    };
    let degrees: Vec<_> =
        cases("n: 2..100; tree n { u v }", 4, Sizes::Max).iter().filter_map(highest_degree).collect();
    assert!(degrees.contains(&2) && degrees.contains(&99), "{degrees:?}");
}

#[test]
fn full_size_packs_have_one_huge_subcase_or_the_most() {
    let packs = cases("t: 1..100; cases t { n: 1..2000 sum<=2000; a[n]: 1..9 }", 2, Sizes::Max);
    assert_eq!(
        packs.iter().map(|pack| (pack.subcases(), pack.bulk().values)).collect::<Vec<_>>(),
        [(1, 2001), (100, 21)]
    );
    let nested = cases(
        r#"cases until "0" { k: 1..100, s[k]: 1..1e4; m: 1..100; repeat m { l: 1..100, h[l]: 0..1e4 } }"#,
        3,
        Sizes::Max,
    );
    assert!(nested.iter().all(|pack| (10_000..300_000).contains(&pack.values())));
}

#[test]
fn packs_grow_from_one_subcase_to_a_thousand() {
    let packs = cases("t: 1..1e4; cases t { n: 1..2e4 sum<=2e4; a[n]: 1..1e9 }", 450, Sizes::Mixed);
    assert_eq!([0, 2, 4].map(|case| packs[case].subcases()), [1, 2, 3]);
    assert!(percent(&packs[350..], |pack| (500..=1000).contains(&pack.subcases())) > 50);
}

#[test]
fn both_outcomes_of_nim_are_common_at_every_size() {
    for lengths in ["1..50", "40..50"] {
        let piles = cases(&format!("n: {lengths}; a[n]: 1..1e9"), 2000, Sizes::Mixed);
        let lost = percent(&piles, |input| numbers(input)[1..].iter().fold(0, |xor, pile| xor ^ pile) == 0);
        assert!((15..50).contains(&lost), "{lengths}: {lost}%");
        assert!(percent(&piles, |input| numbers(input)[1..].iter().all(|&pile| pile == 1)) >= 2);
    }
}

#[test]
fn sets_and_counted_cells_are_spread_evenly() {
    let sets = cases("a[5]: 1..1e9 increasing", 2000, Sizes::Max);
    assert!((35..65).contains(&percent(&sets, |set| numbers(set)[2] > 500_000_000)));
    let mazes = cases(r#"repeat 4 { r: [.A]{4}; count(r, "A") == 1 }"#, 2000, Sizes::Small);
    assert!((45..55).contains(&percent(&mazes, |maze| maze.text()[..10].contains(&b'A'))));
    let splits = cases("a[10]: 0..1000 sum==1000", 2000, Sizes::Max);
    assert!(percent(&splits, |split| numbers(split)[9] > 500) < 10);
}

#[test]
fn tight_rules_are_met_at_full_size() {
    let tight = [
        ("n: 1..1e9; a[n]: 1..3000 distinct", 3001),
        ("n: 1..100, m: 0..1e9; graph n m { u v }", 2 + 2 * 4950),
        ("n: 1..1e9; repeat n { x y: 1..40; distinct(x, y) }", 1 + 2 * 1600),
        ("n: 1..1e9; repeat n { l r: 1..2000; increasing(l, r) }", 2001),
        ("n: 1..1e9; a[n]: 2..9 sum<=5000", 2501),
        ("n: 1..1e9; a[n]: 1..1000 prime increasing", 169),
        ("n: 1..1e9; a[n]: 1..1000 prime distinct", 169),
        ("n: 1..1000; repeat n { s: [a-z]{1..5} distinct }", 1000),
    ];
    for (source, values) in tight {
        let largest = cases(source, 3, Sizes::Max).iter().map(Input::values).min();
        assert!(largest >= Some(values), "{source}: {largest:?}");
    }
}

#[test]
fn lengths_come_in_every_order_of_magnitude() {
    let inputs = cases("n: 1..2e5; a[n]: 1..1e9", 2000, Sizes::Mixed);
    for digits in 0..=5 {
        let alike = inputs.iter().filter(|input| (input.values() - 1).ilog10() == digits).count();
        assert!(alike >= 8, "{alike} of 10^{digits}");
    }
}

#[test]
fn the_shapes_that_hide_bugs_all_come_up() {
    let comes_up = |source, count, shape: fn(&[i64]) -> bool| {
        assert!(cases(source, count, Sizes::Mixed).iter().any(|input| shape(&numbers(input))), "{source}");
    };
    comes_up("a[40]: 0..1000", 1000, |a| (0..40).all(|number| a.contains(&number)));
    comes_up("a[41]: -1e9..1e9", 3000, |a| {
        a.windows(2).all(|pair| (pair[0] - pair[1]).abs() == 2_000_000_000)
    });
    comes_up("a[42]: 1..1e9", 1000, |a| {
        a[1] != a[0] && a.windows(2).all(|pair| pair[1] - pair[0] == a[1] - a[0])
    });
    comes_up("a b: 1e6..1e12", 3000, |a| a[1] > 2 * a[0] && a[1] % a[0] == 0);
    comes_up("repeat 3 { x y: 0..1e9 }", 2000, |a| {
        let cross = (a[2] - a[0]) * (a[5] - a[1]) - (a[3] - a[1]) * (a[4] - a[0]);
        cross.abs() == 1 && (a[2] - a[0]).abs().min((a[4] - a[0]).abs()) > 10_000_000
    });
    comes_up("a[3]: 1e6..1e12", 3000, |a| {
        a[0] != a[1] && a.iter().sum::<i64>() == 2 * a.iter().max().unwrap()
    });
    comes_up("n: 1..1e12", 3000, |a| {
        let root = a[0].isqrt();
        root > 10_000 && root * root == a[0] && (2..=root.isqrt()).all(|divisor| root % divisor != 0)
    });
}

#[test]
fn a_small_input_is_stretched_with_its_relations() {
    let description = parse("n: 1..1000, k: 1..1e9; a[n]: 1..1e9");
    let small = read(&description, "2 77/70 7");
    let stretched = |seed| description.stretch(&small, &mut Dice::new(seed, 0)).unwrap();
    let ways: HashSet<Vec<i64>> = (0..8).map(|seed| numbers(&stretched(seed))).collect();
    let (in_place, in_turn) = ([[70; 500], [7; 500]].concat(), [70, 7].repeat(500));
    assert_eq!(ways, [in_place, in_turn].map(|values| [vec![1000, 77], values].concat()).into());
    assert!(stretched(0).is_full_size());
}

#[test]
fn the_shapes_of_a_graph_include_one_heavy_route_and_a_star() {
    let description = parse("n: 2..100, m: 1..200; graph n m directed { u v, w: 1..9 }");
    let shapes = description.shapes(&mut Dice::new(1, 0));
    let graphs: Vec<_> =
        shapes.iter().filter_map(|shape| description.realise(shape, 0)).map(|graph| rows(&graph)).collect();
    let longest_way = |graph: &Vec<Vec<i64>>| {
        let mut distances = [[0; 2].as_slice(), &[9999; 99]].concat();
        for arc in graph[1..].iter().cycle().take(200 * 100) {
            distances[arc[1] as usize] = distances[arc[1] as usize].min(distances[arc[0] as usize] + arc[2]);
        }
        distances[100]
    };
    assert!(graphs.iter().any(|graph| graph[0] == [100, 200] && longest_way(graph) == 99 * 9));
    assert!(graphs.iter().any(|graph| graph[1..].iter().filter(|arc| arc[0] == 1).count() == 99));
}
