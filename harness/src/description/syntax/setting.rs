//! `NAME=LO..HI`, which narrows every declaration of that name.

use super::Parser;
use super::field::rescaled;
use super::scanner::{ParseResult, fail};
use crate::description::model::{Field, Interval, Kind, Spelling, decimal};
use crate::description::schema::Schema;
use crate::support::diagnostic::Diagnostic;

const EXAMPLE: &str = "a setting looks like `n=1..8` or `n=5`";

pub fn apply_setting(schema: &Schema, setting: &str, origin: &str) -> Result<Schema, Diagnostic> {
    Parser::run(setting, origin, |mut parser| parser.setting(schema.clone()))
}

impl Parser<'_> {
    fn setting(&mut self, mut schema: Schema) -> ParseResult<Schema> {
        let Some((name, span)) = self.scanner.name() else { return self.scanner.expected("a name", EXAMPLE) };
        self.scanner.expect("=", EXAMPLE)?;
        let range = self.range()?;
        if self.scanner.peek().is_some() {
            return self.scanner.expected("the end", EXAMPLE);
        }
        let env = &schema.declared;
        let names = settable_names(&schema);
        let (mut declared, mut fits) = (None, false);
        for field in schema.fields.iter_mut().filter(|field| field.name == name && is_settable(field)) {
            let places = field.range.places;
            let end = |end| rescaled(&range, end, places).map(|end| end.bounds(env).lo);
            let mut limit = Interval::new(end(&range.lo)?, end(&range.hi)?);
            if let Kind::Letters(class) = &mut field.kind
                && let Spelling::Integer(huge) = &mut class.spelling
            {
                huge.limit = Some(huge.limit.unwrap_or(limit).meet(limit));
                let length = |end: i128| Interval::point(end.to_string().len() as i128);
                limit = length(limit.lo).hull(length(limit.hi)).hull(length(limit.simplest()));
            }
            field.range.limit = field.range.limit.meet(limit);
            let bounds = env.bounds(field.ranged());
            fits |= bounds.meets(field.range.limit);
            declared =
                Some(format!("{}..{}", decimal::show(bounds.lo, places), decimal::show(bounds.hi, places)));
        }
        match declared {
            None => {
                fail(span, format!("the description has no range named `{name}`"), format!("it has {names}"))
            }
            Some(bounds) if !fits => fail(
                range.span,
                format!("this leaves `{name}` no value"),
                format!("`{name}` lies in {bounds}"),
            ),
            Some(_) => Ok(schema),
        }
    }
}

fn is_settable(field: &Field) -> bool {
    !field.is_pick() && !field.is_unprinted() && !field.is_graph_part()
}

fn settable_names(schema: &Schema) -> String {
    let mut names = Vec::new();
    for field in schema.fields.iter().filter(|field| is_settable(field)).take(40) {
        if !names.contains(&field.name.as_str()) {
            names.push(&field.name);
        }
    }
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}
