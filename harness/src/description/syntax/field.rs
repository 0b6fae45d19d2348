//! Declarations: `a b[n]: RANGE MODIFIERS where CONDITION`.

use super::Parser;
use super::expression::{Type, Typed};
use super::scanner::{ParseResult, Scanner, fail};
use crate::description::input::tokens;
use crate::description::model::{
    BagUse, Class, Expr, FieldId, Interval, Kind, Range, Span, Spelling, Summary, decimal,
};
use crate::description::rules::{Domain, RuleKind};
use crate::support::text::nearest_name;

/// Each name reads the shared range anew.
const MAX_NAMES: usize = 64;

const MODIFIERS: [&str; 17] = [
    "increasing",
    "sorted",
    "decreasing",
    "nonincreasing",
    "distinct",
    "covers",
    "balanced",
    "prefix",
    "suffix",
    "starts",
    "ends",
    "sum",
    "count",
    "prime",
    "step",
    "into",
    "where",
];

/// A name to be declared, and where its `[size]` stands.
pub struct Declared<'a> {
    pub name: &'a str,
    pub span: Span,
    pub size: Option<Scanner<'a>>,
}

/// Reads names, without looking into their sizes.
pub fn names<'a>(scanner: &mut Scanner<'a>) -> Vec<Declared<'a>> {
    let mut names = Vec::new();
    while let Some((name, span)) = scanner.name() {
        let before = *scanner;
        names.push(Declared {
            name,
            span,
            size: (scanner.sees("[") && scanner.skip_brackets()).then_some(before),
        });
    }
    names
}

impl<'a> Parser<'a> {
    pub(super) fn declaration(&mut self) -> ParseResult<Vec<FieldId>> {
        let names = names(&mut self.scanner);
        match names.as_slice() {
            [] => return self.scanner.expected("a name", "a value is declared as `n: 1..100`"),
            [.., last] if names.len() > MAX_NAMES => {
                let label = format!("the limit is {MAX_NAMES}");
                return fail(last.span, "too many names share one range", label);
            }
            _ if self.scanner.sees("[") => {
                return fail(self.scanner.next_span(), "this `[` is not closed", "add a `]`");
            }
            _ => {}
        }
        if !self.scanner.sees(":")
            && let Some((rule, graph)) = self.open_graph()
        {
            return names.iter().map(|declared| self.graph_field(declared, rule, &graph)).collect();
        }
        self.scanner.expect(":", "a value is declared as `n: 1..100`")?;
        let shared = self.scanner;
        let ids: Vec<FieldId> =
            names.into_iter().map(|declared| self.declare(declared, shared)).collect::<ParseResult<_>>()?;
        if self.scanner.keyword("where") {
            self.attach_condition(&ids)?;
        }
        ids.iter().try_for_each(|&id| self.resolve_recalls(id, &[id]))?;
        let is_distinct = |&rule: &usize| matches!(self.schema.rules[rule].kind, RuleKind::Distinct(_));
        if ids.len() > 1 && self.schema.fields[ids[0]].feeds.iter().any(is_distinct) {
            self.schema.namesakes.push(ids.clone());
        }
        self.reject_stray_word()?;
        Ok(ids)
    }

    fn declare(&mut self, declared: Declared<'a>, shared: Scanner<'a>) -> ParseResult<FieldId> {
        let id = self.sized_field(&declared)?;
        self.scanner = shared;
        self.element = declared.size.map(|_| id);
        let start = self.scanner.next_span();
        let (kind, range) = self.domain(id)?;
        self.doubt_range(self.scanner.since(start));
        (self.field(id).kind, self.field(id).range) = (kind, range);
        while self.thinning(id)? || self.rule_modifier(id)? || self.adds_to_bag(id)? {}
        self.element = None;
        self.settle_constant_range(id)?;
        self.reveal(declared.name, id)?;
        Ok(id)
    }

    pub(super) fn sized_field(&mut self, declared: &Declared<'a>) -> ParseResult<FieldId> {
        let id = self.add_field(declared.name, declared.span, Kind::Number);
        if let Some(size) = declared.size {
            let resume = std::mem::replace(&mut self.scanner, size);
            self.scanner.eat("[");
            self.field(id).size = Some(self.integer()?);
            self.scanner.expect("]", "an array's size is one expression, as in `a[n]`")?;
            self.field(id).span = self.scanner.since(declared.span);
            self.scanner = resume;
        }
        Ok(id)
    }

