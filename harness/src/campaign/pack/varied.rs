//! For each subtask, inputs from its least to its full bounds, with answers as unlike as may be.

use super::designed::Designed;
use super::shortlist::{Priority, Shortlist, Shortlisted};
use super::{PackOptions, Result};
use crate::campaign::events::Stage;
use crate::campaign::options::{HuntOptions, Shard};
use crate::campaign::policy::{CASES_SURVEYED, TRIES};
use crate::campaign::sources::{InputSource, Inputs, Made};
use crate::description::Sizes;

/// Where one subtask's inputs come from.
struct Sources {
    part: Option<usize>,
    /// In the order of their size, and only at full size. Both need a description, and no generator.
    extremes: Option<(Inputs, Inputs)>,
    mixed: Inputs,
}

/// Those of them that are still to be had.
struct SubtaskInputs<'s> {
    sources: &'s Sources,
    designed: Option<Designed<'s>>,
    /// The length and the number of each surveyed case that has not been tried, shortest first.
    sizes: Vec<(u64, u64)>,
    full_size_tried: u64,
}

pub fn add(list: &mut Shortlist, options: &PackOptions) -> Result<()> {
    let harness = list.campaign.harness;
    harness.begin(Stage::SurveyingInputs, None);
    let open = |part| Some(Sources::new(list, part, list.making(part, options.seed)?));
    let sources: Vec<Sources> = list.parts().into_iter().filter_map(open).collect::<Result<_>>()?;
    let mut all_inputs: Vec<SubtaskInputs> =
        sources.iter().map(|sources| SubtaskInputs::new(list, sources)).collect::<Result<_>>()?;
    let rounds = options.most_tests.saturating_sub(list.tests.len()).div_ceil(all_inputs.len().max(1)).max(2);
    harness.begin(Stage::VariedTests, Some((rounds * all_inputs.len()) as u64));
    for round in 0..rounds {
        for inputs in &mut all_inputs {
            let priority = if round < 2 { Priority::Extreme } else { Priority::Varied(round) };
            if let Some((found, what)) = inputs.for_round(list, round)? {
                list.add(found, priority, format!("{what}{}", list.words_for(inputs.sources.part)));
            }
            harness.step();
        }
    }
    Ok(())
}

impl Sources {
    fn new(list: &Shortlist, part: Option<usize>, options: HuntOptions) -> Result<Sources> {
        let problem = list.campaign.harness.problem;
        let inputs = |options: &HuntOptions| Inputs::new(problem, options, list.campaign.builder);
        let mixed = inputs(&options)?;
        let extremes = || {
            let ordered = inputs(&HuntOptions { exhaustive: true, ..options.clone() })?;
            anyhow::Ok((ordered, inputs(&HuntOptions { sizes: Sizes::Max, ..options.clone() })?))
        };
        let extremes = (!mixed.has_generator()).then(extremes).transpose()?;
        Ok(Sources { part, extremes, mixed })
    }
}

impl<'s> SubtaskInputs<'s> {
    fn new(list: &Shortlist, sources: &'s Sources) -> Result<Self> {
        let Sources { extremes, mixed, .. } = sources;
        let lengths = list.campaign.harness.pool.map(&Vec::from_iter(0..CASES_SURVEYED), |runner, &index| {
            Ok(match mixed.source(Shard::WHOLE).make(runner, index)? {
                Made::Input(input) => Some((input.text.len(), index)),
                _ => None,
            })
        });
        let mut sizes: Vec<_> = lengths.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
        sizes.sort();
        let description = mixed.description.as_ref().filter(|_| extremes.is_some());
        let designed = description.map(|description| Designed::new(list, mixed, description)).transpose()?;
        Ok(SubtaskInputs { sources, designed, sizes, full_size_tried: 0 })
    }

