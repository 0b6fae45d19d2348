//! For each subtask, inputs from its least to its full bounds, with answers as unlike as may be.

use anyhow::Result;

use super::PackOptions;
use super::shortlist::{Priority, Shortlist, Shortlisted};
use crate::campaign::{Event, Harness, HuntOptions, InputSource, Inputs, Made, Shard};
use crate::description::Sizes;

/// The cases that are measured, to find some of every size.
const SURVEYED: u64 = 300;
/// The inputs that are tried for one place, until one has an answer that is new.
const TRIES: usize = 6;

/// One subtask's inputs.
struct Quarry {
    part: Option<usize>,
    /// In the order of their size, and only at full size. Both need a description, and no generator.
    extremes: Option<(Inputs, Inputs)>,
    mixed: Inputs,
    /// The length and the number of each surveyed case that has not been tried, shortest first.
    sizes: Vec<(u64, u64)>,
    full_size_tried: u64,
}

pub fn add(list: &mut Shortlist, options: &PackOptions) -> Result<()> {
    let emit = list.campaign.harness.emit;
    emit(Event::Stage { doing: "surveying inputs", total: None });
    let open = |part| Some(Quarry::new(list, part, list.ranges_of(part)?, options.seed));
    let mut quarries: Vec<Quarry> = list.parts().into_iter().filter_map(open).collect::<Result<_>>()?;
    let rounds = options.most_tests.saturating_sub(list.tests.len()).div_ceil(quarries.len().max(1)).max(2);
    emit(Event::Stage { doing: "varied tests", total: Some((rounds * quarries.len()) as u64) });
    for round in 0..rounds {
        for quarry in &mut quarries {
            let priority = if round < 2 { Priority::Extreme } else { Priority::Varied(round) };
            let (found, what) = match round {
                0 => (quarry.least(list)?, "the least input"),
                _ if [1, 3].contains(&(round % 5)) => (quarry.fullest(list)?, "a full-size input"),
                // Steps of the golden ratio spread evenly, however many there are.
                _ => (quarry.of_size(list, (round as f64 * 0.618_034).fract())?, "a varied input"),
            };
            if let Some(found) = found {
                list.add(found, priority, format!("{what}{}", list.words_for(quarry.part)));
            }
            emit(Event::Step);
        }
    }
    Ok(())
}

impl Quarry {
    fn new(list: &Shortlist, part: Option<usize>, set: Vec<String>, seed: u64) -> Result<Quarry> {
        let (Harness { problem, pool, .. }, builder) = (list.campaign.harness, list.campaign.builder);
        let options = HuntOptions { set, seed, ..HuntOptions::default() };
        let inputs = |options: &HuntOptions| Inputs::new(problem, options, builder);
        let mixed = inputs(&options)?;
        let extremes = || {
            let ordered = inputs(&HuntOptions { exhaustive: true, ..options.clone() })?;
            anyhow::Ok((ordered, inputs(&HuntOptions { sizes: Sizes::Max, ..options.clone() })?))
        };
        let extremes = (!mixed.has_generator()).then(extremes).transpose()?;
        let lengths = pool.map(&Vec::from_iter(0..SURVEYED), |runner, &index| {
            Ok(match mixed.source(Shard::WHOLE).make(runner, index)? {
                Made::Input(input) => Some((input.text.len(), index)),
                _ => None,
            })
        });
        let mut sizes: Vec<_> = lengths.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
        sizes.sort();
        Ok(Quarry { part, extremes, mixed, sizes, full_size_tried: 0 })
    }

    fn least(&mut self, list: &Shortlist) -> Result<Option<Shortlisted>> {
        let Some((ordered, _)) = &self.extremes else { return self.of_size(list, 0.0) };
        let source = ordered.source(Shard::WHOLE);
        for index in 0..SURVEYED {
            // An enumeration may give up where random cases do not.
            let made = source.make(&mut list.campaign.harness.pool.one(), index);
            match made {
                Ok(Made::Input(input)) => return list.answer(input, None),
                Ok(Made::Invalid) => {}
                _ => break,
            }
        }
        drop(source);
        self.of_size(list, 0.0)
    }

    fn fullest(&mut self, list: &Shortlist) -> Result<Option<Shortlisted>> {
        let Some((_, full)) = &self.extremes else { return self.of_size(list, 1.0) };
        let tried = &mut self.full_size_tried;
        let next = || Some(std::mem::replace(tried, *tried + 1));
        match most_unusual(list, self.part, full, next)? {
            None => self.of_size(list, 1.0),
            found => Ok(found),
        }
    }

    /// `share` runs from the shortest length to the longest, on a logarithmic scale.
    fn of_size(&mut self, list: &Shortlist, share: f64) -> Result<Option<Shortlisted>> {
        let (sizes, scale) = (&mut self.sizes, |&(length, _): &(u64, u64)| (length as f64 + 1.0).ln());
        let Some((low, high)) = sizes.first().map(scale).zip(sizes.last().map(scale)) else {
            return Ok(None);
        };
        let distance = |own: &(u64, u64)| (scale(own) - low - (high - low) * share).abs();
        let next = || {
            let nearest =
                (0..sizes.len()).min_by(|&a, &b| distance(&sizes[a]).total_cmp(&distance(&sizes[b])));
            nearest.map(|position| sizes.remove(position).1)
        };
        most_unusual(list, self.part, &self.mixed, next)
    }
}

fn most_unusual(
    list: &Shortlist,
    part: Option<usize>,
    inputs: &Inputs,
    next_case: impl FnMut() -> Option<u64>,
) -> Result<Option<Shortlisted>> {
    let (source, mut best) = (inputs.source(Shard::WHOLE), None::<(usize, Shortlisted)>);
    for index in std::iter::from_fn(next_case).take(TRIES) {
        let made = source.make(&mut list.campaign.harness.pool.one(), index)?;
        let Made::Input(input) = made else { continue };
        let Some(listed) = list.answer(input, None)? else { continue };
        let alike = list.answers_like(&listed, part);
        best = best.filter(|(fewest, _)| *fewest <= alike).or(Some((alike, listed)));
        if alike == 0 {
            break;
        }
    }
    Ok(best.map(|(_, listed)| listed))
}
