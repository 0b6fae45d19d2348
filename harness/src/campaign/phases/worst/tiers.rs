//! The sizes at which designs are tried, and the slowest designs at each.

use std::time::Duration;

use crate::campaign::policy::{LEADERS, TIER_VALUES};
use crate::description::{Design, Dice};

pub struct Tiers(Vec<Tier>);

#[derive(Default)]
struct Tier {
    trim: u32,
    spent: Duration,
    /// The slowest first.
    leaders: Vec<Leader>,
}

struct Leader {
    design: Design,
    cpu: Duration,
    was_promoted: bool,
}

/// What to try next: a design from the tier below as it is, a variation of one, or a new one.
pub struct NextTry {
    tier: usize,
    pub trim: u32,
    pub design: Option<Design>,
    pub is_promotion: bool,
}

impl Tiers {
    pub fn new(most_values: u64) -> Tiers {
        let mut trims = [TIER_VALUES[0], TIER_VALUES[1], u64::MAX]
            .map(|values| (most_values * 3 / 2 / values).max(1).ilog2())
            .to_vec();
        trims.dedup();
        Tiers(trims.into_iter().map(|trim| Tier { trim, ..Tier::default() }).collect())
    }

    /// The tiers get equal time.
    pub fn next(&mut self, dice: &mut Dice) -> NextTry {
        let tier = (0..self.0.len()).min_by_key(|&tier| self.0[tier].spent).expect("there is a full size");
        let below = tier.checked_sub(1);
        let trim = self.0[tier].trim;
        let rising =
            below.and_then(|below| self.0[below].leaders.iter_mut().find(|leader| !leader.was_promoted));
        if let Some(leader) = rising.filter(|_| !dice.one_in(3)) {
            leader.was_promoted = true;
            return NextTry { tier, trim, design: Some(leader.design.clone()), is_promotion: true };
        }
        // What is slow at a larger size is the better lead, and is cheaper to vary here.
        let leaders = &self.0[tier + dice.below((self.0.len() - tier) as u64) as usize].leaders;
        let rank = dice.below(LEADERS as u64 + 1);
        let parent = leaders.get(dice.below(rank) as usize).filter(|_| !dice.one_in(2));
        NextTry { tier, trim, design: parent.map(|leader| leader.design.clone()), is_promotion: false }
    }

    pub fn note(&mut self, next: &NextTry, timed: Option<(Design, Duration)>, spent: Duration) {
        let tier = &mut self.0[next.tier];
        tier.spent += spent;
        if let Some((design, cpu)) = timed {
            let place = tier.leaders.partition_point(|leader| leader.cpu >= cpu);
            tier.leaders.insert(place, Leader { design, cpu, was_promoted: false });
            tier.leaders.truncate(LEADERS);
        }
    }
}
