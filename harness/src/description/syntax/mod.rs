//! The parser. It resolves names as it goes, since only earlier ones are visible.

mod block;
mod expression;
mod field;
mod graph;
mod roles;
mod rule;
mod scanner;
mod setting;

use foldhash::{HashMap, HashSet};

use super::expr::{Expr, FieldId, Part};
use super::model::{Field, Item, Kind, Pattern, Range, RuleId, Schema, SizeRole};
use super::violation::Span;
use crate::support::diagnostic::Diagnostic;
use scanner::{ParseResult, Scanner, fail};
pub use setting::apply_setting;

const MAX_BYTES: usize = 64 << 10;
const MAX_NESTING: usize = 32;

pub fn parse(source: &str, origin: &str) -> Result<Schema, Diagnostic> {
    if source.len() > MAX_BYTES {
        let start =
            Parser::new(&source.chars().take_while(|&c| c != '\n').take(60).collect::<String>(), origin)
                .schema;
        let label = format!("it has {} bytes, and the limit is 64 KiB", source.len());
        return Err(start.error(Span::default(), "the description is too long", label));
    }
    let (_, mut schema) = Parser::run(source, origin, Parser::description)?;
    roles::assign(&mut schema);
    Ok(schema)
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    schema: Schema,
    visible: HashMap<&'a str, FieldId>,
    /// Names whose blocks have ended.
    ended: HashSet<&'a str>,
    /// The open blocks, outermost first.
    frames: Vec<Frame>,
    /// The array whose element is being described: `index` and the bare names of arrays refer to it.
    element: Option<FieldId>,
    brackets: usize,
}

struct Frame {
    counter: FieldId,
    rules: Vec<RuleId>,
    /// The first field of the alternative being read.
    first_field: FieldId,
    graph: Option<graph::OpenGraph>,
}

impl<'a> Parser<'a> {
    fn new(source: &'a str, origin: &str) -> Self {
        let schema = Schema { source: source.to_owned(), origin: origin.to_owned(), ..Schema::default() };
        let (visible, ended, frames) = Default::default();
        Self { scanner: Scanner::new(source), schema, visible, ended, frames, element: None, brackets: 0 }
    }

    fn run<T>(
        source: &'a str,
        origin: &str,
        parse: impl FnOnce(&mut Self) -> ParseResult<T>,
    ) -> Result<(T, Schema), Diagnostic> {
        let mut parser = Self::new(source, origin);
        match parse(&mut parser) {
            Ok(result) => Ok((result, parser.schema)),
            Err(error) => Err(parser.schema.error(error.span, error.title, error.label)),
        }
    }

    fn description(&mut self) -> ParseResult<()> {
        self.schema.items = self.lines()?;
        let span = self.scanner.next_span();
        match self.scanner.peek() {
            Some('|') => fail(span, "alternatives need a block", "wrap them in `repeat 1 { … }`"),
            Some(_) => fail(span, "this `}` closes nothing", "no block is open here"),
            None if self.schema.items.is_empty() => {
                fail(span, "the description is empty", "describe the input, as in `n: 1..100; a[n]: 1..1e9`")
            }
            None => Ok(()),
        }
    }

    /// Reads up to a `|`, a `}` or the end.
    fn lines(&mut self) -> ParseResult<Vec<Item>> {
        let mut items = Vec::new();
        loop {
            while self.scanner.eat(";") || self.scanner.eat("\n") {}
            if matches!(self.scanner.peek(), None | Some('|' | '}')) {
                return Ok(items);
            }
            self.check_reachable(items.last())?;
            if self.sees_block() {
                items.push(Item::Block(self.block()?));
            } else {
                self.line(&mut items)?;
            }
        }
    }

    fn line(&mut self, items: &mut Vec<Item>) -> ParseResult<()> {
        let before = items.len();
        loop {
            if self.scanner.sees("\"") {
                items.push(Item::Word(self.scanner.quoted()?.0));
            } else if self.sees_block() {
                return fail(
                    self.scanner.next_span(),
                    "a block starts a line",
                    "write `;` before it, not `,`",
                );
            } else if !self.rule()? {
                items.extend(self.declaration()?.into_iter().map(Item::Field));
            }
            if !self.scanner.eat(",") {
                break;
            }
            self.scanner.skip_newlines();
        }
        if !matches!(self.scanner.peek(), None | Some(';' | '\n' | '|' | '}')) {
            return self.scanner.expected("`,` or `;`", "`,` continues a line of the input, and `;` ends it");
        }
        if items.len() > before {
            items.push(Item::EndLine);
        }
        Ok(())
    }

    /// Adds a field that is not yet visible.
    fn add_field(&mut self, name: &str, span: Span, kind: Kind) -> FieldId {
        let id = self.schema.fields.len();
        self.schema.fields.push(Field {
            id,
            name: name.to_owned(),
            span,
            kind,
            range: Range::new(Expr::Const(0), Expr::Const(0), span),
            size: None,
            condition: None,
            opens: Vec::new(),
            feeds: Vec::new(),
            store: None,
            pattern: Pattern::Free,
            role: SizeRole::Value,
            has_rival: false,
            is_used: false,
            varies: false,
        });
        id
    }

    fn field(&mut self, id: FieldId) -> &mut Field {
        &mut self.schema.fields[id]
    }

    fn reveal(&mut self, name: &'a str, id: FieldId) -> ParseResult<()> {
        match self.visible.insert(name, id) {
            Some(_) => {
                fail(self.field(id).span, format!("`{name}` is defined twice"), "give this one another name")
            }
            None => Ok(()),
        }
    }

    fn resolve(&self, name: &str, span: Span) -> ParseResult<FieldId> {
        if let Some(&id) = self.visible.get(name) {
            return Ok(id);
        } else if self.ended.contains(name) {
            return fail(
                span,
                format!("`{name}` is not visible here"),
                "a name ends with its block or alternative",
            );
        }
        let mut earlier: Vec<FieldId> = self.visible.values().copied().collect();
        earlier.sort_unstable();
        let names: Vec<&str> =
            earlier.iter().take(12).map(|&id| self.schema.fields[id].name.as_str()).collect();
        let names = if names.is_empty() { "there are none".to_owned() } else { names.join(", ") };
        fail(
            span,
            format!("`{name}` is not defined yet"),
            format!("bounds can use earlier names only: {names}"),
        )
    }

    /// Mentions one of a field's numbers.
    fn variable(&mut self, id: FieldId, part: Part) -> Expr {
        let field = self.field(id);
        field.is_used = true;
        field.varies |= part == Part::Index;
        Expr::Var(field.slot(part))
    }

    /// Has the field's elements kept.
    fn store(&mut self, id: FieldId) -> usize {
        let Schema { fields, stores, .. } = &mut self.schema;
        *fields[id].store.get_or_insert_with(|| {
            stores.push(id);
            stores.len() - 1
        })
    }

    fn check_nesting(&self, depth: usize) -> ParseResult<()> {
        if depth > MAX_NESTING {
            return fail(self.scanner.next_span(), "this is nested too deeply", "the limit is 32 levels");
        }
        Ok(())
    }
}
