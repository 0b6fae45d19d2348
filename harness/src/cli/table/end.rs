//! Why a table has no more rows.

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    AllInputs,
    EnoughCases,
    /// The next input is too long for a line, or too hard to find.
    NoSmallInputs,
    OutOfTime,
    /// Larger inputs would be beyond the program too.
    BrokenLimit,
    Interrupted,
}

impl End {
    /// `None` where the user knows.
    pub fn in_words(self) -> Option<&'static str> {
        Some(match self {
            End::AllInputs | End::Interrupted => return None,
            End::EnoughCases => "there are more; raise --cases, or choose them with --set",
            End::NoSmallInputs => "any others are too long for a line, or too hard to find",
            End::OutOfTime => "the time ran out; raise --time, or narrow the input with --set",
            End::BrokenLimit => "the table ends where the program broke a limit",
        })
    }
}
