//! The guided cases that compete for extreme and rare answers, and those that are their champions at full size.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, RwLock};

use crate::campaign::candidate::Candidate;
use crate::campaign::policy::CHALLENGE_EVERY;
use crate::campaign::sources::champions::{Challenger, Champions, Goal};
use crate::description::{Description, Design, Dice, Input};
use crate::support::blob::Blob;

/// Each wait for a full-size case is longer than the last by one part in so many of the rounds so far.
const SLOWING: u64 = 5;

pub struct Contest<'a> {
    standings: RwLock<Standings<'a>>,
    /// Of the cases that have been made and not yet run, by index.
    designs: Mutex<HashMap<u64, Design>>,
    /// In this round.
    winners: Mutex<Vec<Winner>>,
}

struct Winner {
    index: u64,
    challenger: Challenger,
    scores: Vec<(Goal, i128)>,
}

struct Standings<'a> {
    champions: Champions<'a>,
    growing: Option<Growth>,
    next_growth: u64,
}

/// The case that is to be a champion at full size.
struct Growth {
    index: u64,
    goal: Goal,
    champion: Challenger,
    /// It has been made, and not run. The hunt may have had no time for it.
    is_owed: AtomicBool,
}

impl<'a> Contest<'a> {
    pub fn new(description: &'a Description) -> Option<Contest<'a>> {
        let standings = Standings { champions: Champions::new(description)?, growing: None, next_growth: 2 };
        Some(Contest { standings: standings.into(), designs: Mutex::default(), winners: Mutex::default() })
    }

    /// `None` leaves the index to an ordinary mutant.
    pub fn case(&self, index: u64, literals: &[i128], dice: &mut Dice) -> Option<Input> {
        let Standings { champions, growing, .. } = &*self.standings.read().unwrap();
        if let Some(growth) = growing.as_ref().filter(|growth| growth.index == index) {
            return champions.grown(&growth.champion, dice).inspect(|_| growth.is_owed.store(true, Relaxed));
        }
        let (input, design) =
            index.is_multiple_of(CHALLENGE_EVERY).then(|| champions.challenge(literals, dice))??;
        self.designs.lock().unwrap().extend(design.map(|design| (index, design)));
        Some(input)
    }

    /// For any case, since a numbered one or a mutant may win too.
    pub fn note(&self, index: u64, input: &Candidate, output: &Blob) {
        let design = self.designs.lock().unwrap().remove(&index);
        let Standings { champions, growing, .. } = &*self.standings.read().unwrap();
        if let Some(growth) = growing.as_ref().filter(|growth| growth.index == index) {
            growth.is_owed.store(false, Relaxed);
        }
        let scores = champions.wins(input.values, design.is_some(), output);
        if !scores.is_empty() {
            let challenger = Challenger { text: input.text.clone(), design };
            self.winners.lock().unwrap().push(Winner { index, challenger, scores });
        }
    }

    /// `first_index` is that of the round's first guided case.
    pub fn start_round(&self, round: u64, first_index: u64) {
        let mut winners = std::mem::take(&mut *self.winners.lock().unwrap());
        winners.sort_by_key(|winner| winner.index);
        // Those of cases that were invalid, or had no time.
        self.designs.lock().unwrap().retain(|index, _| index * 2 >= first_index);
        let Standings { champions, growing, next_growth } = &mut *self.standings.write().unwrap();
        winners.iter().for_each(|winner| champions.crown(&winner.challenger, &winner.scores));
        if round < *next_growth {
            return;
        }
        if let Some(owed) = growing.take().filter(|growth| growth.is_owed.load(Relaxed)) {
            champions.offer_again(owed.goal, &owed.champion);
        }
        if let Some((goal, champion)) = champions.next_to_grow() {
            *growing = Some(Growth { index: first_index, goal, champion, is_owed: false.into() });
            *next_growth = round + 1 + round / SLOWING;
        }
    }
}
