//! One promise, already in the description's words.

use super::alphabets::Alphabet;

#[derive(Clone, PartialEq)]
pub struct Claim {
    /// It counts as unused if the claim has to be dropped.
    pub sentence: usize,
    pub variable: usize,
    pub effect: Effect,
    /// A bound may hold only under a condition, such as `t == 1`.
    pub premise: Option<String>,
}

#[derive(Clone, PartialEq)]
pub enum Effect {
    /// A bound on a number, or on a string's length.
    AtLeast(String),
    AtMost(String),
    /// Characters that a string may hold. Those of several claims add up.
    Letters(String),
    OneOf(Vec<String>),
    /// What each stretch of a string is made of, and its length.
    Pieces(Vec<(Alphabet, usize)>),
    Places(usize),
    Modifier(String),
    Condition(String),
    /// It stands at the end of the variable's block.
    Rule(String),
    /// It stands after the block whose alternative the variable starts.
    Tally(String),
    /// The header that the variable's block takes, if it and the next variable are an edge or a point.
    Header {
        text: String,
        gives_ranges: bool,
    },
}

/// The lower or the upper end of a range.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Low,
    High,
}

impl Side {
    pub fn at(self, bound: String) -> Effect {
        match self {
            Side::Low => Effect::AtLeast(bound),
            Side::High => Effect::AtMost(bound),
        }
    }

    /// The sign of a step from this end into the range.
    pub fn inwards(self) -> i64 {
        if self == Side::Low { 1 } else { -1 }
    }
}

impl Effect {
    /// Whether a variable may be left with no range or no letters without it.
    pub fn is_basic(&self) -> bool {
        matches!(
            self,
            Effect::AtLeast(_)
                | Effect::AtMost(_)
                | Effect::Letters(_)
                | Effect::OneOf(_)
                | Effect::Places(_)
        )
    }

    pub fn bound(&self, side: Side) -> Option<&str> {
        match (self, side) {
            (Effect::AtLeast(bound), Side::Low) | (Effect::AtMost(bound), Side::High) => Some(bound),
            _ => None,
        }
    }

    pub fn modifier(text: &str) -> Effect {
        Effect::Modifier(text.to_owned())
    }
}
