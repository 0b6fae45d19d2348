use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn table(game: &str) -> Table {
    Table::new(game.parse().unwrap())
}

/// A game's rules as octal digits, kept apart from the parser under test.
#[derive(Debug)]
struct Rules {
    text: String,
    digits: Vec<u8>,
}

impl Rules {
    /// What one move can leave of a heap.
    fn options(&self, heap: u64) -> Vec<Vec<u64>> {
        let mut options = Vec::new();
        for (digit, rest) in self.digits.iter().zip((0..=heap).rev()) {
            options.extend((digit & 1 != 0 && rest == 0).then(Vec::new));
            options.extend((digit & 2 != 0 && rest > 0).then(|| vec![rest]));
            options.extend((1..=rest / 2).filter(|_| digit & 4 != 0).map(|part| vec![part, rest - part]));
        }
        options
    }

    /// By search alone, with no Grundy value.
    fn winning_moves(
        &self,
        piles: &[u64],
        wins: &mut HashMap<Vec<u64>, bool>,
    ) -> BTreeSet<(usize, Vec<u64>)> {
        let mut moves = BTreeSet::new();
        for (index, &heap) in piles.iter().enumerate() {
            for leaves in self.options(heap) {
                let mut next = [&piles[..index], &leaves, &piles[index + 1..]].concat();
                next.sort_unstable();
                if !wins.contains_key(&next) {
                    let has_winning_move = !self.winning_moves(&next, wins).is_empty();
                    wins.insert(next.clone(), has_winning_move);
                }
                moves.extend((!wins[&next]).then_some((index + 1, leaves)));
            }
        }
        moves
    }

    /// By the definition, with no period.
    fn values(&self, count: u64) -> Vec<u64> {
        let mut values = Vec::new();
        for heap in 0..count {
            let reached: BTreeSet<_> = self.options(heap).iter().map(|leaves| xor(&values, leaves)).collect();
            values.extend((0..).find(|value| !reached.contains(value)));
        }
        values
    }
}

fn xor(values: &[u64], heaps: &[u64]) -> u64 {
    heaps.iter().fold(0, |sum, &heap| sum ^ values[heap as usize])
}

fn rules() -> impl Strategy<Value = Rules> {
    let subtraction = prop::collection::vec((1..9usize, 0..3usize), 1..4).prop_map(|ranges| Rules {
        text: ranges.iter().map(|(low, more)| format!("{low}..{}", low + more)).collect::<Vec<_>>().join(","),
        digits: (0..12)
            .map(|k| 3 * u8::from(ranges.iter().any(|&(low, more)| (low..=low + more).contains(&k))))
            .collect(),
    });
    let octal = r"(0|0|4)\.[0-7]{0,2}[1-7]".prop_map(|text| Rules {
        digits: text.bytes().filter_map(|byte| byte.checked_sub(b'0')).collect(),
        text,
    });
    let nim = Just(()).prop_map(|()| Rules { text: "any".into(), digits: [vec![0], vec![3; 500]].concat() });
    prop_oneof![4 => subtraction, 8 => octal, 1 => nim]
}

fn moves(table: &Table, piles: &[u64]) -> BTreeSet<(usize, Vec<u64>)> {
    sum::winning_moves(table, piles).map(|found| (found.pile, found.leaves)).collect()
}

const SMALL_TABLE: usize = 150;

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn winners_and_moves_agree_with_minimax(rules in rules(), piles in prop::collection::vec(0..10u64, 1..4)) {
        let table = Table::up_to(rules.text.parse().unwrap(), SMALL_TABLE);
        let expected = rules.winning_moves(&piles, &mut HashMap::new());
        prop_assert_eq!(sum::value(&table, &piles) != 0, !expected.is_empty());
        prop_assert_eq!(moves(&table, &piles), expected);
    }

    #[test]
    fn a_period_holds_far_past_the_table_that_proved_it(rules in rules(), heap in 200..400u64, other in 0..9u64) {
        let table = Table::up_to(rules.text.parse().unwrap(), SMALL_TABLE);
        let values = rules.values(table.horizon().map_or(400, |horizon| horizon + 1));
        prop_assert_eq!(&(0..values.len() as u64).map(|heap| table.value(heap)).collect::<Vec<_>>(), &values);
        if table.horizon().is_none() {
            let options = rules.options(heap).into_iter();
            let expected: Vec<_> = options.filter(|leaves| xor(&values, leaves) == values[other as usize]).collect();
            let found = sum::winning_moves(&table, &[heap, other]).filter(|found| found.pile == 1).collect::<Vec<_>>();
            prop_assert_eq!(found.into_iter().map(|found| found.leaves).collect::<Vec<_>>(), expected);
        }
    }
}

