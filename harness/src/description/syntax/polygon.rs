//! The header and the axes of `polygon`.

use super::Parser;
use super::scanner::{ParseResult, fail};
use crate::description::model::{Expr, FieldId, Pattern, RuleId, Span};
use crate::description::rules::{Polygon, RuleKind};

impl Parser<'_> {
    /// Gives the number of corners.
    pub(super) fn polygon_header(&mut self) -> ParseResult<Expr> {
        let corners = self.integer()?;
        if self.scanner.keyword("convex") {
            return Ok(corners);
        }
        self.scanner.expected(
            "`convex`",
            "write `polygon n convex`; for any other kind, use `repeat` and a validator",
        )
    }

    /// `members` are the single values of the body, of which the first two are x and y.
    pub(super) fn polygon_rule(&mut self, members: &[FieldId], header: Span) -> ParseResult<RuleId> {
        let fields = &self.schema.fields;
        let is_plain = |&id: &FieldId| {
            let (field, range) = (&fields[id], &fields[id].range);
            let is_settled =
                [&range.lo, &range.hi].iter().flat_map(|end| end.mentions()).all(|own| own + 1 < members[0]);
            field.is_number()
                && field.bag.is_none()
                && !range.prime
                && range.step.constant() == Some(1)
                && is_settled
        };
        let Some(axes @ &[x, y]) = members.first_chunk().filter(|axes| axes.iter().all(is_plain)) else {
            return fail(
                header,
                "a polygon needs two plain ranges",
                "a body looks like `{ x y: -1e9..1e9 }`",
            );
        };
        let polygon = Polygon { axes: axes.map(|id| fields[id].ranged()) };
        let rule = self.add_rule(RuleKind::Polygon(polygon), header);
        (self.field(x).pattern, self.field(y).pattern) = (Pattern::Corner(rule, 0), Pattern::Corner(rule, 1));
        self.feed(rule, y);
        Ok(rule)
    }
}
