//! Why a description, or one attempt at an input, cannot be met.

use std::ops::Range;

/// Byte offsets into the description.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

pub type Result<T, E = Violation> = std::result::Result<T, E>;

/// Cheap to make, because a search meets and discards many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Violation {
    pub span: Span,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    EmptyRange,
    NegativeCount,
    BadStep,
    Condition,
    Repeated,
    OutOfOrder,
    Total,
    EdgeCount,
    /// What the values do that a rule forbids, in that rule's words.
    Forbidden(&'static str),
    Sentinel,
    DivisionByZero,
    NegativePower,
    NoSuchElement,
    Overflow,
    TooLarge,
    SearchTooLong,
    Interrupted,
}

impl Cause {
    pub fn at(self, span: Span) -> Violation {
        Violation { span, cause: self }
    }

    /// Other values would only hide the error, so a search must stop.
    pub fn is_fatal(self) -> bool {
        matches!(self, Self::Overflow | Self::TooLarge | Self::Interrupted)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Overflow | Self::DivisionByZero | Self::NegativePower => "this cannot be computed",
            Self::TooLarge => "the input would be too large",
            Self::SearchTooLong => "the enumeration cannot go on",
            Self::Interrupted => "interrupted",
            _ => "the description cannot be met",
        }
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::EmptyRange => "no value fits here",
            Self::NegativeCount => "this count is negative",
            Self::BadStep => "a step must be positive",
            Self::Condition => "no value that was tried meets this condition",
            Self::Repeated => "there are too few values for all to differ",
            Self::OutOfOrder => "there are too few values to keep this order",
            Self::Total => "the values cannot add up to this",
            Self::EdgeCount => "no such graph has these numbers of vertices and edges",
            Self::SearchTooLong => {
                "a long search met only values that break this; narrow the ranges with --set"
            }
            Self::Forbidden(what) => what,
            Self::Sentinel => "every block would be taken for the sentinel",
            Self::DivisionByZero => "this divides by zero",
            Self::NegativePower => "the exponent is negative",
            Self::NoSuchElement => "there is no element at this position (the first is 1)",
            Self::Overflow => "this does not fit in 128 bits",
            Self::Interrupted => "the work was stopped before its end",
            Self::TooLarge => "one generated input is limited to 256 MB",
        }
    }
}