    /// Gives the condition to each name, but for those that come before one that it mentions.
    fn attach_condition(&mut self, ids: &[FieldId]) -> ParseResult<()> {
        let start = self.scanner;
        for &id in ids.iter().rev() {
            self.scanner = start;
            self.element = self.field(id).size.as_ref().map(|_| id);
            let condition = self.condition()?;
            self.element = None;
            let is_mentioned = condition.0.mentions().contains(&id);
            self.field(id).condition = Some(condition);
            if is_mentioned {
                break;
            }
        }
        Ok(())
    }

    fn domain(&mut self, id: FieldId) -> ParseResult<(Kind, Range)> {
        let start = self.scanner.next_span();
        let mut ahead = self.scanner;
        if self.sees_pieces() {
            self.pieces()
        } else if self.scanner.sees("[") {
            self.letters()
        } else if self.scanner.sees("\"") {
            fail(
                start,
                "a choice of texts needs brackets",
                "write (\"add\"|\"del\"), or a fixed word without a name",
            )
        } else if ahead.eat("(") && ahead.sees("\"") {
            self.scanner = ahead;
            self.pick(start)
        } else if !self.visible.contains_key("in") && self.scanner.keyword("in") {
            if self.sees_bag() { self.member_of_bag(id, BagUse::Read, start) } else { self.member(start) }
        } else if !self.visible.contains_key("from") && self.scanner.keyword("from") {
            self.member_of_bag(id, BagUse::Remove, start)
        } else {
            let before = self.scanner;
            self.range().map(|range| (Kind::Number, range)).or_else(|error| {
                self.scanner = before;
                self.huge_range().unwrap_or(Err(error))
            })
        }
    }

    /// `LO..HI`, or one value.
    pub(super) fn range(&mut self) -> ParseResult<Range> {
        let lo = self.sum()?;
        let has_two_ends = self.scanner.eat("..");
        let hi = if has_two_ends { self.sum()? } else { lo.clone() };
        let (span, places) = (lo.span.to(hi.span), lo.places()?.max(hi.places()?));
        Ok(Range { places, has_two_ends, ..Range::new(lo.scaled(places)?, hi.scaled(places)?, span) })
    }

    pub(super) fn whole_range(&mut self) -> ParseResult<Range> {
        let range = self.range()?;
        rescaled(&range, &range.lo, 0).and(Ok(range))
    }

    fn letters(&mut self) -> ParseResult<(Kind, Range)> {
        let (class, span) = self.scanner.class()?;
        let mut range = Range::fixed(1, 1, span);
        if self.scanner.eat("{") {
            range = self.whole_range()?;
            self.scanner.expect("}", "a string's length looks like `{n}` or `{1..100}`")?;
        }
        Ok((
            Kind::Letters(Box::new(Class::new(class, Spelling::Free))),
            Range { limit: Interval::at_least(1), ..range },
        ))
    }

    fn pick(&mut self, start: Span) -> ParseResult<(Kind, Range)> {
        let mut texts = Vec::new();
        while texts.is_empty() || self.scanner.eat("|") {
            self.scanner.skip_newlines();
            if !self.scanner.sees("\"") {
                return self.scanner.expected("a quoted text", "a choice looks like (\"add\"|\"del\")");
            }
            texts.push(self.scanner.quoted()?);
        }
        self.scanner.expect(")", "a choice looks like (\"add\"|\"del\")")?;
        check_told_apart(&texts)?;
        let range = Range::fixed(0, texts.len() as i128 - 1, self.scanner.since(start));
        Ok((Kind::Pick(texts.into_iter().map(|(text, _)| text).collect()), range))
    }

