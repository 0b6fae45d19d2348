//! The limits on time and memory that a statement gives.

use std::time::Duration;

use super::pattern::pattern;
use super::reading::Statement;
use super::table::tables;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StatedLimits {
    pub time: Option<Duration>,
    /// In bytes.
    pub memory: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Resource {
    Time,
    Memory,
}

tables! {
    /// The words before an amount. A story may have a time limit of its own, so "of" and "is" alone will not do.
    LABELS: Resource {
        r"time[ _]limit(?: per test)?(?: for this (?:problem|task) is)?\W{0,3}" => Resource::Time,
            as in "time limit per test2 seconds";
        r"(?:^|[/|,] )(?:cpu )?time ?[:=] ?" => Resource::Time, as in "time: 2s";
        r"memory[ _]limit(?: per test)?(?: for this (?:problem|task) is)?\W{0,3}" => Resource::Memory,
            as in "memory limit: 64 mib";
        r"\bmemory ?[:=] ?" => Resource::Memory, as in "memory: 256m";
    }

    /// In seconds or in bytes. A judge's megabyte is 2^20 bytes, however it is spelt.
    UNITS: (Resource, f64) {
        r"^(?:seconds?|secs?|s)" => (Resource::Time, 1.0), as in "sec";
        r"^(?:milliseconds?|msecs?|ms)" => (Resource::Time, 1e-3), as in "ms";
        r"^(?:k[ie][lb][oi]bytes?|ki?b|k)" => (Resource::Memory, 1024.0), as in "kb";
        r"^(?:me[gb][ai]bytes?|mi?b|m\b)" => (Resource::Memory, 1024.0 * 1024.0), as in "megabytes";
        r"^(?:gi[gb][ai]bytes?|gi?b|g\b)" => (Resource::Memory, 1024.0 * 1024.0 * 1024.0), as in "gib";
    }
}

/// No judge allows less or more, so such an amount was misread.
const SECONDS: std::ops::RangeInclusive<f64> = 0.05..=600.0;
const BYTES: std::ops::RangeInclusive<f64> = 1e6..=1e11;

impl Statement {
    pub fn limits(&self) -> StatedLimits {
        // A page may put a label and its amount in boxes of their own.
        let text =
            self.paragraphs.join(" / ").to_lowercase().replace(['$', '`', '*', '~'], "").replace("\\,", " ");
        let labels = LABELS.hits(&text);
        let stated = |resource: Resource| {
            let mut labels = labels.iter().filter(|label| *label.meaning() == resource);
            labels.find_map(|label| amount(label.after(), resource))
        };
        StatedLimits {
            time: stated(Resource::Time).filter(|time| SECONDS.contains(time)).map(Duration::from_secs_f64),
            memory: stated(Resource::Memory).filter(|size| BYTES.contains(size)).map(|size| size as u64),
        }
    }
}

/// Of `2000/4000 MS (Java/Others)`, either may be the user's, so it takes the larger.
fn amount(text: &str, resource: Resource) -> Option<f64> {
    let found = pattern!(r"^[ /]*(\d+(?:\.\d+)?)(?:/(\d+))? ?(.{1,12})").captures(text)?;
    let numbers = [found.get(1), found.get(2)].into_iter().flatten();
    let number = numbers.filter_map(|digits| digits.as_str().parse().ok()).fold(0.0, f64::max);
    let &(measured, unit) = UNITS.first(&found[3])?.meaning();
    (measured == resource).then_some(number * unit)
}
