//! What a problem's statement says, read by rules. Nothing here does I/O.
//!
//! [`markup`] strips the markup, and [`reading`] leaves samples, and sentences of one form. From those come
//! the [`limits`], the terms on which [`answers`] are judged, and the [`draft`] of an input description.
//! Every phrase that is understood is a row of a [`table`].

mod answers;
mod claims;
mod draft;
mod fit;
mod formula;
mod guarantees;
mod heading;
mod kinds;
mod layout;
mod limits;
mod markup;
mod pattern;
mod reading;
mod table;
#[cfg(test)]
mod tests;
mod unused;
mod write;

pub use draft::Drafted;
pub use reading::Statement;

/// Of a statement's file, which may be a whole saved page.
pub const MAX_BYTES: usize = 1 << 20;
/// Of its sentences, without markup and samples.
const MAX_PROSE_BYTES: usize = 32 << 10;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    #[error("it has no input section; one starts under a heading such as `Input`")]
    NoInputSection,
    #[error("it is larger than {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("it has more than {} KiB of sentences; give one problem's statement", MAX_PROSE_BYTES >> 10)]
    TooWordy,
    #[error("it has more than {} HTML tags; give one problem's statement", markup::MAX_TAGS)]
    TooManyTags,
}

pub fn read(source: &str) -> Result<Statement, Unreadable> {
    if source.len() > MAX_BYTES {
        return Err(Unreadable::TooLarge);
    }
    let page =
        markup::read(&source.replace("\r\n", "\n").replace('\r', "\n")).ok_or(Unreadable::TooManyTags)?;
    Statement::of(page, MAX_PROSE_BYTES).ok_or(Unreadable::TooWordy)
}

/// `tests` are inputs, each after its name, that the draft must fit besides the statement's own samples.
pub fn draft(statement: &Statement, tests: &[(String, Vec<u8>)]) -> Result<Drafted, Unreadable> {
    draft::draft(statement, tests).ok_or(Unreadable::NoInputSection)
}
