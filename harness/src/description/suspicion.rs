//! What inputs show about a description that may not say what its writer meant.

use std::collections::BTreeSet;

use super::model::{Field, FieldId, decimal};
use super::read::record;
use super::schema::Schema;
use super::tape::Tape;

/// The names that have a range, but have so far had one value at most.
pub struct Monotony<'a> {
    schema: &'a Schema,
    unvaried: Vec<(&'a Field, Option<i128>)>,
}

impl<'a> Monotony<'a> {
    pub(super) fn new(schema: &'a Schema) -> Self {
        let is_point =
            |field: &Field| field.range.lo.constant().is_some_and(|lo| Some(lo) == field.range.hi.constant());
        let is_ranged =
            |field: &&Field| field.range.has_two_ends && !field.is_unprinted() && !is_point(field);
        Self { schema, unvaried: schema.fields.iter().filter(is_ranged).map(|field| (field, None)).collect() }
    }

    pub fn note(&mut self, text: &[u8]) {
        if self.unvaried.is_empty() {
            return;
        }
        let tape = record(self.schema, text);
        self.unvaried.retain_mut(|(field, first)| {
            choices(&tape, field).all(|choice| *first.get_or_insert(choice) == choice)
        });
    }

    pub fn warning(&self) -> Option<String> {
        let spell = |&(field, first): &(&Field, Option<i128>)| match first {
            Some(length) if field.is_string() => format!("`{}` always had length {length}", field.name),
            Some(value) => {
                format!("`{}` was always {}", field.name, decimal::show(value, field.range.places))
            }
            None => format!("`{}` never occurred", field.name),
        };
        let names: Vec<String> = self.unvaried.iter().take(5).map(spell).collect();
        (!names.is_empty()).then(|| {
            format!(
                "{}, in spite of its range; does the description say what you meant?",
                names.join(" and ")
            )
        })
    }
}

/// For names that were declared `distinct` together, and have a value in common in this input.
pub fn shared_value(schema: &Schema, text: &[u8]) -> Option<String> {
    let tape = (!schema.namesakes.is_empty()).then(|| record(schema, text))?;
    let values = |&id: &FieldId| choices(&tape, &schema.fields[id]).collect::<BTreeSet<_>>();
    let overlap = |ids: &&Vec<FieldId>| {
        let sets: Vec<_> = ids.iter().map(values).collect();
        let all: BTreeSet<_> = sets.iter().flatten().collect();
        !schema.fields[ids[0]].is_string() && all.len() < sets.iter().map(BTreeSet::len).sum()
    };
    let names: Vec<&str> =
        schema.namesakes.iter().find(overlap)?.iter().map(|&id| &*schema.fields[id].name).collect();
    Some(format!(
        "`{}` share a value in this input, since `distinct` covers each name alone; \
         if they must not, write `alldistinct({})`",
        names.join("` and `"),
        names.join(", ")
    ))
}

fn choices<'t>(tape: &'t Tape, field: &Field) -> impl Iterator<Item = i128> + use<'t> {
    let slot = field.ranged();
    tape.slots.iter().zip(&tape.choices).filter(move |(own, _)| **own == slot).map(|(_, &choice)| choice)
}
