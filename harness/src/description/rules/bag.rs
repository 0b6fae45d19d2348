//! `bag` and `set`: the values that earlier lines put in, and no later line has taken out.
//!
//! A bag outlives the passes that change it, so every change is journalled, to be undone if one is retried.

use std::collections::{BTreeMap, BTreeSet};

use crate::description::model::{BagUse, Cause, Env, Field, FieldId, Part, Result, Slot, Span};

#[derive(Default)]
pub struct Bags {
    all: BTreeMap<FieldId, Bag>,
    journal: Vec<(FieldId, Change)>,
}

/// Each member has a value, and the time at which it came.
#[derive(Default)]
struct Bag {
    by_value: BTreeSet<(i128, usize)>,
    by_age: BTreeSet<(usize, i128)>,
}

enum Change {
    Toggled(i128, usize),
    Emptied(Box<Bag>),
}

impl Bags {
    pub fn empty(&mut self, id: FieldId, env: &mut Env) {
        let before = std::mem::take(self.bag(id));
        self.note(id, Change::Emptied(before.into()), env);
    }

    pub fn check(&mut self, field: &Field, value: i128) -> Result<()> {
        let Some((id, usage)) = field.bag else { return Ok(()) };
        let flaw = match (usage, self.bag(id).at_or_above(value).is_some_and(|(own, _)| own == value)) {
            (BagUse::Add { to_a_set: true }, true) => "the value is in the set already",
            (BagUse::Remove | BagUse::Read, false) => "the value is not there to be taken",
            _ => return Ok(()),
        };
        Err(Cause::Forbidden(flaw).at(field.range.span))
    }

    /// The value must have passed [`Bags::check`].
    pub fn record(&mut self, field: &Field, value: i128, env: &mut Env) {
        match field.bag {
            Some((id, BagUse::Add { .. })) => self.toggle(id, Some((value, self.journal.len())), env),
            Some((id, BagUse::Remove)) => {
                let member = self.bag(id).at_or_above(value);
                self.toggle(id, member, env);
            }
            Some((_, BagUse::Read)) | None => {}
        }
    }

    pub fn drop_oldest(&mut self, id: FieldId, span: Span, env: &mut Env) -> Result<()> {
        let &(time, value) =
            self.bag(id).by_age.first().ok_or(Cause::Forbidden("there is nothing to drop").at(span))?;
        self.toggle(id, Some((value, time)), env);
        Ok(())
    }

    /// Makes a wish for a member into the next one that there is.
    pub fn mend(&mut self, field: &Field, wish: i128) -> i128 {
        match field.bag {
            Some((id, BagUse::Remove | BagUse::Read)) => {
                self.bag(id).at_or_above(wish).map_or(wish, |(value, _)| value)
            }
            _ => wish,
        }
    }

    pub fn checkpoint(&self) -> usize {
        self.journal.len()
    }

    pub fn roll_back(&mut self, checkpoint: usize, env: &mut Env) {
        for (id, change) in self.journal.split_off(checkpoint).into_iter().rev() {
            match change {
                Change::Toggled(value, time) => self.bag(id).toggle(value, time),
                Change::Emptied(before) => *self.bag(id) = *before,
            }
            self.bag(id).show(id, env);
        }
    }

    fn toggle(&mut self, id: FieldId, member: Option<(i128, usize)>, env: &mut Env) {
        if let Some((value, time)) = member {
            self.bag(id).toggle(value, time);
            self.note(id, Change::Toggled(value, time), env);
        }
    }

    fn note(&mut self, id: FieldId, change: Change, env: &mut Env) {
        self.journal.push((id, change));
        self.bag(id).show(id, env);
    }

    fn bag(&mut self, id: FieldId) -> &mut Bag {
        self.all.entry(id).or_default()
    }
}

impl Bag {
    fn at_or_above(&self, value: i128) -> Option<(i128, usize)> {
        self.by_value.range((value, 0)..).next().copied()
    }

    /// Adds a member that it lacks, or removes one that it has.
    fn toggle(&mut self, value: i128, time: usize) {
        if self.by_value.insert((value, time)) {
            self.by_age.insert((time, value));
        } else {
            self.by_value.remove(&(value, time));
            self.by_age.remove(&(time, value));
        }
    }

    /// An empty one shows an empty range.
    fn show(&self, id: FieldId, env: &mut Env) {
        env.set(Slot::new(id, Part::Size), self.by_value.len() as i128);
        env.set(Slot::new(id, Part::Value), self.by_value.first().map_or(1, |&(least, _)| least));
        env.set(Slot::new(id, Part::Length), self.by_value.last().map_or(0, |&(greatest, _)| greatest));
    }
}
