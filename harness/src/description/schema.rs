//! A parsed description, with every name resolved.

use super::model::{Env, Expr, Field, FieldId, Part, RuleId, Slot, Span, Violation};
use super::rules::{Graph, Known, Polygon, Rule, RuleKind};
use crate::support::diagnostic::Diagnostic;

/// The most blocks that an `until` with no range makes.
pub const USUAL_BLOCKS: i128 = 100;

#[derive(Clone, Default)]
pub struct Schema {
    pub source: String,
    pub origin: String,
    pub items: Vec<Item>,
    /// In the order of the source.
    pub fields: Vec<Field>,
    pub rules: Vec<Rule>,
    /// Names that were declared together as `distinct`, which does not keep them apart from each other.
    pub namesakes: Vec<Vec<FieldId>>,
    /// Those that expressions quote, and hold only as fingerprints.
    pub texts: Vec<String>,
    /// What is valid, but probably means something else to its writer.
    pub doubts: Vec<String>,
    /// The bounds of every field, whatever the input. Set once the description is known to be sound.
    pub declared: Env,
}

#[derive(Clone)]
pub enum Item {
    Word(String),
    Field(FieldId),
    EndLine,
    Block(Block),
    Instruction(Instruction),
}

/// What prints nothing, and is no choice.
#[derive(Clone)]
pub enum Instruction {
    /// Declares a bag, which is empty from here.
    Empty(FieldId),
    Drop(FieldId, Span),
    /// `if`.
    Guard(Expr, Span),
}

/// `repeat`, `cases`, or the lines of a graph. Each run of the body is a *pass*.
#[derive(Clone)]
pub struct Block {
    /// A field of [`Kind::Counter`], which holds the block's size and index.
    pub counter: FieldId,
    pub count: Count,
    /// One body, or several that each start with a word.
    pub alternatives: Vec<Vec<Item>>,
    pub rules: Vec<RuleId>,
    /// A `cases` block at the top level: its passes are subcases.
    pub is_pack: bool,
    pub span: Span,
}

#[derive(Clone)]
pub enum Count {
    Exactly(Expr),
    /// As many as the counter's range allows, then the sentinel if there is one.
    Until(Option<String>),
}

impl Schema {
    pub fn env(&self) -> Env {
        let last_stored = self.fields.iter().rposition(|field| field.is_stored);
        Env::new(self.fields.len(), last_stored.map_or(0, |id| id + 1))
    }

    pub fn known<'a>(&'a self, env: &'a Env) -> Known<'a> {
        Known { fields: &self.fields, rules: &self.rules, env }
    }

    pub fn quote(&self, span: Span) -> &str {
        &self.source[span.range()]
    }

    pub fn span(&self, item: &Item) -> Span {
        match item {
            Item::Field(id) => self.fields[*id].span,
            Item::Block(block) => block.span,
            Item::Word(_) | Item::EndLine | Item::Instruction(_) => Span::default(),
        }
    }

    pub fn pack(&self) -> Option<&Block> {
        self.items.iter().find_map(|item| match item {
            Item::Block(block) if block.is_pack => Some(block),
            _ => None,
        })
    }

    pub fn diagnose(&self, Violation { span, cause }: Violation) -> Diagnostic {
        let (title, label) = (cause.title().to_owned(), cause.explanation().to_owned());
        Diagnostic {
            title,
            origin: self.origin.clone(),
            source: self.source.clone(),
            span: span.range(),
            label,
        }
    }
}

impl Block {
    pub fn graph<'a>(&self, schema: &'a Schema) -> Option<(RuleId, &'a Graph)> {
        self.rules.first().and_then(|&id| Some((id, schema.rules[id].graph()?)))
    }

    pub fn polygon<'a>(&self, schema: &'a Schema) -> Option<(RuleId, &'a Polygon)> {
        let &id = self.rules.first()?;
        if let RuleKind::Polygon(polygon) = &schema.rules[id].kind { Some((id, polygon)) } else { None }
    }

    pub fn slot(&self, part: Part) -> Slot {
        Slot::new(self.counter, part)
    }
}

/// What tells an alternative from the others.
pub fn first_word(items: &[Item]) -> Option<&String> {
    if let Some(Item::Word(word)) = items.first() { Some(word) } else { None }
}
