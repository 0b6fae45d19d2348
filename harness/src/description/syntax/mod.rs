//! The parser. It resolves names as it goes, since only earlier ones are visible.

mod advice;
mod bag;
mod block;
mod expression;
mod field;
mod function;
mod graph;
mod huge;
mod overlap;
mod pieces;
mod polygon;
mod previous;
mod roles;
mod rule;
mod scanner;
mod setting;
mod shaping;

use foldhash::{HashMap, HashSet};

use super::model::{Expr, Field, FieldId, Kind, Part, Pattern, Range, RuleId, SizeRole, Span};
use super::schema::{Item, Schema, first_word};
use crate::support::diagnostic::Diagnostic;
use previous::Unresolved;
use scanner::{ParseResult, Scanner, fail};
pub use setting::apply_setting;

const MAX_BYTES: usize = 64 << 10;
const MAX_NESTING: usize = 32;

pub fn parse(source: &str, origin: &str) -> Result<Schema, Diagnostic> {
    if source.len() > MAX_BYTES {
        let start: String = source.chars().take_while(|&c| c != '\n').take(60).collect();
        let label = format!("it has {} bytes, and the limit is 64 KiB", source.len());
        return Parser::run(&start, origin, |_| fail(Span::default(), "the description is too long", label));
    }
    Parser::run(source, origin, Parser::description).map(roles::assign)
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
    /// Each `prev` whose array or block has not ended.
    unresolved: Vec<Unresolved<'a>>,
}

struct Frame {
    counter: FieldId,
    passes: Option<Expr>,
    rules: Vec<RuleId>,
    /// The first field of the alternative being read.
    first_field: FieldId,
}

impl<'a> Parser<'a> {
    fn run<T>(source: &'a str, origin: &str, parse: impl FnOnce(Self) -> ParseResult<T>) -> ParseResult<T> {
        let schema = Schema { source: source.to_owned(), origin: origin.to_owned(), ..Schema::default() };
        let (scanner, (visible, ended, frames)) = (Scanner::new(source), Default::default());
        parse(Self {
            scanner,
            schema,
            visible,
            ended,
            frames,
            element: None,
            brackets: 0,
            unresolved: Vec::new(),
        })
        .map_err(|error| Diagnostic {
            origin: origin.to_owned(),
            source: source.to_owned(),
            ..error
        })
    }

    fn description(mut self) -> ParseResult<Schema> {
        self.schema.items = self.lines().map_err(|error| self.advised(error))?;
        let span = self.scanner.next_span();
        match self.scanner.peek() {
            Some('|') => fail(span, "alternatives need a block", "wrap them in `repeat 1 { … }`"),
            Some(_) => fail(span, "this `}` closes nothing", "no block is open here"),
            None if self.schema.items.is_empty() => {
                fail(span, "the description is empty", "describe the input, as in `n: 1..100; a[n]: 1..1e9`")
            }
            None => Ok(self.schema),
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
            if self.count_of_alternative(&mut items)? {
                continue;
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
        let (before, first_field) = (items.len(), self.schema.fields.len());
        loop {
            if self.scanner.sees("\"") {
                items.push(Item::Word(self.scanner.quoted()?.0));
            } else if self.sees_block() {
                return fail(
                    self.scanner.next_span(),
                    "a block starts a line",
                    "write `;` before it, not `,`",
                );
            } else if !self.bag_instruction(items)? && !self.rule()? {
                items.extend(self.declaration()?.into_iter().map(Item::Field));
            }
            if let Some(guard) = self.guard(first_field)? {
                // The first word stays first, since it names the alternative.
                items.insert(before + usize::from(first_word(&items[before..]).is_some()), guard);
            }
            if !self.scanner.eat(",") {
                break;
            }
            self.scanner.skip_newlines();
        }
        if !matches!(self.scanner.peek(), None | Some(';' | '\n' | '|' | '}')) {
            return self.scanner.expected("`,` or `;`", "`,` continues a line of the input, and `;` ends it");
        }
        if items[before..].iter().any(|item| !matches!(item, Item::Instruction(_))) {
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
            range: Range::fixed(0, 0, span),
            size: None,
            condition: None,
            opens: Vec::new(),
            feeds: Vec::new(),
            is_stored: false,
            is_quoted: false,
            bag: None,
            recalls: Vec::new(),
            drift: 0,
            pattern: Pattern::Free,
            role: SizeRole::Value,
            depth: 0,
            edge_of: None,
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

    /// Reads a visible name; `usage` says what is due if there is none.
    fn reference(&mut self, usage: &str) -> ParseResult<(FieldId, &'a str, Span)> {
        let Some((name, span)) = self.scanner.name() else { return self.scanner.expected("a name", usage) };
        Ok((self.resolve(name, span)?, name, span))
    }

    fn resolve(&self, name: &str, span: Span) -> ParseResult<FieldId> {
        if let Some(&id) = self.visible.get(name) {
            return Ok(id);
        } else if self.ended.contains(name) {
            let title = format!("`{name}` is not visible here");
            return fail(span, title, "a name ends with its block or alternative");
        }
        let mut earlier: Vec<FieldId> = self.visible.values().copied().collect();
        earlier.sort_unstable();
        let names: Vec<&str> =
            earlier.iter().take(12).map(|&id| self.schema.fields[id].name.as_str()).collect();
        let names = if names.is_empty() { "there are none".to_owned() } else { names.join(", ") };
        let label = format!("bounds can use earlier names only: {names}");
        fail(span, format!("`{name}` is not defined yet"), label)
    }

    /// Mentions one of a field's numbers.
    fn variable(&mut self, id: FieldId, part: Part) -> Expr {
        let field = self.field(id);
        field.is_used = true;
        field.varies |= part == Part::Index;
        Expr::Var(field.slot(part))
    }

    /// Has the field's elements kept.
    fn stored(&mut self, id: FieldId) -> FieldId {
        self.field(id).is_stored = true;
        id
    }

    fn check_nesting(&self, depth: usize) -> ParseResult<()> {
        if depth > MAX_NESTING {
            return fail(self.scanner.next_span(), "this is nested too deeply", "the limit is 32 levels");
        }
        Ok(())
    }
}
