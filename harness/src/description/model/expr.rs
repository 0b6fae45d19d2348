//! Integer expressions, evaluated exactly or over intervals.

use super::env::{Env, FieldId, Part, Slot};
use super::interval::Interval;
use super::violation::{Cause, Result, Span};

/// A condition is an expression that is 1 or 0.
#[derive(Clone, Debug)]
pub enum Expr {
    Const(i128),
    Var(Slot),
    Element {
        field: FieldId,
        position: Box<Expr>,
        span: Span,
    },
    /// Of an array that has ended.
    Whole(Summary, FieldId, Span),
    /// What a bag holds just now. Looking ahead knows only these bounds.
    Live(Slot, Interval),
    Binary(Op, Box<[Expr; 2]>, Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Summary {
    Sum,
    Least,
    Greatest,
    /// How many different strings there are.
    Texts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Pow,
    Min,
    Max,
    Distance,
    Gcd,
    Equal,
    Less,
    And,
    Or,
}

/// `scale * slot + offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Linear {
    pub slot: Slot,
    pub scale: i128,
    pub offset: i128,
}

impl Expr {
    /// Folds constants, unless that fails.
    pub fn binary(op: Op, left: Expr, right: Expr, span: Span) -> Expr {
        match left.constant().zip(right.constant()).map(|(a, b)| op.apply(a, b)) {
            Some(Ok(value)) => Expr::Const(value),
            _ => Expr::Binary(op, Box::new([left, right]), span),
        }
    }

    pub fn plus(self, amount: i128, span: Span) -> Expr {
        Expr::binary(Op::Add, self, Expr::Const(amount), span)
    }

    pub fn constant(&self) -> Option<i128> {
        if let Expr::Const(value) = self { Some(*value) } else { None }
    }

    pub fn is_var(&self, slot: Slot) -> bool {
        matches!(self, Expr::Var(own) if *own == slot)
    }

    #[inline]
    pub fn eval(&self, env: &Env) -> Result<i128> {
        match self {
            Expr::Const(value) => Ok(*value),
            Expr::Var(slot) | Expr::Live(slot, _) => Ok(env.value(*slot)),
            Expr::Whole(summary, field, span) => summary.of(*field, env).map_err(|cause| cause.at(*span)),
            Expr::Element { field, position, span } => {
                env.stores[*field].get(position.eval(env)?).ok_or(Cause::NoSuchElement.at(*span))
            }
            Expr::Binary(op, operands, span) => match (op, operands[0].eval(env)?) {
                (Op::And, 0) => Ok(0),
                (Op::Or, 1) => Ok(1),
                (_, left) => op.apply(left, operands[1].eval(env)?).map_err(|cause| cause.at(*span)),
            },
        }
    }

    /// Evaluates the size of the array or block at `span`.
    pub fn eval_count(&self, env: &Env, span: Span) -> Result<i128> {
        let count = self.eval(env)?;
        if count < 0 { Err(Cause::NegativeCount.at(span)) } else { Ok(count) }
    }

    /// Bounds the expression, were `slot` among `values`.
    pub fn bounds_if(&self, slot: Slot, values: Interval, env: &mut Env) -> Interval {
        env.bound(slot, values);
        self.bounds(env)
    }

    /// Bounds every value that the expression can have.
    #[inline]
    pub fn bounds(&self, env: &Env) -> Interval {
        match self {
            Expr::Const(value) => Interval::point(*value),
            Expr::Var(slot) => env.bounds(*slot),
            Expr::Live(_, bounds) => *bounds,
            Expr::Whole(summary, field, _) => summary.bound(*field, env),
            Expr::Element { field, position, .. } => {
                let (store, position) = (&env.stores[*field], position.bounds(env));
                store.get(position.lo).filter(|_| position.is_point()).map_or(store.hull, Interval::point)
            }
            Expr::Binary(op, operands, _) => op.bound(operands[0].bounds(env), operands[1].bounds(env)),
        }
    }

    /// Calls `visit` on the expression and on every part of it.
    pub fn visit(&self, visit: &mut impl FnMut(&Expr)) {
        visit(self);
        match self {
            Expr::Const(_) | Expr::Var(_) | Expr::Whole(..) | Expr::Live(..) => {}
            Expr::Element { position, .. } => position.visit(visit),
            Expr::Binary(_, operands, _) => operands.iter().for_each(|operand| operand.visit(visit)),
        }
    }

    /// The fields that the expression reads.
    pub fn mentions(&self) -> Vec<FieldId> {
        let mut fields = Vec::new();
        self.visit(&mut |part| match part {
            Expr::Var(slot) | Expr::Live(slot, _) => fields.push(slot.field()),
            Expr::Element { field, .. } | Expr::Whole(_, field, _) => fields.push(*field),
            Expr::Const(_) | Expr::Binary(..) => {}
        });
        fields
    }

