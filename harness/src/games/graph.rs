//! Any game, as the positions that can be reached from some first ones.

use std::fmt;
use std::str::FromStr;

use indexmap::IndexSet;
use serde::Serialize;

pub const MAX_POSITIONS: usize = 300_000;
const MAX_MOVES: usize = 20_000_000;
/// Over all positions, which may be of any length.
const MAX_NUMBERS: usize = 20_000_000;

/// Follows the parts of each option, so that a position's options lie in one list.
const END: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position(pub Vec<i64>);

/// Independent positions side by side, as in `2 + 5`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parts(pub Vec<Position>);

#[derive(Debug, thiserror::Error)]
pub enum Unsolvable {
    #[error(
        "the game is too large: at position `{0}` it passes {MAX_POSITIONS} positions or {MAX_MOVES} moves"
    )]
    TooLarge(Position),
    #[error("the game need not end: position `{}` leads back to itself\n{}", .0[0], route(.0))]
    Cycle(Vec<Position>),
}

/// Positions are numbered as they are met, and explored in that order.
#[derive(Default)]
pub struct MoveGraph {
    positions: IndexSet<Position, foldhash::fast::FixedState>,
    options: Vec<Vec<u32>>,
    moves: usize,
    numbers: usize,
}

impl MoveGraph {
    pub fn add(&mut self, position: Position) -> Result<u32, Unsolvable> {
        let (id, is_new) = self.positions.insert_full(position);
        self.numbers += if is_new { self.positions[id].0.len() } else { 0 };
        self.moves += 1;
        if self.positions.len() > MAX_POSITIONS || self.moves > MAX_MOVES || self.numbers > MAX_NUMBERS {
            return Err(Unsolvable::TooLarge(self.positions[id].clone()));
        }
        Ok(id as u32)
    }

    pub fn unexplored(&self) -> impl ExactSizeIterator<Item = &Position> {
        self.positions[self.options.len()..].iter()
    }

    /// Records the options of the first unexplored position.
    pub fn explore(&mut self, options: impl IntoIterator<Item = Parts>) -> Result<(), Unsolvable> {
        let mut ids = Vec::new();
        for Parts(parts) in options {
            for part in parts {
                ids.push(self.add(part)?);
            }
            ids.push(END);
        }
        self.options.push(ids);
        Ok(())
    }

    /// For rules that are at hand.
    pub fn explore_all<I: IntoIterator<Item = Parts>>(
        &mut self,
        rules: impl Fn(&Position) -> I,
    ) -> Result<(), Unsolvable> {
        while let Some(position) = self.positions.get_index(self.options.len()) {
            self.explore(rules(position))?;
        }
        Ok(())
    }

    pub fn position(&self, id: u32) -> &Position {
        &self.positions[id as usize]
    }

    pub fn id(&self, position: &Position) -> Option<u32> {
        self.positions.get_index_of(position).map(|id| id as u32)
    }

    pub fn options(&self, id: u32) -> impl Iterator<Item = &[u32]> {
        self.options[id as usize].split_inclusive(|&part| part == END).map(|parts| &parts[..parts.len() - 1])
    }

    /// Each position's mex, where one with no move has the value `at_the_end`.
    pub fn values(&self, at_the_end: u32) -> Result<Vec<u32>, Unsolvable> {
        let mut values = vec![0; self.positions.len()];
        for id in self.ends_first()? {
            let mut reached: Vec<u32> = self.options(id).map(|parts| xor(&values, parts)).collect();
            reached.sort_unstable();
            reached.dedup();
            let mex = (0..).zip(&reached).take_while(|(wanted, value)| wanted == *value).count() as u32;
            values[id as usize] = if reached.is_empty() { at_the_end } else { mex };
        }
        Ok(values)
    }

    /// Every position, after all those that it leads to.
    fn ends_first(&self) -> Result<Vec<u32>, Unsolvable> {
        let (mut order, mut is_done) = (Vec::new(), vec![None; self.positions.len()]);
        for first in 0..self.positions.len() {
            let mut path =
                Vec::from_iter(is_done[first].is_none().then(|| (first, self.options[first].iter())));
            while let Some((id, onward)) = path.last_mut() {
                is_done[*id] = Some(false);
                match onward
                    .find(|&&next| next != END && is_done[next as usize] != Some(true))
                    .map(|&next| next as usize)
                {
                    None => {
                        is_done[*id] = Some(true);
                        order.extend(path.pop().map(|(id, _)| id as u32));
                    }
                    Some(next) if is_done[next].is_none() => path.push((next, self.options[next].iter())),
                    Some(next) => {
                        let cycle = path.iter().map(|(id, _)| *id).skip_while(|&id| id != next).chain([next]);
                        return Err(Unsolvable::Cycle(cycle.map(|id| self.positions[id].clone()).collect()));
                    }
                }
            }
        }
        Ok(order)
    }
}

pub fn xor(values: &[u32], parts: &[u32]) -> u32 {
    parts.iter().fold(0, |sum, &part| sum ^ values[part as usize])
}

fn route(cycle: &[Position]) -> String {
    let mut steps: Vec<String> = cycle.iter().map(Position::to_string).collect();
    if steps.len() > 8 {
        steps.splice(5..steps.len() - 2, ["…".to_owned()]);
    }
    steps.join(" → ")
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.iter().map(i64::to_string).collect::<Vec<_>>().join(" "))
    }
}

/// A lone number is written as one, as the heaps of the built-in games are.
impl Serialize for Position {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if let [heap] = self.0[..] { heap.serialize(out) } else { self.0.serialize(out) }
    }
}

impl FromStr for Parts {
    type Err = String;

    fn from_str(line: &str) -> Result<Parts, String> {
        let number = |word: &str| word.parse().map_err(|_| format!("`{word:.40}` is not a 64-bit integer"));
        let position =
            |part: &str| match part.split_whitespace().map(number).collect::<Result<Vec<_>, _>>()? {
                numbers if numbers.is_empty() => Err("a part has no numbers".to_owned()),
                numbers => Ok(Position(numbers)),
            };
        line.split('+').map(position).collect::<Result<_, _>>().map(Parts)
    }
}