    fn member(&mut self, start: Span) -> ParseResult<(Kind, Range)> {
        let (id, name, span) = self.reference("`in` takes an earlier array")?;
        let array = self.field(id);
        if array.size.is_none() || array.is_pick() {
            let title = format!("`{name}` is not an array of numbers or of strings");
            return fail(span, title, "`in` takes one of its elements");
        }
        if array.is_string() {
            array.is_quoted = true;
            let last = Expr::Whole(Summary::Texts, self.stored(id), span).plus(-1, span);
            return Ok((Kind::Quote(id), Range::new(Expr::Const(0), last, start.to(span))));
        }
        let range =
            Range { places: array.range.places, ..Range::fixed(i128::MIN, i128::MAX, start.to(span)) };
        Ok((Kind::Member(self.stored(id)), range))
    }

    /// `prime` or `step K`.
    fn thinning(&mut self, id: FieldId) -> ParseResult<bool> {
        let (span, places) = (self.scanner.next_span(), self.field(id).range.places);
        let is_prime = self.scanner.keyword("prime");
        if !is_prime && !self.scanner.keyword("step") {
            return Ok(false);
        }
        if !self.field(id).is_number()
            || self.field(id).varies && self.field(id).bag.is_some()
            || (is_prime && places > 0)
        {
            return fail(span, "this modifier does not apply here", "it thins a range of numbers");
        }
        if is_prime {
            let range = &mut self.field(id).range;
            (range.prime, range.limit) = (true, Interval::new(2, u64::MAX.into()));
        } else {
            self.field(id).range.step = self.sum()?.scaled(places)?;
        }
        self.field(id).range.span = self.scanner.since(self.schema.fields[id].range.span);
        Ok(true)
    }

    /// Refuses a constant range that is empty, even where it could be left out, and tightens one of primes.
    fn settle_constant_range(&mut self, id: FieldId) -> ParseResult<()> {
        let range = &mut self.field(id).range;
        let (lo, hi) = (range.lo.constant(), range.hi.constant());
        if let Some((lo, hi)) = lo.zip(hi).filter(|(lo, hi)| lo > hi) {
            let (lo, hi) = (decimal::show(lo, range.places), decimal::show(hi, range.places));
            return fail(range.span, "this range is empty", format!("{lo} is above {hi}"));
        }
        if let Some(hi) = hi.filter(|_| range.prime) {
            if hi > range.limit.hi {
                return fail(range.span, "these primes are too large", "`prime` works below 2^64");
            }
            let primes = Domain { bounds: Interval::new(0, hi), step: 1, prime: true };
            range.limit.hi =
                primes.within(range.limit).and_then(|primes| primes.near(primes.indices().hi)).unwrap_or(0);
        }
        Ok(())
    }

    fn reject_stray_word(&mut self) -> ParseResult<()> {
        let mut ahead = self.scanner;
        let Some((word, span)) =
            ahead.name().filter(|&(word, _)| word != "if" && !ahead.sees(":") && !ahead.sees("["))
        else {
            return Ok(());
        };
        if MODIFIERS.contains(&word) {
            return fail(span, format!("`{word}` comes too late"), "`where` goes last, once");
        }
        let label = match nearest_name(word, MODIFIERS.into_iter()) {
            Some(modifier) if word.len() > 2 => format!("did you mean `{modifier}`?"),
            _ => format!("the modifiers are {}", MODIFIERS.join(", ")),
        };
        fail(span, format!("`{word}` is not a modifier"), label)
    }
}

/// An input is read by tokens, so no text may be blank, or be the first tokens of another.
pub fn check_told_apart(texts: &[(String, Span)]) -> ParseResult<()> {
    let mut split: Vec<(Vec<&[u8]>, u32, Span)> =
        texts.iter().map(|(text, span)| (tokens(text.as_bytes()).collect(), span.start, *span)).collect();
    split.sort_by(|a, b| (&a.0, a.1).cmp(&(&b.0, b.1)));
    if let Some((_, _, span)) = split.first().filter(|(words, ..)| words.is_empty()) {
        return fail(*span, "this text is blank", "an input could not show it");
    }
    match split.windows(2).find(|pair| pair[1].0.starts_with(&pair[0].0)) {
        Some(pair) => {
            fail(pair[1].2, "two choices start alike", "an input could not tell this one from another")
        }
        None => Ok(()),
    }
}

/// One end of the range, as a whole number of the last of `places` places.
pub fn rescaled(range: &Range, end: &Expr, places: u32) -> ParseResult<Expr> {
    Typed::new(end.clone(), Type::Number { places: range.places }, range.span).scaled(places)
}
