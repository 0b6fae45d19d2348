//! A solution's source, with the lines that are at fault and those that no case reached.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use maud::{Markup, html};

use crate::cli::report::{Report, style};
use crate::support::{paths, text};
use crate::toolchain::FaultyLine;

const LARGEST_SOURCE: usize = 256 << 10;
/// Around a marked line. Longer stretches with no mark are folded.
const CONTEXT: usize = 8;

pub fn listings(report: &Report) -> Markup {
    let faults = report.faulty_lines();
    let main = report.judgement.submission.source.as_deref().ok().map(paths::tidy);
    let files: IndexSet<PathBuf> =
        faults.iter().map(|fault| paths::tidy(&fault.file)).chain(main.clone()).collect();
    html! {
        @for file in &files {
            @let own: Vec<&FaultyLine> = faults.iter().filter(|fault| paths::tidy(&fault.file) == *file).collect();
            @let unreached = report.judgement.unreached.as_deref().filter(|_| main.as_ref() == Some(file));
            (listing(file, &own, unreached.unwrap_or_default()).unwrap_or_default())
        }
    }
}

/// `None` for a program that is no text, or too long a one.
fn listing(file: &Path, faults: &[&FaultyLine], unreached: &[u32]) -> Option<Markup> {
    let source = text::read_bytes(file).ok().filter(|source| source.len() <= LARGEST_SOURCE)?;
    let source = text::escape(source.trim_ascii_end());
    let lines: Vec<(u32, &str)> = (1..).zip(source.lines()).collect();
    let marked: Vec<u32> = faults.iter().map(|fault| fault.line).chain(unreached.iter().copied()).collect();
    let is_near = |number: u32| marked.iter().any(|mark| mark.abs_diff(number) as usize <= CONTEXT);
    let stretch = |lines: &[(u32, &str)]| {
        html! {
            pre.numbered {
                @for (number, line) in lines {
                    @let own = || faults.iter().filter(|fault| fault.line == *number);
                    span.faulty[own().next().is_some()].unreached[unreached.contains(number)] data-line=(number) { (line) }
                    @for fault in own() { span.remark { (style::name(&fault.message)) } }
                }
            }
        }
    };
    Some(html! {
        details open[!marked.is_empty()] {
            summary {
                "Source of " (style::path(Path::new(file.file_name()?)))
                @if !unreached.is_empty() { " " small { "no traced case reached the lines in yellow" } }
            }
            div.source {
                @for part in lines.chunk_by(|(one, _), (next, _)| is_near(*one) == is_near(*next)) {
                    @let (first, last) = (part[0].0, part[part.len() - 1].0);
                    @if marked.is_empty() || is_near(first) || part.len() <= CONTEXT {
                        (stretch(part))
                    } @else {
                        details { summary.faint { "lines " (first) " to " (last) } (stretch(part)) }
                    }
                }
            }
        }
    })
}
