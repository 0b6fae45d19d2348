//! The shape of the input: which values stand on which lines, in which blocks. It has no bounds yet.

mod diagram;
mod narration;
mod phrase;
mod prose;
mod row;
mod shape;

use super::reading::Statement;
pub use shape::{Coordinate, Layout, Lettering, Repetition, Variable};

/// The ways to read the input section, the likeliest first. The samples decide among them.
pub fn readings(statement: &Statement) -> Vec<Layout> {
    let mut layouts = vec![diagram::read(statement), prose::read(statement)];
    layouts.retain(|layout| !layout.variables.is_empty());
    let respelled: Vec<Layout> = layouts
        .iter()
        .flat_map(|own| [own.with_spaces_between_characters(), own.with_rows_as_strings()])
        .flatten()
        .collect();
    layouts.extend(respelled);
    layouts
}
