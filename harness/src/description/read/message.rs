//! What the validator says about a value that breaks a rule.

use super::Reader;
use super::cursor::{Cursor, Invalid, quote};
use crate::description::model::decimal::show;
use crate::description::model::{Cause, Field, Kind, Part, Violation};
use crate::description::rules::Domain;

impl Reader<'_, '_> {
    /// `n`, or `a[3]`.
    fn name(&self, field: &Field) -> String {
        match field.size {
            Some(_) => format!("`{}[{}]`", field.name, self.builder.env.value(field.slot(Part::Index))),
            None => format!("`{}`", field.name),
        }
    }

    pub(super) fn expectation(&self, field: &Field) -> String {
        let what = match (&field.kind, field.range.places) {
            (Kind::Pick(texts), _) => one_of(texts.iter()),
            (Kind::Quote(array), _) => format!("a string of `{}`", self.schema.fields[*array].name),
            (Kind::Letters(_), _) if field.huge().is_none() => "a string".to_owned(),
            (_, 0) => "an integer".to_owned(),
            (_, 1) => "a number with at most 1 decimal place".to_owned(),
            (_, places) => format!("a number with at most {places} decimal places"),
        };
        format!("{what} for {}", self.name(field))
    }

    pub(super) fn out_of_range(&self, field: &Field, value: i128, domain: Domain) -> Invalid {
        let (name, places) = (self.name(field), field.range.places);
        let (shown, written) = (show(value, places), self.schema.quote(field.range.span));
        let bounds = format!("{}..{}", show(domain.bounds.lo, places), show(domain.bounds.hi, places));
        self.cursor.invalid(match field.kind {
            Kind::Letters(_) if field.huge().is_some() => {
                format!("{name} has {value} characters, which breaks `{written}`")
            }
            Kind::Letters(_) if field.range.is_even && value % 2 == 1 => {
                format!("{name} has an odd length, so its brackets cannot match")
            }
            Kind::Letters(_) if domain.bounds.is_point() => {
                format!("{name} has length {value}, not {}", domain.bounds.lo)
            }
            Kind::Letters(_) => format!("{name} has length {value}, outside {bounds}"),
            Kind::Number if !domain.bounds.contains(value) => format!("{name} is {shown}, outside {bounds}"),
            _ => format!("{name} is {shown}, which breaks `{written}`"),
        })
    }

    pub(super) fn stray_letter(&self, field: &Field, position: usize) -> Invalid {
        let letter = quote(&self.builder.letters[position..=position]);
        self.cursor.invalid(format!(
            "character {} of {} is {letter}, {}",
            position + 1,
            self.name(field),
            if field.huge().is_some() { "which is no digit" } else { "outside its class" }
        ))
    }

    /// A value in its range that a condition or a rule forbids. It follows `before`.
    pub(super) fn refused(&self, field: &Field, mut before: Cursor, violation: Violation) -> Invalid {
        let value = format!("{} is {}", self.name(field), quote(before.step().1));
        let rule = self.schema.quote(violation.span);
        match violation.cause {
            Cause::Condition => self.cursor.invalid(format!("{value}, which breaks `where {rule}`")),
            Cause::Repeated => self.cursor.invalid(format!("{value}, a repeat that breaks `{rule}`")),
            Cause::OutOfOrder => self.cursor.invalid(format!("{value}, which breaks `{rule}`")),
            Cause::Forbidden(why) if field.bag.is_some() => {
                self.cursor.invalid(format!("{value}: {why}, which breaks `{rule}`"))
            }
            _ => self.broken(violation),
        }
    }

    pub(super) fn broken(&self, violation: Violation) -> Invalid {
        let (rule, why) = (self.schema.quote(violation.span), violation.cause.explanation());
        let mut blamed = self.builder.rules.iter().filter(|state| state.rule.span == violation.span);
        let total = blamed.find_map(|state| {
            let total = state.rule.total()?;
            (!total.goal(&self.builder.env).contains(state.so_far()))
                .then(|| show(state.so_far(), total.places))
        });
        self.cursor.invalid(match (violation.cause, total) {
            (Cause::Total, Some(total)) => format!("the total is {total}, which breaks `{rule}`"),
            (Cause::Forbidden(_), _) => format!("{why}, which breaks `{rule}`"),
            _ => format!("the values so far break `{rule}`: {why}"),
        })
    }
}

pub fn one_of<'a>(texts: impl Iterator<Item = &'a String>) -> String {
    const SHOWN: usize = 8;
    let mut quoted: Vec<String> = texts.take(SHOWN + 1).map(|text| quote(text.as_bytes())).collect();
    if let Some(extra) = quoted.get_mut(SHOWN) {
        "…".clone_into(extra);
    }
    format!("one of {}", quoted.join(", "))
}
