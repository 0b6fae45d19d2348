//! The small inputs whose answers stand out: the largest, the most negative, and one for each answer in words.
//! Grown to full size, they overflow a count, pass an infinity, or give the answer that random inputs never do.

use std::collections::BTreeMap;

use super::literals;
use crate::campaign::policy::CONTEST_VALUES;
use crate::description::{Description, Design, Dice, Hints, Input, Spacing};
use crate::support::blob::Blob;

/// A problem with more different words than this prints text, and none of it is rare.
const MOST_WORDS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Largest,
    Smallest,
    /// An output that is no number, by its first character.
    Word(u8),
}

/// A small input, and how it grows: by its design if it has one, and otherwise by repeating its values.
#[derive(Clone)]
pub struct Challenger {
    pub text: Blob,
    pub design: Option<Design>,
}

struct Champion {
    challenger: Challenger,
    score: i128,
    was_grown: bool,
}

pub struct Champions<'a> {
    description: &'a Description,
    trim: u32,
    /// Designs keep orders and graphs, and repeating keeps relations among values. So each has its own champions.
    best: BTreeMap<(Goal, bool), Champion>,
    turn: usize,
}

impl<'a> Champions<'a> {
    /// `None` if even the largest input is small.
    pub fn new(description: &'a Description) -> Option<Champions<'a>> {
        let trim = (description.most_values() / CONTEST_VALUES).checked_ilog2().filter(|&trim| trim > 1)?;
        Some(Champions { description, trim, best: BTreeMap::new(), turn: 0 })
    }

    /// A variation of a champion, or a new design.
    pub fn challenge(&self, literals: &[i128], dice: &mut Dice) -> Option<(Input, Option<Design>)> {
        let description = self.description;
        let rank = dice.below(self.best.len() as u64) as usize;
        let parent =
            self.best.values().nth(rank).filter(|_| !dice.one_in(3)).map(|champion| &champion.challenger);
        if let Some(Challenger { text, design: None }) = parent {
            let hints = Hints { numbers: literals, operands: &[] };
            return Some((description.mutate(&self.parsed(text)?, hints, CONTEST_VALUES, dice)?, None));
        }
        let design = description.design(parent.and_then(|parent| parent.design.as_ref()), literals, dice);
        Some((description.realise(&design, self.trim)?, Some(design)))
    }

    /// The goals for which an input with this output would be the champion, with its scores.
    pub fn wins(&self, values: u64, has_design: bool, output: &Blob) -> Vec<(Goal, i128)> {
        if !has_design && values > CONTEST_VALUES {
            return Vec::new();
        }
        let printed = literals::numbers_printed(output);
        let word = output.in_memory().and_then(<[u8]>::first).filter(|first| first.is_ascii_alphabetic());
        let scores = [
            printed.iter().max().map(|&most| (Goal::Largest, most)),
            printed.iter().min().filter(|&&least| least < 0).map(|&least| (Goal::Smallest, !least)),
            word.map(|&first| (Goal::Word(first), values.into())),
        ];
        scores
            .into_iter()
            .flatten()
            .filter(|&(goal, score)| self.would_win(goal, has_design, score))
            .collect()
    }

    fn would_win(&self, goal: Goal, has_design: bool, score: i128) -> bool {
        let words =
            || self.best.keys().filter(|key| matches!(key, (Goal::Word(_), kind) if *kind == has_design));
        match (self.best.get(&(goal, has_design)), goal) {
            // A word may not have lasted to full size, so another gets its chance.
            (Some(champion), Goal::Word(_)) => score > champion.score || champion.was_grown,
            (Some(champion), _) => score > champion.score,
            (None, Goal::Word(_)) => words().count() < MOST_WORDS,
            (None, _) => true,
        }
    }

    pub fn crown(&mut self, challenger: &Challenger, scores: &[(Goal, i128)]) {
        let has_design = challenger.design.is_some();
        for &(goal, score) in scores {
            if self.would_win(goal, has_design, score) {
                let champion = Champion { challenger: challenger.clone(), score, was_grown: false };
                self.best.insert((goal, has_design), champion);
            }
        }
    }

    /// The goals take turns, and no champion is given twice.
    pub fn next_to_grow(&mut self) -> Option<(Goal, Challenger)> {
        let keys: Vec<(Goal, bool)> = self.best.keys().copied().collect();
        let turn =
            (self.turn..).take(keys.len()).find(|turn| !self.best[&keys[turn % keys.len()]].was_grown)?;
        self.turn = turn + 1;
        let key = keys[turn % keys.len()];
        let champion = self.best.get_mut(&key)?;
        champion.was_grown = true;
        Some((key.0, champion.challenger.clone()))
    }

    pub fn offer_again(&mut self, goal: Goal, champion: &Challenger) {
        self.best.entry((goal, champion.design.is_some())).and_modify(|best| best.was_grown = false);
    }

    pub fn grown(&self, challenger: &Challenger, dice: &mut Dice) -> Option<Input> {
        match &challenger.design {
            Some(design) => self.description.realise(design, 0),
            None => self.description.stretch(&self.parsed(&challenger.text)?, dice),
        }
    }

    fn parsed(&self, text: &Blob) -> Option<Input> {
        self.description.read(text.in_memory()?, Spacing::Lenient).ok()
    }
}
