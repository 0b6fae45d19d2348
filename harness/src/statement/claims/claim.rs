//! One promise, already in the description's words.

#[derive(Clone, PartialEq)]
pub struct Claim {
    /// It counts as unused if the claim has to be dropped.
    pub sentence: usize,
    pub variable: usize,
    pub effect: Effect,
}

#[derive(Clone, PartialEq)]
pub enum Effect {
    /// A bound on a number, or on a string's length.
    AtLeast(String),
    AtMost(String),
    /// Characters that a string may hold. Those of several claims add up.
    Letters(String),
    OneOf(Vec<String>),
    Places(usize),
    Modifier(String),
    Condition(String),
    /// It stands at the end of the variable's block.
    Rule(String),
    /// The header that the variable's block takes, if it and the next variable are an edge or a point.
    Header {
        text: String,
        gives_ranges: bool,
    },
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
}
