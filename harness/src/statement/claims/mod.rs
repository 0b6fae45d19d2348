//! What the sentences promise about a layout's variables. Each family of rules has a file.

mod claim;
mod collector;
mod comparisons;
mod graphs;
mod implied;
mod letters;
mod names;
mod properties;
mod ranges;
mod relation;
mod totals;

use super::layout::Layout;
use super::reading::Statement;
pub use claim::{Claim, Effect};
pub use collector::Collector;
pub use names::Names;

/// The order matters: bounds need to know which variables are strings, and graphs which are vertices.
pub fn collect<'a>(statement: &'a Statement, layout: &'a Layout) -> Collector<'a> {
    let mut collector = Collector::new(statement, layout);
    letters::collect(&mut collector);
    totals::collect(&mut collector);
    ranges::collect_lengths(&mut collector);
    comparisons::collect(&mut collector);
    ranges::collect_values(&mut collector);
    properties::collect(&mut collector);
    implied::collect(&mut collector);
    graphs::collect(&mut collector);
    collector
}