    pub fn linear(&self) -> Option<Linear> {
        let (op, inner, constant) = match self {
            Expr::Var(slot) => return Some(Linear { slot: *slot, scale: 1, offset: 0 }),
            Expr::Binary(op, operands, _) => match (op, &**operands) {
                (_, [inner, Expr::Const(constant)]) | (Op::Add | Op::Mul, [Expr::Const(constant), inner]) => {
                    (*op, inner.linear()?, *constant)
                }
                _ => return None,
            },
            _ => return None,
        };
        let scale = match op {
            Op::Add | Op::Sub => inner.scale,
            Op::Mul => inner.scale.checked_mul(constant)?,
            _ => return None,
        };
        Some(Linear { scale, offset: op.apply(inner.offset, constant).ok()?, ..inner })
    }
}

impl Summary {
    fn of(self, array: FieldId, env: &Env) -> Result<i128, Cause> {
        let store = &env.stores[array];
        match self {
            Summary::Sum => store.sum.ok_or(Cause::Overflow),
            Summary::Least => store.members.first().copied().ok_or(Cause::NoSuchElement),
            Summary::Greatest => store.members.last().copied().ok_or(Cause::NoSuchElement),
            Summary::Texts => Ok(store.texts.len() as i128),
        }
    }

    fn bound(self, array: FieldId, env: &Env) -> Interval {
        let (store, size) = (&env.stores[array], env.bounds(Slot::new(array, Part::Size)));
        match self {
            _ if !store.members.is_empty() => self.of(array, env).map_or(Interval::ALL, Interval::point),
            Summary::Sum => store.hull * size,
            Summary::Least | Summary::Greatest => store.hull,
            Summary::Texts => Interval::new(size.lo.min(1), size.hi),
        }
    }
}

impl Op {
    pub fn apply(self, a: i128, b: i128) -> Result<i128, Cause> {
        let result = match self {
            Op::Div | Op::Rem if b == 0 => return Err(Cause::DivisionByZero),
            Op::Pow if b < 0 => return Err(Cause::NegativePower),
            Op::Add => a.checked_add(b),
            Op::Sub => a.checked_sub(b),
            Op::Mul => a.checked_mul(b),
            Op::Div => floor_div(a, b),
            Op::Rem => floor_div(a, b).map(|quotient| a.wrapping_sub(quotient.wrapping_mul(b))),
            Op::Pow => a.checked_pow(exponent(b)),
            Op::Min | Op::And => Some(a.min(b)),
            Op::Max | Op::Or => Some(a.max(b)),
            Op::Distance => a.abs_diff(b).try_into().ok(),
            Op::Gcd => gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok(),
            Op::Equal => Some(i128::from(a == b)),
            Op::Less => Some(i128::from(a < b)),
        };
        result.ok_or(Cause::Overflow)
    }

    fn bound(self, a: Interval, b: Interval) -> Interval {
        let truth = |surely: bool, maybe: bool| Interval::new(surely.into(), maybe.into());
        let quotient = |a, b| floor_div(a, b).unwrap_or(i128::MAX);
        match self {
            Op::Add => a + b,
            Op::Sub => a - b,
            Op::Mul => a * b,
            Op::Min | Op::And => Interval::new(a.lo.min(b.lo), a.hi.min(b.hi)),
            Op::Max | Op::Or => Interval::new(a.lo.max(b.lo), a.hi.max(b.hi)),
            Op::Distance => {
                let (up, down) = (a - b, b - a);
                Interval::new(up.lo.max(down.lo).max(0), up.hi.max(down.hi))
            }
            Op::Equal => truth(a.is_point() && a == b, a.meets(b)),
            Op::Less => truth(a.hi < b.lo, a.lo < b.hi),
            _ if a.is_point() && b.is_point() => {
                self.apply(a.lo, b.lo).map_or(Interval::ALL, Interval::point)
            }
            Op::Div if b.lo >= 0 && b.hi > 0 => a.corners(Interval::new(b.lo.max(1), b.hi), quotient),
            Op::Rem if b.lo >= 0 && b.hi > 0 => Interval::new(0, b.hi - 1),
            Op::Pow if a.lo >= 0 => a.corners(b, |a, b| a.saturating_pow(exponent(b.max(0)))),
            Op::Gcd => {
                let [a, b] = [a, b].map(|own| Op::Distance.bound(own, Interval::ZERO));
                Interval::new(
                    a.lo.max(b.lo).min(1),
                    if a.lo.min(b.lo) > 0 { a.hi.min(b.hi) } else { a.hi.max(b.hi) },
                )
            }
            Op::Div | Op::Rem | Op::Pow => Interval::ALL,
        }
    }
}

fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn floor_div(a: i128, b: i128) -> Option<i128> {
    let quotient = a.checked_div(b)?;
    Some(quotient - i128::from(quotient * b != a && (a < 0) != (b < 0)))
}

/// Past 128 only an exponent's parity can matter.
fn exponent(power: i128) -> u32 {
    power.min(128 + power % 2) as u32
}
