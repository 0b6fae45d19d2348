//! The terms that every other part speaks: fields, expressions over them, intervals and violations.

pub mod decimal;
mod expr;
mod field;
pub mod interruptible;
mod interval;
mod violation;

pub use expr::{Env, Expr, FieldId, Linear, Op, Part, Slot, fingerprint};
pub use field::{Class, Field, GraphPart, Kind, Pattern, Range, RuleId, SizeRole};
pub use interval::Interval;
pub use violation::{Cause, Result, Span, Violation};
