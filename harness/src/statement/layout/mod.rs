//! The shape of the input: which values stand on which lines, in which blocks. It has no bounds yet.

mod cues;
mod diagram;
mod forms;
mod mending;
mod narration;
mod omissions;
mod phrase;
mod prose;
mod replay;
mod row;
mod shape;

use super::reading::{Section, Statement};
pub use mending::mend;
pub use omissions::omissions;
pub use replay::{Sightings, Tokens, progress};
pub use shape::{Coordinate, Layout, Lettering, Repetition, Variable};

/// The ways to read the input section, the likeliest first. The samples decide among them.
pub fn readings(statement: &Statement) -> Vec<Layout> {
    let mut layouts = vec![diagram::read(statement), prose::read(statement)];
    layouts.retain(|layout| !layout.variables.is_empty());
    let respelled: Vec<Layout> = layouts
        .iter()
        .flat_map(|layout| [layout.with_spaces_between_characters(), layout.with_rows_as_strings()])
        .flatten()
        .collect();
    let mut told = statement.section(Section::Input).chain(statement.section(Section::Constraints));
    let remark = told.find(|(_, sentence)| cues::NO_SPACES.is_in(&sentence.text));
    let glued = remark.and_then(|(at, _)| layouts.first()?.with_list_as_string(at));
    glued.into_iter().chain(layouts).chain(respelled).collect()
}