#[test]
fn known_games_have_their_known_periods() {
    for (game, start, length) in [
        ("1,3,4", 0, 7),
        ("2,4,7", 8, 3),
        ("1..1e5", 0, 100_001),
        ("0.77", 71, 12),
        (".07", 53, 34),
        ("0.137", 52, 34),
    ] {
        assert_eq!(table(game).period, Some(Period { start, length }), "{game}");
    }
    assert_eq!(table("any").period, None);
}

#[test]
fn a_long_run_of_equal_values_is_no_period() {
    let table = Table::up_to("1000".parse().unwrap(), 2500);
    assert_eq!((table.period, table.horizon()), (None, Some(2499)));
    assert!(findings(&table, None, &[2500]).unwrap_err().to_string().contains("the table stops at 2499"));
}

#[test]
fn huge_heaps_get_true_moves() {
    let kayles = table("0.77");
    let found = findings(&kayles, None, &[10u64.pow(18)]).unwrap();
    assert_eq!((found.first_wins, found.moves.len(), found.more_moves), (Some(true), MAX_MOVES, true));
    for Move { take, leaves, .. } in found.moves {
        assert!(matches!(take, 1 | 2) && sum::value(&kayles, &leaves) == 0);
    }
}

#[test]
fn bad_games_are_refused_with_the_cause() {
    for (game, cause) in [
        ("0,1", "at least 1"),
        ("5..1", "write `1..5`"),
        ("1,,2", "not a whole number"),
        ("1..", "not a whole number"),
        ("2e18", "not a whole number"),
        ("nim", "or `any`"),
        ("0.78", "`8` is not an octal digit"),
        ("1.5", "starts with `0.`"),
        ("0.00", "no move"),
    ] {
        assert!(game.parse::<Game>().unwrap_err().contains(cause), "{game}");
    }
}

impl Rules {
    /// Plain minimax, in which the player who cannot move wins.
    fn misere_moves(
        &self,
        piles: &[u64],
        wins: &mut HashMap<Vec<u64>, bool>,
    ) -> (bool, BTreeSet<(usize, Vec<u64>)>) {
        let (mut is_over, mut moves) = (true, BTreeSet::new());
        for (index, &heap) in piles.iter().enumerate() {
            for leaves in self.options(heap) {
                let mut next = [&piles[..index], &leaves, &piles[index + 1..]].concat();
                next.sort_unstable();
                if !wins.contains_key(&next) {
                    let (first_wins, _) = self.misere_moves(&next, wins);
                    wins.insert(next.clone(), first_wins);
                }
                is_over = false;
                moves.extend((!wins[&next]).then_some((index + 1, leaves)));
            }
        }
        (is_over || !moves.is_empty(), moves)
    }
}

fn nim() -> Rules {
    Rules { text: "any".into(), digits: (0..12).map(|take| if take == 0 { 0 } else { 3 }).collect() }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn misere_play_agrees_with_minimax(
        rules in prop_oneof![rules(), Just(()).prop_map(|()| nim())],
        piles in prop::collection::vec(prop_oneof![0..3u64, 0..8u64], 1..4),
    ) {
        let (solved, mut wins) = (misere(&rules.text.parse().unwrap(), 8, &piles).unwrap(), HashMap::new());
        let (first_wins, moves) = rules.misere_moves(&piles, &mut wins);
        let heaps = |leaves: &[Position]| leaves.iter().map(|heap| heap.0[0] as u64).collect();
        let found: Vec<(usize, Vec<u64>)> = solved.moves.iter().map(|own| (own.pile, heaps(&own.leaves))).collect();
        prop_assert_eq!((solved.first_wins, found.len()), (Some(first_wins), moves.len()));
        prop_assert_eq!(BTreeSet::from_iter(found), moves);
        for (heap, value) in (0..).zip(solved.values) {
            prop_assert_eq!(value != 0, rules.misere_moves(&[heap], &mut wins).0);
        }
    }

    #[test]
    fn a_graph_gives_the_values_of_the_definition(rules in rules()) {
        let mut graph = MoveGraph::default();
        let table: Vec<u32> = (0..30).rev().map(|heap| graph.add(Position(vec![heap])).unwrap()).collect();
        let parts = |heaps: Vec<u64>| Parts(heaps.iter().map(|&heap| Position(vec![heap as i64])).collect());
        graph.explore_all(|heap| rules.options(heap.0[0] as u64).into_iter().map(parts)).unwrap();
        let values = search::solve(&graph, &table, &[], Play::Normal).unwrap().values;
        prop_assert_eq!(values.into_iter().rev().map(u64::from).collect::<Vec<_>>(), rules.values(30));
    }
}
