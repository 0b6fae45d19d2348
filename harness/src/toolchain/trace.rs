//! What a traced build says of one run. `languages/trace.c` and `languages/python/trace.py` write it.
//!
//! At its exit the program adds to its output [`MARK`] and then `i64`s in native byte order: the number of
//! records, about how many microseconds it worked, and whether it was stopped for working too long. A record
//! is four more. For a block they are its site and how often it ran. For a comparison they are its site
//! negated, how often the operands were equal, and the closest operands that were not.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

const MARK: &[u8] = b"\0trace\0\n";

/// Where in a traced build the source's own code is.
#[derive(Debug, Default)]
pub struct SourceMap {
    /// In order. Comparisons outside these are a library's.
    pub own: Vec<Range<i64>>,
    /// The lines in each block that has any.
    pub lines: HashMap<i64, Vec<u32>>,
}

#[derive(Default)]
pub struct Trace {
    /// Each one's site, and how often it ran.
    pub blocks: Vec<(i64, u64)>,
    pub compared: Vec<Compared>,
    /// An estimate in microseconds, which is the same on every run.
    pub work: u64,
    pub is_cut_short: bool,
}

pub struct Compared {
    pub site: i64,
    pub was_equal: bool,
    pub closest: Option<[i128; 2]>,
}

impl SourceMap {
    /// `None` if the run left no trace in its output.
    pub fn read(&self, output: &[u8]) -> Option<Trace> {
        let words = output[memchr::memmem::rfind(output, MARK)? + MARK.len()..].as_chunks().0;
        let ([count, work, is_cut_short], records) = words.split_first_chunk()?;
        let [count, work, is_cut_short] = [count, work, is_cut_short].map(|&word| u64::from_ne_bytes(word));
        let mut trace =
            Trace { work: work.min(u32::MAX.into()), is_cut_short: is_cut_short != 0, ..Trace::default() };
        for record in records.as_chunks::<4>().0.get(..count as usize)? {
            match record.map(i64::from_ne_bytes) {
                [site, runs, _, _] if self.lines.contains_key(&site) => {
                    trace.blocks.push((site, runs as u64))
                }
                [site, equal, a, b] if self.owns(site.saturating_neg()) => {
                    let closest = (a != b).then_some([a.into(), b.into()]);
                    trace.compared.push(Compared { site, was_equal: equal > 0, closest });
                }
                _ => {}
            }
        }
        Some(trace)
    }

    /// The lines that are in none of these blocks.
    pub fn lines_outside(&self, blocks: &HashSet<i64>) -> BTreeSet<u32> {
        let within: BTreeSet<u32> = blocks.iter().flat_map(|block| &self.lines[block]).copied().collect();
        self.lines.values().flatten().copied().filter(|line| !within.contains(line)).collect()
    }

    fn owns(&self, site: i64) -> bool {
        self.own.get(self.own.partition_point(|own| own.end <= site)).is_some_and(|own| own.contains(&site))
    }
}
