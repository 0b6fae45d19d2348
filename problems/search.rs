//! Exhaustive search of a two-player game, given nothing but its moves.

// No reference calls every function.
#![allow(dead_code)]

use std::collections::HashMap;
use std::hash::Hash;

pub struct Search<Position, Moves> {
    moves: Moves,
    stuck_player_wins: bool,
    known: HashMap<Position, bool>,
}

impl<Position: Eq + Hash, Moves: Fn(&Position) -> Vec<Position>> Search<Position, Moves> {
    /// A game that the last move wins. `moves` lists the positions that are one move away.
    pub fn normal(moves: Moves) -> Self {
        Search { moves, stuck_player_wins: false, known: HashMap::new() }
    }

    /// A game that the last move loses.
    pub fn misere(moves: Moves) -> Self {
        Search { stuck_player_wins: true, ..Self::normal(moves) }
    }

    /// Whether the player to move can force a win.
    pub fn wins(&mut self, position: Position) -> bool {
        if let Some(&wins) = self.known.get(&position) {
            return wins;
        }
        let moves = (self.moves)(&position);
        let wins = if moves.is_empty() {
            self.stuck_player_wins
        } else {
            moves.into_iter().any(|next| !self.wins(next))
        };
        self.known.insert(position, wins);
        wins
    }
}

/// Piles in no particular order. Keeping them sorted lets the search meet each position once.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Piles(Vec<usize>);

impl Piles {
    pub fn new(mut sizes: Vec<usize>) -> Self {
        sizes.sort_unstable();
        Piles(sizes)
    }

    pub fn sizes(&self) -> &[usize] {
        &self.0
    }

    /// Every way to change one pile, where `becomes` lists what a pile of some size may become.
    pub fn change_one<Sizes: Iterator<Item = usize>>(&self, becomes: impl Fn(usize) -> Sizes) -> Vec<Piles> {
        let mut moves = Vec::new();
        for (index, &pile) in self.0.iter().enumerate() {
            for size in becomes(pile) {
                let mut sizes = self.0.clone();
                sizes[index] = size;
                moves.push(Piles::new(sizes));
            }
        }
        moves
    }

    /// Every way to take one of `takes` from one pile.
    pub fn take_one_of(&self, takes: &[usize]) -> Vec<Piles> {
        self.change_one(|pile| takes.iter().filter_map(move |&take| pile.checked_sub(take)))
    }

    /// Every way to take any number, but at least one, from one pile.
    pub fn take_any(&self) -> Vec<Piles> {
        self.change_one(|pile| 0..pile)
    }
}
