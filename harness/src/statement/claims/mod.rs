//! What the sentences promise about a layout's variables. Each family of phrases has a file, with its table.

mod alphabets;
mod claim;
mod collector;
mod comparisons;
mod condition;
mod counts;
mod decimals;
mod graphs;
mod implied;
mod letters;
mod names;
mod occurrences;
mod options;
mod pieces;
mod promises;
mod properties;
mod ranges;
mod relation;
mod totals;

use super::layout::{Layout, Sightings};
use super::reading::Statement;
pub use alphabets::Alphabet;
pub use claim::{Claim, Effect, Side};
pub use collector::Collector;
pub use names::{Names, ROW};

/// Each stage needs what those before it have found.
pub fn collect<'a>(statement: &'a Statement, layout: &'a Layout, seen: &'a Sightings<'a>) -> Collector<'a> {
    let mut collector = Collector::new(statement, layout, seen);

    // What sort of value each variable is.
    letters::collect(&mut collector);
    decimals::collect(&mut collector);

    // Its range.
    totals::collect(&mut collector);
    ranges::collect_lengths(&mut collector);
    options::collect(&mut collector);
    comparisons::collect(&mut collector);
    ranges::collect_values(&mut collector);

    // What else is promised of it.
    pieces::collect(&mut collector);
    promises::collect(&mut collector);
    occurrences::collect(&mut collector);
    counts::collect(&mut collector);
    properties::collect(&mut collector);

    // What is left to the reader, and which numbers are vertices.
    implied::collect(&mut collector);
    graphs::collect(&mut collector);
    collector
}
