//! Integer expressions, evaluated exactly or over intervals.

use super::interruptible;
use super::interval::Interval;
use super::violation::{Cause, Result, Span};

pub type FieldId = usize;

/// The numbers that are kept about a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The latest number, or the latest text's [`fingerprint`].
    Value,
    /// The latest string's length.
    Length,
    /// An array's elements, or a block's passes.
    Size,
    /// The position in an array or a block, from 1.
    Index,
}

/// Where one [`Part`] of one field is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(u32);

impl Slot {
    pub const PER_FIELD: usize = 4;

    pub fn new(field: FieldId, part: Part) -> Self {
        Self((field * Self::PER_FIELD + part as usize) as u32)
    }

    pub fn field(self) -> FieldId {
        self.offset() / Self::PER_FIELD
    }

    pub fn offset(self) -> usize {
        self.0 as usize
    }
}

/// What is known of each slot: a point for what has been chosen, bounds for what lies ahead.
#[derive(Clone, Default)]
pub struct Env {
    slots: Vec<Interval>,
    /// Indexed by field, up to the last that is stored.
    pub stores: Vec<Store>,
}

/// The elements of an array or a string that something later refers to.
#[derive(Clone, Default)]
pub struct Store {
    pub elements: Vec<i128>,
    pub hull: Interval,
    /// The elements, sorted and without repeats, for `in`.
    pub members: Vec<i128>,
}

impl Env {
    pub fn new(fields: usize, stores: usize) -> Self {
        Self { slots: vec![Interval::ZERO; fields * Slot::PER_FIELD], stores: vec![Store::default(); stores] }
    }

    pub fn bounds(&self, slot: Slot) -> Interval {
        self.slots[slot.offset()]
    }

    pub fn value(&self, slot: Slot) -> i128 {
        self.bounds(slot).lo
    }

    pub fn bound(&mut self, slot: Slot, bounds: Interval) {
        self.slots[slot.offset()] = bounds;
    }

    pub fn set(&mut self, slot: Slot, value: i128) {
        self.bound(slot, Interval::point(value));
    }
}

impl Store {
    pub fn reset(&mut self, hull: Interval) {
        self.elements.clear();
        self.members.clear();
        self.hull = hull;
    }

    pub fn finish(&mut self) {
        self.members.clone_from(&self.elements);
        interruptible::sort(&mut self.members);
        self.members.dedup();
        if let (Some(&lo), Some(&hi)) = (self.members.first(), self.members.last()) {
            self.hull = Interval::new(lo, hi);
        }
    }

    fn get(&self, position: i128) -> Option<i128> {
        self.elements.get(usize::try_from(position).ok()?.checked_sub(1)?).copied()
    }
}

/// A number that stands for a text in comparisons. One character stands for its code.
pub fn fingerprint(text: &[u8]) -> i128 {
    match text {
        [character] => i128::from(*character),
        _ => xxhash_rust::xxh3::xxh3_128(text) as i128,
    }
}

/// A condition is an expression that is 1 or 0.
#[derive(Clone, Debug)]
pub enum Expr {
    Const(i128),
    Var(Slot),
    Element { field: FieldId, position: Box<Expr>, span: Span },
    Binary(Op, Box<[Expr; 2]>, Span),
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
    Equal,
    Less,
    And,
    Or,
}

/// `scale * slot + offset`.
#[derive(Clone, Copy, Debug)]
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
            Expr::Var(slot) => Ok(env.value(*slot)),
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
            Expr::Const(_) | Expr::Var(_) => {}
            Expr::Element { position, .. } => position.visit(visit),
            Expr::Binary(_, operands, _) => operands.iter().for_each(|operand| operand.visit(visit)),
        }
    }

    /// The fields that the expression reads.
    pub fn mentions(&self) -> Vec<FieldId> {
        let mut fields = Vec::new();
        self.visit(&mut |part| match part {
            Expr::Var(slot) => fields.push(slot.field()),
            Expr::Element { field, .. } => fields.push(*field),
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
            Op::Equal => truth(a.is_point() && a == b, a.meets(b)),
            Op::Less => truth(a.hi < b.lo, a.lo < b.hi),
            _ if a.is_point() && b.is_point() => {
                self.apply(a.lo, b.lo).map_or(Interval::ALL, Interval::point)
            }
            Op::Div if b.lo >= 0 && b.hi > 0 => a.corners(Interval::new(b.lo.max(1), b.hi), quotient),
            Op::Rem if b.lo >= 0 && b.hi > 0 => Interval::new(0, b.hi - 1),
            Op::Pow if a.lo >= 0 => a.corners(b, |a, b| a.saturating_pow(exponent(b.max(0)))),
            Op::Div | Op::Rem | Op::Pow => Interval::ALL,
        }
    }
}

fn floor_div(a: i128, b: i128) -> Option<i128> {
    let quotient = a.checked_div(b)?;
    Some(quotient - i128::from(quotient * b != a && (a < 0) != (b < 0)))
}

/// Past 128 only an exponent's parity can matter.
fn exponent(power: i128) -> u32 {
    power.min(128 + power % 2) as u32
}
