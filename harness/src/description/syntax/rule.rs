//! Rules, and the modifiers that stand for them.

use super::Parser;
use super::expression::{Type, Typed};
use super::scanner::{ParseResult, fail};
use crate::description::expr::{Expr, FieldId, Op, Part, fingerprint};
use crate::description::model::{Kind, Pattern, Rule, RuleId, RuleKind, Term, Total};
use crate::description::violation::Span;

/// What a rule covers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cover {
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
        } else if let Some((_, gap)) =
            [("increasing", 1), ("sorted", 0)].into_iter().find(|(name, _)| self.scanner.call(name))
        {
            let members = self.members()?;
            self.ordered(members, gap, Cover::Block, self.scanner.since(start))?;
        } else if self.scanner.call("sum") {
            self.sum_rule(start)?;
        } else if self.scanner.call("count") {
            self.count_rule(start)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Reads `increasing`, `sorted`, `distinct` or `sum<=X`, if one is next.
    pub(super) fn rule_modifier(&mut self, id: FieldId) -> ParseResult<bool> {
        let start = self.scanner.next_span();
        let cover = if self.field(id).size.is_some() { Cover::Array } else { Cover::Block };
        if self.scanner.keyword("distinct") {
            self.distinct(&[id], cover, start)?;
        } else if self.scanner.keyword("increasing") {
            self.ordered(vec![id], 1, cover, start)?;
        } else if self.scanner.keyword("sorted") {
            self.ordered(vec![id], 0, cover, start)?;
        } else if self.scanner.keyword("sum") {
            let field = &self.schema.fields[id];
            if let Kind::Pick(_) = field.kind {
                return fail(start, "texts have no sum", "count one of them: count(op, \"add\") <= 10");
            }
            let (term, places) = (Term::Sum(Expr::Var(field.ranged())), field.range.places);
            let element = self.element.take();
            self.total(term, places, id, cover, start)?;
            self.element = element;
        } else {
            return Ok(false);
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
        let Some((name, span)) = self.scanner.name() else {
            return self.scanner.expected("a name", "a rule covers values declared before it");
        };
        match self.resolve(name, span)? {
            id if id >= self.first_own_field() => Ok(id),
            _ => fail(
                span,
                format!("`{name}` belongs to an outer block"),
                "put the rule beside its declaration",
            ),
        }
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
        let key = members.iter().map(|&id| self.key_part(id, last, span)).collect::<ParseResult<_>>()?;
        let id = self.attach(RuleKind::Distinct(key), vec![last], cover, span);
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

    fn ordered(&mut self, members: Vec<FieldId>, gap: i128, cover: Cover, span: Span) -> ParseResult<()> {
        let fields = || members.iter().map(|&id| &self.schema.fields[id]);
        let places = self.schema.fields[members[0]].range.places;
        if fields().any(|field| field.is_text() || field.range.places != places) {
            return fail(
                span,
                "these values cannot be put in order",
                "order covers numbers with the same decimal places",
            );
        } else if !members.is_sorted() {
            return fail(
                span,
                "these names are not in the input's order",
                "a chain runs through the input from its start",
            );
        } else if members.len() > 1 && fields().any(|field| field.size.is_some()) {
            return fail(
                span,
                "a chain takes one array, or single values",
                "order each array by a rule of its own",
            );
        } else if self.frames.is_empty() && members.len() == 1 && fields().all(|field| field.size.is_none()) {
            return fail(
                span,
                "there is nothing to put in order",
                "this covers an array, or a value across a block",
            );
        }
        let rule = self.attach(RuleKind::Chain { gap }, members.clone(), cover, span);
        members.into_iter().for_each(|id| self.suggest(id, Pattern::Rising { rule, gap }));
        Ok(())
    }

    /// Order outranks distinctness, and a graph both.
    fn suggest(&mut self, id: FieldId, pattern: Pattern) {
        let own = &mut self.field(id).pattern;
        *own = match (*own, pattern) {
            (Pattern::Free, _) | (Pattern::Distinct(_), Pattern::Rising { gap: 1, .. }) => pattern,
            (Pattern::Distinct(_), Pattern::Rising { rule, .. })
            | (Pattern::Rising { rule, .. }, Pattern::Distinct(_)) => Pattern::Rising { rule, gap: 1 },
            (own, _) => own,
        };
    }

    fn sum_rule(&mut self, start: Span) -> ParseResult<()> {
        // What a bare array means depends on which of the term's names comes last.
        let named = self.scanner.names_in_brackets().filter_map(|name| self.visible.get(name).copied());
        let last = named.max().filter(|&id| id >= self.first_own_field());
        let Some(last) = last else {
            self.sum()?;
            return fail(
                self.scanner.since(start),
                "this sum names no value of its block",
                "put it beside the declarations",
            );
        };
        self.last_of(&[last], start)?;
        let term = self.sum()?;
        self.element = None;
        self.scanner.expect(")", "a sum looks like `sum(h*w) <= 1e6`")?;
        let places = term.places()?;
        self.total(Term::Sum(term.expr), places, last, Cover::Block, start)
    }

    fn count_rule(&mut self, start: Span) -> ParseResult<()> {
        let id = self.own_name()?;
        self.scanner.expect(",", "a count looks like `count(s, \"A\") == 1`")?;
        let value = self.sum()?;
        self.scanner.expect(")", "a count looks like `count(s, \"A\") == 1`")?;
        let field = &self.schema.fields[id];
        let known: Vec<i128> = match &field.kind {
            Kind::Letters(class) => class.letters.iter().map(|&letter| letter.into()).collect(),
            Kind::Pick(texts) => texts.iter().map(|text| fingerprint(text.as_bytes())).collect(),
            _ => Vec::new(),
        };
        if field.is_text()
            && !(value.of == Type::Text && value.expr.constant().is_some_and(|text| known.contains(&text)))
        {
            let label = "quote one character of its class, or one of its texts";
            return fail(value.span, format!("`{}` never holds this", field.name), label);
        }
        self.check_settled(&value, id)?;
        let value = if field.is_text() { value.expr } else { value.scaled(field.range.places)? };
        self.total(Term::Count(value), 0, id, Cover::Block, start)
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
        let shifted = |by| Expr::binary(Op::Add, bound.clone(), Expr::Const(by), span);
        let (least, most) = match symbol {
            "<" => (Expr::Const(i128::MIN), shifted(-1)),
            "<=" => (Expr::Const(i128::MIN), bound),
            "==" => (bound.clone(), bound),
            ">=" => (bound, Expr::Const(i128::MAX)),
            _ => (shifted(1), Expr::Const(i128::MAX)),
        };
        match self.same_count(&term, feeder) {
            Some(total) => {
                total.least = Expr::binary(Op::Max, total.least.clone(), least, span);
                total.most = Expr::binary(Op::Min, total.most.clone(), most, span);
            }
            None => {
                _ = self.attach(
                    RuleKind::Total(Total { term, least, most, places }),
                    vec![feeder],
                    cover,
                    span,
                )
            }
        }
        Ok(())
    }

    /// An earlier count of the same value, which must not claim room a second time.
    fn same_count(&mut self, term: &Term, feeder: FieldId) -> Option<&mut Total> {
        let Term::Count(Expr::Const(value)) = term else { return None };
        self.schema.rules.iter_mut().filter(|rule| rule.feeders == [feeder]).find_map(|rule| match &mut rule.kind {
            RuleKind::Total(total) if matches!(total.term, Term::Count(Expr::Const(own)) if own == *value) => Some(total),
            _ => None,
        })
    }

    /// A rule's bound must be known before the first value that it covers.
    fn check_settled(&self, bound: &Typed, feeder: FieldId) -> ParseResult<()> {
        let limit = self.frames.last().map_or(feeder, |frame| frame.counter);
        if self.schema.mentions(&bound.expr).into_iter().all(|id| id < limit) {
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

    fn attach(&mut self, kind: RuleKind, feeders: Vec<FieldId>, cover: Cover, span: Span) -> RuleId {
        let first = feeders[0];
        let id = self.add_rule(kind, feeders, span);
        match self.frames.last_mut() {
            Some(frame) if cover == Cover::Block => frame.rules.push(id),
            _ => self.field(first).opens.push(id),
        }
        id
    }

    pub(super) fn add_rule(&mut self, kind: RuleKind, feeders: Vec<FieldId>, span: Span) -> RuleId {
        let id = self.schema.rules.len();
        feeders.iter().for_each(|&feeder| self.field(feeder).feeds.push(id));
        self.schema.rules.push(Rule { kind, feeders, is_optional: false, span });
        id
    }
}
