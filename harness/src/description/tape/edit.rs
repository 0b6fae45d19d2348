//! A change to a tape, and the chooser that replays the result.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{List, Tape};
use crate::description::generate::Dice;
use crate::description::input::Input;
use crate::description::model::{Pattern, Slot};
use crate::description::rules::Pacer;
use crate::description::walk::{Ask, Chooser, walk};

/// Cells past the tape's end are ignored, since a pass may hold on to cells while the tape shrinks.
pub struct Edit<'a> {
    pub tape: &'a Tape<'a>,
    choices: Vec<i128>,
    removed: Vec<bool>,
    /// Cells, and how many copies of them go before them.
    inserted: Vec<(Range<usize>, usize)>,
    /// The cells that stand in for those removed from each place.
    stand_ins: BTreeMap<usize, Range<usize>>,
}

/// What a replay does about a choice that is missing or refused.
#[derive(Clone, Copy)]
pub enum Repair {
    /// Takes the simplest that will do, and gives up on an input that grows much.
    Simply,
    /// Takes one that `salt` picks, and gives up past so many choices.
    Freely { salt: u64, most: u64 },
}

impl Repair {
    /// With any even salt, a list that has grown starts over. With an odd one it goes on at random.
    pub const STARTING_OVER: u64 = 0;
}

impl<'a> Edit<'a> {
    pub fn of(tape: &'a Tape<'a>) -> Self {
        Self {
            tape,
            choices: tape.choices.clone(),
            removed: vec![false; tape.choices.len()],
            inserted: Vec::new(),
            stand_ins: BTreeMap::new(),
        }
    }

    /// A choice out of range is moved to the nearest one in range, so 0 stands for the simplest.
    pub fn set(&mut self, cell: usize, choice: i128) {
        self.update(cell, |_| choice);
    }

    pub fn update(&mut self, cell: usize, change: impl FnOnce(i128) -> i128) {
        if let Some(choice) = self.choices.get_mut(cell) {
            *choice = change(*choice);
        }
    }

    pub fn remove(&mut self, cells: Range<usize>) {
        self.removed[cells].fill(true);
    }

    /// The two need not have the same slots, as two kinds of query do not.
    pub fn overwrite(&mut self, place: Range<usize>, source: Range<usize>) {
        self.stand_ins.extend((!place.is_empty()).then_some((place.start, source)));
        self.remove(place);
    }

    pub(super) fn insert(&mut self, cells: Range<usize>, times: usize) {
        self.inserted.push((cells, times));
    }

    pub fn is_removed(&self, cell: usize) -> bool {
        self.removed[cell]
    }

    pub fn kept(&self) -> usize {
        self.removed.iter().filter(|&&removed| !removed).count()
    }

    /// The list must be [`Tape::is_uniform`].
    pub fn sort(&mut self, list: &List) {
        let mut sorted: Vec<_> = list.spans().map(|cells| &self.tape.choices[cells]).collect();
        sorted.sort();
        list.spans().flatten().zip(sorted.concat()).for_each(|(cell, choice)| self.set(cell, choice));
    }

    pub fn replay(mut self, repair: Repair) -> Option<Input> {
        let Tape { schema, slots, .. } = self.tape;
        let mut columns = vec![Column::default(); schema.fields.len() * Slot::PER_FIELD];
        let mut put = |cells: Range<usize>| {
            let or_stand_ins = |cell: usize| match self.removed[cell] {
                true => self.stand_ins.get(&cell).cloned().unwrap_or_default(),
                false => cell..cell + 1,
            };
            for cell in cells.flat_map(or_stand_ins) {
                columns[slots[cell].offset()].choices.push(self.choices[cell]);
            }
        };
        self.inserted.sort_by_key(|(cells, _)| cells.start);
        let mut done = 0;
        for (cells, times) in &self.inserted {
            put(std::mem::replace(&mut done, cells.start)..cells.start);
            (0..*times).for_each(|_| put(cells.clone()));
        }
        put(done..slots.len());
        let (salt, answers) = match repair {
            Repair::Simply => (None, 2000 + 4 * slots.len() as u64),
            Repair::Freely { salt, most } => (Some(salt), most),
        };
        walk(schema, &mut Playback { columns, salt, repairs: 1000 + slots.len() as u64, answers }).ok()
    }
}

/// Answers each slot from its own column, so a list that changes length disturbs no other.
struct Playback {
    columns: Vec<Column>,
    /// Only for free repairs.
    salt: Option<u64>,
    /// What is left to spend. An edit can make a length larger, and the result may be of no use.
    repairs: u64,
    answers: u64,
}

#[derive(Clone, Default)]
struct Column {
    choices: Vec<i128>,
    taken: usize,
}

impl Pacer for Playback {}

impl Chooser for Playback {
    fn choose(&mut self, ask: &Ask) -> Option<i128> {
        self.answers = self.answers.checked_sub(1)?;
        let (Column { choices, taken }, indices) =
            (&mut self.columns[ask.slot.offset()], ask.domain.indices());
        *taken += usize::from(ask.attempt == 0);
        ask.domain.near(match (ask.attempt, choices.get(taken.wrapping_sub(1)), self.salt) {
            (0, Some(&choice), _) => ask.domain.index_of(choice),
            (0, None, None) => ask.domain.index_of(0),
            (attempt, _, None) => indices.nth_simplest((attempt - 1).into())?,
            (0, None, Some(salt)) if salt % 2 == 0 && !choices.is_empty() => {
                ask.domain.index_of(choices[(*taken - 1) % choices.len()])
            }
            (attempt, _, Some(salt)) => {
                let start =
                    Dice::new(salt, (*taken + ask.slot.offset() * choices.len()) as u64).within(indices);
                let offset = (start.abs_diff(indices.lo).wrapping_add(attempt.into()))
                    % indices.span().saturating_add(1);
                indices.lo.wrapping_add_unsigned(offset)
            }
        })
    }

    fn retry(&mut self, ask: &Ask) -> bool {
        self.repairs = self.repairs.saturating_sub(1);
        let is_repairable = !ask.field.is_string()
            && !matches!(ask.field.pattern, Pattern::Corner(..))
            && (self.salt.is_some() || !ask.field.is_graph_part());
        is_repairable && self.repairs > 0 && u128::from(ask.attempt) <= ask.domain.indices().span()
    }

    fn is_replaying(&self) -> bool {
        true
    }
}
