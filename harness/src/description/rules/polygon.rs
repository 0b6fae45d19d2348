//! `polygon … convex`: the points are the corners of a strictly convex polygon, counter-clockwise.

use super::{Constraint, Known, Rule, RuleState};
use crate::description::model::{Cause, Env, Field, Interval, Result, Slot};

const TOO_FEW: Cause = Cause::Forbidden("a polygon has at least 3 corners");

#[derive(Clone)]
pub struct Polygon {
    /// x, and then y, which feeds the rule.
    pub axes: [Slot; 2],
}

impl Constraint for Polygon {
    /// The corners so far always form a convex polygon themselves, so only three turns are new.
    fn check(&self, state: &mut RuleState, _: &Field, env: &Env, _: &[u8]) -> Result<i128> {
        let (new, corners, span) =
            (self.axes.map(|axis| env.value(axis)), state.kept.as_chunks().0, state.rule.span);
        if let ([first, second, ..], [.., before, last]) = (corners, corners) {
            for turn in [[*before, *last, new], [*last, new, *first], [new, *first, *second]] {
                if cross(turn).ok_or(Cause::Overflow.at(span))? <= 0 {
                    return Err(Cause::Forbidden("the corners do not turn left, once around").at(span));
                }
            }
        }
        state.in_hand.clear();
        state.in_hand.extend(new);
        Ok(0)
    }

    fn record(&self, state: &mut RuleState, _: i128) {
        state.kept.append(&mut state.in_hand);
    }

    fn close(&self, state: &RuleState, _: &Env) -> Result<()> {
        if state.kept.len() >= 2 * 3 { Ok(()) } else { Err(TOO_FEW.at(state.rule.span)) }
    }

    /// Each side needs a direction of its own, so a square of side s holds under 3.53 s^(2/3) + 4 corners.
    fn foresee(&self, _: &Rule, known: Known, corners: Interval) -> Result<(), Cause> {
        let [width, height] = self.axes.map(|axis| known.env.bounds(axis).count() - 1);
        let fits = (corners.lo - 4).max(0).saturating_pow(3)
            <= width.midpoint(height).saturating_add(1).saturating_pow(2).saturating_mul(44)
            && (corners.lo - 1) / 2 <= width.min(height)
            && width.min(height) > 0;
        match corners.hi {
            ..3 => Err(TOO_FEW),
            _ if fits => Ok(()),
            _ => Err(Cause::Forbidden("these ranges hold no convex polygon with so many corners")),
        }
    }
}

/// Positive for a left turn.
fn cross([[ax, ay], [bx, by], [cx, cy]]: [[i128; 2]; 3]) -> Option<i128> {
    let rise = bx.checked_sub(ax)?.checked_mul(cy.checked_sub(ay)?)?;
    rise.checked_sub(by.checked_sub(ay)?.checked_mul(cx.checked_sub(ax)?)?)
}