    /// Three tests in five are designed while designs last, but for a few random ones of full size.
    fn for_round(&mut self, list: &Shortlist, round: usize) -> Result<Option<(Shortlisted, String)>> {
        let is_for_a_design = [1, 3, 4].contains(&(round % 5)) && round % 15 != 1;
        if let Some(designed) = self.designed.as_mut().filter(|_| is_for_a_design)
            && let Some(found) = designed.next(list)?
        {
            return Ok(Some(found));
        }
        let (found, what) = match round {
            0 => (self.least(list)?, "the least input"),
            _ if [1, 3].contains(&(round % 5)) => (self.fullest(list)?, "a full-size input"),
            // Steps of the golden ratio spread evenly, however many there are.
            _ => (self.of_size(list, (round as f64 * 0.618_034).fract())?, "a varied input"),
        };
        Ok(found.map(|found| (found, what.to_owned())))
    }

    fn least(&mut self, list: &Shortlist) -> Result<Option<Shortlisted>> {
        let Some((ordered, _)) = &self.sources.extremes else { return self.of_size(list, 0.0) };
        let source = ordered.source(Shard::WHOLE);
        for index in 0..CASES_SURVEYED {
            // An enumeration may give up where random cases do not.
            let made = source.make(&mut list.campaign.harness.pool.one(), index);
            match made {
                Ok(Made::Input(input)) if list.has(&input)? => return Ok(None),
                Ok(Made::Input(input)) => {
                    let listed = list.answer(input, None)?;
                    if let Some(valid) = listed.map(|listed| list.if_valid(listed)).transpose()?.flatten() {
                        return Ok(Some(valid));
                    }
                }
                Ok(Made::Invalid(_)) => {}
                _ => break,
            }
        }
        drop(source);
        self.of_size(list, 0.0)
    }

    fn fullest(&mut self, list: &Shortlist) -> Result<Option<Shortlisted>> {
        let Some((_, full)) = &self.sources.extremes else { return self.of_size(list, 1.0) };
        let tried = &mut self.full_size_tried;
        let next = || Some(std::mem::replace(tried, *tried + 1));
        match most_unusual(list, self.sources.part, full, next)? {
            None => self.of_size(list, 1.0),
            found => Ok(found),
        }
    }

    /// `share` runs from the shortest length to the longest, on a logarithmic scale.
    fn of_size(&mut self, list: &Shortlist, share: f64) -> Result<Option<Shortlisted>> {
        let sizes = &mut self.sizes;
        let scale = |&(length, _): &(u64, u64)| (length as f64 + 1.0).ln();
        let Some((low, high)) = sizes.first().map(scale).zip(sizes.last().map(scale)) else {
            return Ok(None);
        };
        let distance = |case: &(u64, u64)| (scale(case) - low - (high - low) * share).abs();
        let next = || {
            let nearest =
                (0..sizes.len()).min_by(|&a, &b| distance(&sizes[a]).total_cmp(&distance(&sizes[b])));
            nearest.map(|position| sizes.remove(position).1)
        };
        most_unusual(list, self.sources.part, &self.sources.mixed, next)
    }
}

fn most_unusual(
    list: &Shortlist,
    part: Option<usize>,
    inputs: &Inputs,
    next_case: impl FnMut() -> Option<u64>,
) -> Result<Option<Shortlisted>> {
    let source = inputs.source(Shard::WHOLE);
    let mut repeats = Vec::new();
    for index in std::iter::from_fn(next_case).take(TRIES) {
        let made = source.make(&mut list.campaign.harness.pool.one(), index)?;
        let Made::Input(input) = made else { continue };
        let Some(listed) = list.answer(input, None)? else { continue };
        let alike = list.answers_like(&listed, part);
        if alike > 0 {
            repeats.push((alike, listed));
        } else if let Some(valid) = list.if_valid(listed)? {
            return Ok(Some(valid));
        }
    }
    repeats.sort_by_key(|(alike, _)| *alike);
    repeats.into_iter().find_map(|(_, listed)| list.if_valid(listed).transpose()).transpose()
}
