//! What the user asked a campaign to do.

use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use globset::GlobSet;

use crate::description::{Description, Sizes};

/// What to put a solution through.
#[derive(Clone, Copy, PartialEq)]
pub enum Task<'a> {
    Test,
    Stress,
    Worst,
    Shrink(&'a Path),
}

#[derive(Clone, Default)]
pub struct HuntOptions {
    /// Generated cases end with whichever budget ends first.
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    /// The time is not the user's choice, and so must not be why a slow wrong solution escapes.
    pub time_is_a_default: bool,
    pub seed: u64,
    pub sizes: Sizes,
    /// Ranges to narrow, as `n=1..8`.
    pub set: Vec<String>,
    /// A subtask's description, which inputs are then made from. They must still fit the problem's.
    pub own_input: Option<Description>,
    pub only: Option<GlobSet>,
    /// Whether to keep what each stored test read and wrote.
    pub show: bool,
    /// Whether a failure will be kept, and so is worth shrinking even if it is expected.
    pub keeps_failures: bool,
    /// For a search whose caller has run them itself.
    pub skips_stored_tests: bool,
    pub exhaustive: bool,
    pub shard: Shard,
    /// Whether inputs may be made from what earlier ones showed.
    pub feedback: bool,
}

/// One of several disjoint shares of a numbered sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 0.
    offset: u64,
    count: u64,
}

impl Shard {
    pub const WHOLE: Shard = Shard { offset: 0, count: 1 };

    pub fn owns(self, index: u64) -> bool {
        index % self.count == self.offset
    }

    /// The index in the whole sequence of this share's item at `place`.
    pub fn index(self, place: u64) -> u64 {
        place * self.count + self.offset
    }

    /// How many of the first `total` items it owns.
    pub fn share_of(self, total: u64) -> u64 {
        total.saturating_sub(self.offset).div_ceil(self.count)
    }
}

impl Default for Shard {
    fn default() -> Shard {
        Shard::WHOLE
    }
}

impl FromStr for Shard {
    type Err = &'static str;
    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(k, n)| Some((k.parse::<u32>().ok()?, n.parse::<u32>().ok()?)));
        match numbers {
            Some((k, n)) if (1..=n).contains(&k) => Ok(Shard { offset: u64::from(k - 1), count: n.into() }),
            _ => Err("write K/N, with K from 1 to N"),
        }
    }
}
