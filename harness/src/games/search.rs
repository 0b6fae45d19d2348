//! Solves a game from its graph, under either rule of who wins.

use std::collections::HashSet;

use anyhow::{Result, anyhow};
use serde::Serialize;

use super::graph::{MAX_POSITIONS, MoveGraph, Parts, Position, xor};

/// A period that is only seen must repeat this often, over at least half of the table.
const SEEN_REPEATS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Play {
    /// The player who cannot move loses.
    Normal,
    /// That player wins.
    Misere,
}

#[derive(Debug, Default)]
pub struct Solved {
    /// Of the table's positions, each played alone. Zero loses.
    pub values: Vec<u32>,
    /// `None` if there are no piles.
    pub first_wins: Option<bool>,
    pub moves: Vec<Reply>,
}

/// A winning move.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Reply {
    /// Counted from 1.
    pub pile: usize,
    pub from: Position,
    /// Only in a game of taking from heaps.
    pub take: Option<i64>,
    pub leaves: Vec<Position>,
}

/// `table` and `piles` are positions of a graph that is fully explored.
pub fn solve(graph: &MoveGraph, table: &[u32], piles: &[u32], play: Play) -> Result<Solved> {
    let values = graph.values(0)?;
    let misere = (play == Play::Misere).then(|| Sums::new(graph, table, piles)).transpose()?;
    let value = |parts: &[u32]| misere.as_ref().map_or_else(|| xor(&values, parts), |sums| sums.value(parts));
    let (mut moves, mut seen) = (Vec::new(), HashSet::new());
    for (index, &pile) in piles.iter().enumerate() {
        for option in graph.options(pile).filter(|option| value(&after(piles, index, option)) == 0) {
            let mut unordered = option.to_vec();
            unordered.sort_unstable();
            let leaves = option.iter().map(|&part| graph.position(part).clone()).collect();
            let reply = Reply { pile: index + 1, from: graph.position(pile).clone(), take: None, leaves };
            moves.extend(seen.insert((index, unordered)).then_some(reply));
        }
    }
    let values = table.iter().map(|&position| value(&[position])).collect();
    Ok(Solved { values, first_wins: (!piles.is_empty()).then(|| value(piles) != 0), moves })
}

fn after(parts: &[u32], index: usize, option: &[u32]) -> Vec<u32> {
    [&parts[..index], option, &parts[index + 1..]].concat()
}

/// Misère values do not add up, so each sum that can arise is a position of a second game.
struct Sums<'a> {
    game: &'a MoveGraph,
    graph: MoveGraph,
    values: Vec<u32>,
}

impl<'a> Sums<'a> {
    fn new(game: &'a MoveGraph, table: &[u32], piles: &[u32]) -> Result<Sums<'a>> {
        let mut graph = MoveGraph::default();
        for first in table.chunks(1).chain([piles]) {
            let explored = graph
                .add(sum(game, first))
                .and_then(|_| graph.explore_all(|position| options(game, position)));
            explored.map_err(|_| {
                let parts: Vec<String> = first.iter().map(|&part| game.position(part).to_string()).collect();
                let shown = parts.join(" + ");
                anyhow!("the game is too large: misère play is searched, and at position `{shown}` that passes {MAX_POSITIONS} sums or their moves")
            })?;
        }
        Ok(Sums { game, values: graph.values(1)?, graph })
    }

    fn value(&self, parts: &[u32]) -> u32 {
        self.values[self.graph.id(&sum(self.game, parts)).expect("every sum in reach is explored") as usize]
    }
}

/// The parts that still have a move, in order.
fn sum(game: &MoveGraph, parts: &[u32]) -> Position {
    let live = parts.iter().filter(|&&part| game.options(part).next().is_some());
    let mut ids: Vec<i64> = live.map(|&part| part.into()).collect();
    ids.sort_unstable();
    Position(ids)
}

fn options(game: &MoveGraph, Position(ids): &Position) -> Vec<Parts> {
    let parts: Vec<u32> = ids.iter().map(|&id| id as u32).collect();
    let unlike = (0..parts.len()).filter(|&index| index == 0 || parts[index - 1] != parts[index]);
    let moves = unlike.flat_map(|index| game.options(parts[index]).map(move |option| (index, option)));
    moves.map(|(index, option)| Parts(vec![sum(game, &after(&parts, index, option))])).collect()
}

/// Bouton: play as in Nim, but where no heap would exceed 1, leave an odd number of them.
pub fn misere_nim(upto: u32, piles: &[i64]) -> Solved {
    let (total, large) =
        (piles.iter().fold(0, |sum, heap| sum ^ heap), piles.iter().filter(|&&heap| heap > 1).count());
    let reply = |(index, &heap): (usize, &i64)| {
        let left = total ^ heap ^ i64::from(large == usize::from(heap > 1));
        let leaves = Vec::from_iter((left > 0).then(|| Position(vec![left])));
        (left < heap).then(|| Reply {
            pile: index + 1,
            from: Position(vec![heap]),
            take: Some(heap - left),
            leaves,
        })
    };
    Solved {
        values: (0..=upto).map(|heap| if heap < 2 { heap ^ 1 } else { heap }).collect(),
        first_wins: (!piles.is_empty()).then_some(total != i64::from(large == 0)),
        moves: piles.iter().enumerate().filter_map(reply).collect(),
    }
}

/// The start and the length of the shortest period that a table seems to end in.
pub fn seen_period(values: &[u32]) -> Option<(usize, usize)> {
    let reversed: Vec<u32> = values.iter().rev().copied().collect();
    let overlaps = super::table::self_overlaps(&reversed).into_iter().enumerate().skip(1);
    let mut stretches = overlaps.map(|(length, repeated)| (length, length + repeated as usize));
    let (length, stretch) = stretches
        .find(|&(length, stretch)| stretch >= (SEEN_REPEATS * length).max(values.len() / 2 + 1).max(8))?;
    Some((values.len() - stretch, length))
}
