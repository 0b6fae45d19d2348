//! Full-size inputs that are made on purpose: for an extreme or a rare answer, and in every shape.

use std::collections::VecDeque;

use super::Result;
use super::shortlist::{Shortlist, Shortlisted};
use crate::campaign::candidate::Candidate;
use crate::campaign::policy::{PACK_CHALLENGES, PACK_ROUND, SIDE_SEARCH_TIME};
use crate::campaign::sources::{Challenger, Champions, Goal, Inputs};
use crate::description::{Description, Design, Dice, Input, Sizes};

pub struct Designed<'i> {
    inputs: &'i Inputs,
    description: &'i Description,
    champions: Option<Champions<'i>>,
    shapes: VecDeque<Design>,
    dice: Dice,
}

impl<'i> Designed<'i> {
    pub fn new(list: &Shortlist, inputs: &'i Inputs, description: &'i Description) -> Result<Designed<'i>> {
        let mut dice = Dice::new(inputs.seed, u64::MAX);
        let shapes = description.shapes(&mut dice).into();
        let mut champions =
            Champions::new(description).filter(|_| list.campaign.harness.problem.uses_answers());
        if let Some(champions) = &mut champions {
            hold_contest(list, inputs, description, champions)?;
        }
        Ok(Designed { inputs, description, champions, shapes, dice })
    }

    /// The next that is valid and new, and what it is.
    pub fn next(&mut self, list: &Shortlist) -> Result<Option<(Shortlisted, String)>> {
        while let Some((input, what)) = self.make() {
            let Some(input) = input.as_ref().map(Candidate::described) else { continue };
            let Some(input) = self.inputs.if_valid(&mut list.campaign.harness.pool.one(), input)? else {
                continue;
            };
            let Some(listed) = list.answer(input, None)? else { continue };
            if let Some(valid) = list.if_valid(listed)? {
                return Ok(Some((valid, what)));
            }
        }
        Ok(None)
    }

    fn make(&mut self) -> Option<(Option<Input>, String)> {
        if let Some(champions) = &mut self.champions
            && let Some((goal, champion)) = champions.next_to_grow()
        {
            let answer = match goal {
                Goal::Largest => "the largest answer",
                Goal::Smallest => "the lowest answer",
                Goal::Word(_) => "one kind of answer",
            };
            return Some((
                champions.grown(&champion, &mut self.dice),
                format!("a small input with {answer}, grown"),
            ));
        }
        let shape = self.shapes.pop_front()?;
        let mut words = self.description.words_for(&shape);
        words.retain(|line| !line.ends_with(": the most"));
        Some((self.description.realise(&shape, 0), format!("a full-size input ({})", words.join("; "))))
    }
}

/// The first solution answers small cases and the champions' challengers.
fn hold_contest(
    list: &Shortlist,
    inputs: &Inputs,
    description: &Description,
    champions: &mut Champions,
) -> Result<()> {
    let pool = list.campaign.harness.pool;
    let end = pool.now() + SIDE_SEARCH_TIME;
    for first in (0..PACK_CHALLENGES).step_by(PACK_ROUND as usize).take_while(|_| pool.now() < end) {
        let outcomes = pool.map(&Vec::from_iter(first..first + PACK_ROUND), |runner, &index| {
            let made = match index % 4 {
                0 => description.generate(inputs.seed, index, Sizes::Small).ok().map(|input| (input, None)),
                _ => champions.challenge(&[], &mut Dice::new(inputs.seed, index)),
            };
            let Some((input, design)) = made else { return anyhow::Ok(None) };
            let Some(input) = inputs.if_valid(runner, Candidate::described(&input))? else { return Ok(None) };
            let Some(output) = list.first_output(runner, &input)? else { return Ok(None) };
            let scores = champions.wins(input.values, design.is_some(), &output);
            Ok(Some((Challenger { text: input.text, design }, scores)))
        });
        for outcome in outcomes {
            outcome?.inspect(|(challenger, scores)| champions.crown(challenger, scores));
        }
    }
    Ok(())
}
