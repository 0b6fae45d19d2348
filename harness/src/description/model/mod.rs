//! The terms that every other part speaks: fields, expressions over them, intervals and violations.

pub mod decimal;
mod env;
mod expr;
mod field;
pub mod interruptible;
mod interval;
mod spelling;
mod violation;

pub use env::{Env, FieldId, Part, Slot, fingerprint};
pub use expr::{Expr, Linear, Op, Summary};
pub use field::{BagUse, Field, GraphPart, Kind, Pattern, Range, Recall, RuleId, SizeRole};
pub use interval::Interval;
pub use spelling::{Class, End, Huge, HugeEnd, Spelling};
pub use violation::{Cause, Result, Span, Violation};
