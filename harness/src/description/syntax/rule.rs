//! Rules, and the modifiers that stand for them.

use super::expression::{Type, Typed};
use super::scanner::{ParseResult, fail};
use super::{Frame, Parser};
use crate::description::model::{Env, Expr, FieldId, Kind, Op, Part, Pattern, RuleId, Span};
use crate::description::rules::{Chain, Distinct, Rule, RuleKind, Term, Total};
use crate::description::schema::{Item, first_word};

const ORDERS: [(&str, Chain); 4] = [
    ("increasing", Chain { gap: 1, falls: false }),
    ("sorted", Chain { gap: 0, falls: false }),
    ("decreasing", Chain { gap: 1, falls: true }),
    ("nonincreasing", Chain { gap: 0, falls: true }),
];

/// What a rule covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cover {
    /// One array at a time.
    Array,
    /// Every pass of the nearest block.
    Block,
}

impl Parser<'_> {
    /// Reads a rule, if one is next.
    pub(super) fn rule(&mut self) -> ParseResult<bool> {
        let start = self.scanner.next_span();
        if self.scanner.call("distinct") {
            let members = self.members()?;
            self.distinct(&members, Cover::Block, self.scanner.since(start))?;
        } else if let Some((_, chain)) = ORDERS.into_iter().find(|(name, _)| self.scanner.call(name)) {
            let members = self.members()?;
            self.ordered(&members, chain, Cover::Block, self.scanner.since(start))?;
        } else if self.scanner.call("alldistinct") {
            let members = self.members()?;
            self.all_distinct(members, self.scanner.since(start))?;
        } else if self.scanner.call("symmetric") {
            let members = self.members()?;
            self.symmetric(&members, self.scanner.since(start))?;
        } else if self.scanner.call("sum") {
            self.sum_rule(start)?;
        } else if self.scanner.call("count") {
            self.count_rule(start)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Reads a modifier that stands for a rule, if one is next.
    pub(super) fn rule_modifier(&mut self, id: FieldId) -> ParseResult<bool> {
        let start = self.scanner.next_span();
        let cover = if self.field(id).size.is_some() { Cover::Array } else { Cover::Block };
        if self.scanner.keyword("distinct") {
            self.distinct(&[id], cover, start)?;
        } else if let Some((_, chain)) = ORDERS.into_iter().find(|(name, _)| self.scanner.keyword(name)) {
            self.ordered(&[id], chain, cover, start)?;
        } else if self.scanner.keyword("sum") {
            let field = &self.schema.fields[id];
            if field.is_pick() || field.huge().is_some() {
                return fail(start, "texts have no sum", "count one of them: count(op, \"add\") <= 10");
            }
            let (term, places) = (Term::Sum(Expr::Var(field.ranged())), field.range.places);
            let element = self.element.take();
            self.total(term, places, id, cover, start)?;
            self.element = element;
        } else if self.scanner.call("count") {
            if !self.field(id).is_string() && self.field(id).size.is_none() {
                let label = "it follows an array or a string; across a block, write `; count(x, 1) >= 1`";
                return fail(start, "one value has nothing to count", label);
            }
            let element = self.element.take();
            self.count_of_value(id, Cover::Array, start)?;
            self.element = element;
        } else {
            return Ok(self.shaping_modifier(id, cover)? || self.overlap_modifier(id)?);
        }
        Ok(true)
    }

    /// Names of this block, up to the closing bracket.
    fn members(&mut self) -> ParseResult<Vec<FieldId>> {
        let mut members = vec![self.own_name()?];
        while self.scanner.eat(",") {
            let span = self.scanner.next_span();
            match self.own_name()? {
                id if members.contains(&id) => return fail(span, "this name is listed twice", "remove one"),
                id => members.push(id),
            }
        }
        self.scanner.expect(")", "this rule takes names, with commas between them")?;
        Ok(members)
    }

    fn own_name(&mut self) -> ParseResult<FieldId> {
        let (id, name, span) = self.reference("a rule covers values declared before it")?;
        if self.schema.fields[id].is_unprinted() {
            return fail(span, format!("`{name}` is not printed"), "a rule covers values of the input");
        }
        if id < self.first_own_field() {
            let title = format!("`{name}` belongs to an outer block");
            return fail(span, title, "put the rule beside its declaration");
        }
        Ok(id)
    }

    fn first_own_field(&self) -> FieldId {
        self.frames.last().map_or(0, |frame| frame.first_field)
    }

    fn distinct(&mut self, members: &[FieldId], cover: Cover, span: Span) -> ParseResult<()> {
        let last = self.last_of(members, span)?;
        if self.element.is_none() && self.frames.is_empty() {
            return fail(
                span,
                "there is nothing to differ from",
                "this covers an array or a block; try `where a != b`",
            );
        }
        let parts = members.iter().map(|&id| self.key_part(id, last, span)).collect::<ParseResult<_>>()?;
        let id = self.attach(RuleKind::Distinct(Distinct { parts }), &[last], cover, span);
        if members.len() == 1 && !self.field(last).is_string() {
            self.suggest(last, Pattern::Distinct(id));
        }
        self.element = self.element.filter(|_| cover == Cover::Array);
        Ok(())
    }

    /// Like [`Self::named`], but leaves the field free of the narrowing that a mention brings.
    fn key_part(&mut self, id: FieldId, last: FieldId, span: Span) -> ParseResult<Expr> {
        let field = &self.schema.fields[id];
        if field.size.is_some() && id != last {
            Ok(self.named(id, span)?.expr)
        } else {
            Ok(Expr::Var(field.slot(Part::Value)))
        }
    }

    fn ordered(&mut self, members: &[FieldId], chain: Chain, cover: Cover, span: Span) -> ParseResult<()> {
        let fields = || members.iter().map(|&id| &self.schema.fields[id]);
        let places = self.schema.fields[members[0]].range.places;
        let has_array = fields().any(|field| field.size.is_some());
        let (title, label) = if fields().any(|field| field.is_text() || field.range.places != places) {
            ("these values cannot be put in order", "order covers numbers with the same decimal places")
        } else if !members.is_sorted() {
            ("these names are not in the input's order", "a chain runs through the input from its start")
        } else if members.len() > 1 && has_array {
            ("a chain takes one array, or single values", "order each array by a rule of its own")
        } else if members.len() == 1 && !has_array && self.frames.is_empty() {
            ("there is nothing to put in order", "this covers an array, or a value across a block")
        } else {
            let Chain { gap, falls } = chain;
            let rule = self.attach(RuleKind::Chain(chain), members, cover, span);
            members.iter().for_each(|&id| self.suggest(id, Pattern::Ordered { rule, gap, falls }));
            return Ok(());
        };
        fail(span, title, label)
    }

    /// Order outranks distinctness, and a graph both.
    pub(super) fn suggest(&mut self, id: FieldId, pattern: Pattern) {
        let own = &mut self.field(id).pattern;
        *own = match (*own, pattern) {
            (Pattern::Free, _) | (Pattern::Distinct(_), Pattern::Ordered { gap: 1, .. }) => pattern,
            (Pattern::Distinct(_), Pattern::Ordered { rule, falls, .. })
            | (Pattern::Ordered { rule, falls, .. }, Pattern::Distinct(_)) => {
                Pattern::Ordered { rule, gap: 1, falls }
            }
            (own, _) => own,
        };
    }

    fn sum_rule(&mut self, start: Span) -> ParseResult<()> {
        let last = self.feeder_of_term(start)?;
        let term = self.sum()?;
        self.element = None;
        self.scanner.expect(")", "a sum looks like `sum(h*w) <= 1e6`")?;
        let places = term.places()?;
        self.total(Term::Sum(term.expr), places, last, Cover::Block, start)
    }

    /// A condition is 1 or 0, so to count where it holds is to add it up.
    fn count_of_condition(&mut self, start: Span) -> ParseResult<()> {
        let last = self.feeder_of_term(start)?;
        let (condition, _) = self.condition()?;
        self.element = None;
        self.scanner.expect(")", "a count looks like `count(a > 0) >= 1`")?;
        self.total(Term::Sum(condition), 0, last, Cover::Block, start)
    }

    /// The last of the names in the brackets. What a bare array means depends on it.
    fn feeder_of_term(&mut self, start: Span) -> ParseResult<FieldId> {
        let named = self.scanner.names_in_brackets().filter_map(|name| self.visible.get(name).copied());
        let last = named
            .filter(|&id| !self.schema.fields[id].is_unprinted())
            .max()
            .filter(|&id| id >= self.first_own_field());
        let Some(last) = last else {
            self.sum()?;
            return fail(
                self.scanner.since(start),
                "this rule names no value of its block",
                "put it beside the declarations",
            );
        };
        self.last_of(&[last], start)
    }

    fn count_rule(&mut self, start: Span) -> ParseResult<()> {
        let mut ahead = self.scanner;
        let starts_with_name = ahead.name().is_some() && (ahead.sees(",") || ahead.sees(")"));
        if !starts_with_name && !self.scanner.sees("\"") {
            return self.count_of_condition(start);
        }
        let id = self.own_name()?;
        self.scanner.expect(",", "a count looks like `count(s, \"A\") == 1`")?;
        self.count_of_value(id, Cover::Block, start)
    }

    /// Reads from the value that is counted to the bound.
    fn count_of_value(&mut self, id: FieldId, cover: Cover, start: Span) -> ParseResult<()> {
        let value = self.sum()?;
        self.scanner.expect(")", "a count looks like `count(s, \"A\") == 1`")?;
        let field = &self.schema.fields[id];
        let text = value.expr.constant().filter(|_| value.of == Type::Text);
        let can_hold =
            |text| matches!(field.kind, Kind::Quote(_)) || field.choice_for(text, &Env::default()).is_some();
        if field.is_text() && !text.is_some_and(can_hold) {
            let label = "quote one character of its class, or one of its texts";
            return fail(value.span, format!("`{}` never holds this", field.name), label);
        }
        if cover == Cover::Block {
            self.check_settled(&value, id)?;
        }
        let value = if field.is_text() { value.expr } else { value.scaled(field.range.places)? };
        self.total(Term::Count(value), 0, id, cover, start)
    }

    /// Reads `count("2") >= 1`, if that is next. It covers the block that `items` end with.
    pub(super) fn count_of_alternative(&mut self, items: &mut [Item]) -> ParseResult<bool> {
        const USAGE: &str = "it follows a block, and quotes the first word of an alternative";
        let (start, mut ahead) = (self.scanner.next_span(), self.scanner);
        if !ahead.call("count") || !ahead.sees("\"") {
            return Ok(false);
        }
        self.scanner = ahead;
        let (word, span) = self.scanner.quoted()?;
        self.scanner.expect(")", USAGE)?;
        let Some(Item::Block(block)) = items.last_mut() else {
            return fail(span, "there is no block to count in", USAGE);
        };
        let position = block.alternatives.iter().position(|items| first_word(items) == Some(&word));
        let Some(position) = position.filter(|_| block.alternatives.len() > 1) else {
            return fail(span, "the block has no such alternative", USAGE);
        };
        // The block is opened again, so that the rule becomes its own.
        let counter = block.counter;
        self.frames.push(Frame { counter, passes: None, rules: Vec::new(), first_field: counter });
        self.total(Term::Count(Expr::Const(position as i128)), 0, counter, Cover::Block, start)?;
        block.rules.extend(self.frames.pop().into_iter().flat_map(|frame| frame.rules));
        while self.scanner.eat(",") {}
        Ok(true)
    }

    /// Reads the comparison and the bound.
    fn total(
        &mut self,
        term: Term,
        places: u32,
        feeder: FieldId,
        cover: Cover,
        start: Span,
    ) -> ParseResult<()> {
        let Some(symbol) = ["<=", ">=", "==", "<", ">"].into_iter().find(|symbol| self.scanner.eat(symbol))
        else {
            return self.scanner.expected("a comparison", "a total is compared by <, <=, ==, >= or >");
        };
        let bound = self.sum()?;
        if cover == Cover::Block {
            self.check_settled(&bound, feeder)?;
        }
        let (bound, span) = (bound.scaled(places)?, self.scanner.since(start));
        let (least, most) = match symbol {
            "<" => (Expr::Const(i128::MIN), bound.plus(-1, span)),
            "<=" => (Expr::Const(i128::MIN), bound),
            "==" => (bound.clone(), bound),
            ">=" => (bound, Expr::Const(i128::MAX)),
            _ => (bound.plus(1, span), Expr::Const(i128::MAX)),
        };
        let total = Total { term, least, most, places };
        if let Some(earlier) = total.counted().and_then(|value| self.same_count(value, feeder, cover)) {
            earlier.least = Expr::binary(Op::Max, earlier.least.clone(), total.least, span);
            earlier.most = Expr::binary(Op::Min, earlier.most.clone(), total.most, span);
        } else {
            self.attach(RuleKind::Total(total), &[feeder], cover, span);
        }
        Ok(())
    }

    /// An earlier count of the same value, which must not claim room a second time.
    fn same_count(&mut self, value: i128, feeder: FieldId, cover: Cover) -> Option<&mut Total> {
        let starts_afresh = cover == Cover::Array || self.frames.is_empty();
        let opened = &self.schema.fields[feeder].opens;
        let rules = self.schema.rules.iter_mut().enumerate();
        let mut alike =
            rules.filter(|(id, rule)| rule.feeders == [feeder] && opened.contains(id) == starts_afresh);
        alike.find_map(|(_, rule)| match &mut rule.kind {
            RuleKind::Total(total) if total.counted() == Some(value) => Some(total),
            _ => None,
        })
    }

    /// A rule's bound must be known before the first value that it covers.
    fn check_settled(&self, bound: &Typed, feeder: FieldId) -> ParseResult<()> {
        let limit = self.frames.last().map_or(feeder, |frame| frame.counter);
        if bound.expr.mentions().into_iter().all(|id| id < limit) {
            return Ok(());
        }
        fail(
            bound.span,
            "this is not known soon enough",
            "it can use only names from before the values that it covers",
        )
    }

    /// The member that feeds a rule. If it is an array, bare names now stand for elements.
    fn last_of(&mut self, members: &[FieldId], span: Span) -> ParseResult<FieldId> {
        let last = members.iter().copied().max().unwrap_or_default();
        self.element = self.field(last).size.as_ref().map(|_| last);
        if self.element.is_none() && members.iter().any(|&id| self.schema.fields[id].size.is_some()) {
            return fail(span, "an array is followed by a single value here", "declare the array last");
        }
        Ok(last)
    }

    pub(super) fn attach(&mut self, kind: RuleKind, feeders: &[FieldId], cover: Cover, span: Span) -> RuleId {
        let id = self.add_rule(kind, span);
        feeders.iter().for_each(|&feeder| self.feed(id, feeder));
        match self.frames.last_mut() {
            Some(frame) if cover == Cover::Block => frame.rules.push(id),
            _ => self.field(feeders[0]).opens.push(id),
        }
        id
    }

    pub(super) fn add_rule(&mut self, kind: RuleKind, span: Span) -> RuleId {
        self.schema.rules.push(Rule { kind, feeders: Vec::new(), is_optional: false, span });
        self.schema.rules.len() - 1
    }

    pub(super) fn feed(&mut self, rule: RuleId, feeder: FieldId) {
        self.field(feeder).feeds.push(rule);
        self.schema.rules[rule].feeders.push(feeder);
    }
}
