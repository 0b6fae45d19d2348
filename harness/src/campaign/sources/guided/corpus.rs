//! The inputs that are worth mutating: the best one seen in each niche.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::features::{Niche, Observation};
use crate::campaign::policy::MEMORY_BYTES;
use crate::description::{Description, Dice, Input, Spacing};

/// So many inputs are remembered, so that no mutant repeats one. Then all are forgotten.
const MOST_TRIED: usize = 200_000;

/// One mutant in so many comes of a stored test.
const STORED_SHARE: u64 = 4;

/// A higher score wins, and then a smaller input.
type Merit = (i128, Reverse<u64>);

#[derive(Default)]
pub struct Corpus {
    /// Each one's best, and the key of the entry that has it.
    niches: HashMap<Niche, (Merit, u64)>,
    members: BTreeMap<u64, Member>,
    /// Someone chose these, so they may hold what no random input does. They stay for good.
    stored: Vec<Member>,
    tried: HashSet<u64>,
    /// The last round in which a trace showed something new.
    pub last_gain: u64,
    next_key: u64,
    bytes: usize,
    /// Running totals of the members' weights, with their keys.
    odds: Vec<(u64, u64)>,
}

pub struct Member {
    pub input: Input,
    pub printed: Vec<i128>,
    pub operands: Vec<[i128; 2]>,
    work: u64,
    born: u64,
    /// It goes when it has lost the last of them.
    niches: usize,
}

impl Corpus {
    pub fn plant(&mut self, input: Input) {
        self.stored.push(Member {
            input,
            printed: Vec::new(),
            operands: Vec::new(),
            work: 0,
            born: 0,
            niches: 0,
        });
    }

    /// Drops the scores that beat no member's, and tells whether any is left.
    pub fn leave_only_news(&self, observation: &mut Observation) -> bool {
        let size = Reverse(observation.values);
        observation
            .scores
            .retain(|&(niche, score)| self.niches.get(&niche).is_none_or(|&(best, _)| (score, size) > best));
        observation.is_of_use && !observation.scores.is_empty() && (self.bytes as u64) < MEMORY_BYTES
    }

    pub fn grow(&mut self, news: Vec<Observation>, round: u64, description: &Description) {
        for mut observation in news {
            let text = observation.text.clone();
            let text = text.in_memory().filter(|_| self.leave_only_news(&mut observation));
            let Some(input) = text.and_then(|text| description.read(text, Spacing::Lenient).ok()) else {
                continue;
            };
            let Observation { values, scores, printed, operands, work, .. } = observation;
            let key =
                self.insert(Member { input, printed, operands, work, born: round, niches: scores.len() });
            for (niche, score) in scores {
                let before = self.niches.insert(niche, ((score, Reverse(values)), key));
                if niche.is_traced() && before.is_none_or(|((best, _), _)| score > best) {
                    self.last_gain = round;
                }
                if let Some((_, loser)) = before {
                    self.release(loser);
                }
            }
        }
        let mut total = 0;
        let weigh = |(&key, member): (&u64, &Member)| {
            total += member.weight(round);
            (total, key)
        };
        self.odds = self.members.iter().map(weigh).collect();
    }

    pub fn note_tried(&mut self, fingerprints: Vec<u64>) {
        if self.tried.len() > MOST_TRIED {
            self.tried.clear();
        }
        self.tried.extend(fingerprints);
    }

    pub fn has_tried(&self, input: &Input) -> bool {
        self.tried.contains(&xxh3_64(input.text()))
    }

    pub fn pick(&self, dice: &mut Dice) -> Option<&Member> {
        if !self.stored.is_empty() && (self.odds.is_empty() || dice.one_in(STORED_SHARE)) {
            return self.stored.get(dice.below(self.stored.len() as u64) as usize);
        }
        let lot = dice.below(self.odds.last()?.0);
        self.members.get(&self.odds[self.odds.partition_point(|&(total, _)| total <= lot)].1)
    }

    fn insert(&mut self, member: Member) -> u64 {
        self.next_key += 1;
        self.bytes += member.bytes();
        self.members.insert(self.next_key, member);
        self.next_key
    }

    fn release(&mut self, key: u64) {
        let member = self.members.get_mut(&key).expect("a niche's member is kept");
        member.niches -= 1;
        if member.niches == 0 {
            self.bytes -= member.bytes();
            self.members.remove(&key);
        }
    }
}

impl Member {
    /// The young have been tried the least, and the cheap can be tried the most.
    fn weight(&self, round: u64) -> u64 {
        let cost = 64 + self.input.values() / 2 + self.work / 8;
        1 + (1 << 32) / (cost * (2 + round - self.born))
    }

    fn bytes(&self) -> usize {
        size_of::<Member>()
            + self.input.text().len()
            + size_of_val(&*self.printed)
            + size_of_val(&*self.operands)
    }
}
