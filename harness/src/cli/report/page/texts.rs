//! Inputs, outputs and dialogues, cut down to what a page can show.

use std::io;

use maud::{Markup, html};

use crate::compare::Spot;
use crate::exec::Utterance;
use crate::support::blob::Blob;
use crate::support::{text, units};

/// No more than this is shown from one place on.
const BYTES: u64 = 4096;
const LINES: usize = 60;
/// Little enough that a difference is in view with no scrolling.
const BYTES_BEFORE: u64 = 240;
const LINES_BEFORE: usize = 5;
const UTTERANCES: usize = 200;

pub fn escaped(text: &str) -> String {
    text::escape(text.as_bytes())
}

pub fn plain(text: &str) -> Markup {
    html! { pre tabindex="0" { (escaped(text.trim_end())) } }
}

pub fn ending(title: &str, bytes: &[u8]) -> Markup {
    let end = &bytes[bytes.len().saturating_sub(BYTES as usize)..];
    html! {
        h3 { (title) }
        pre tabindex="0" { @if end.len() < bytes.len() { "…" } (lines_of(end.trim_ascii_end()).join("\n")) }
    }
}

/// How a text begins, or what is around the spot, which is marked with that class. Its lines have numbers.
pub fn passage(title: &str, blob: &Blob, mark: Option<(Spot, &str)>) -> io::Result<Markup> {
    let spot = mark.map_or(Spot { offset: 0, len: 0, line: 1 }, |(spot, _)| spot);
    let start = spot.offset.saturating_sub(BYTES_BEFORE);
    let mut earlier = lines_of(&blob.slice(start, spot.offset - start)?);
    let lead = earlier.pop().unwrap_or_default();
    let has_more_before = start > 0 || earlier.len() > LINES_BEFORE;
    let earlier = &earlier[earlier.len().saturating_sub(LINES_BEFORE)..];

    let onward = blob.slice(spot.offset, BYTES)?;
    let (marked, rest) = onward.split_at(onward.len().min(spot.len as usize));
    let later = lines_of(rest.strip_suffix(b"\n").unwrap_or(rest));
    let has_more_after = later.len() > LINES || spot.offset + BYTES < blob.len();
    let breaks_marked = marked.iter().filter(|&&byte| byte == b'\n').count() as u64;
    let marked = match text::escape(marked).replace('\n', "↵\n") {
        nothing if nothing.is_empty() && onward.is_empty() => "(the end)".to_owned(),
        nothing if nothing.is_empty() => "‸".to_owned(),
        marked => marked,
    };
    Ok(html! {
        div {
            h3 { (title) @if has_more_before || has_more_after { " " small { (units::size(blob.len())) " in all" } } }
            pre.numbered tabindex="0" aria-label=(title) {
                @if has_more_before { span.faint { "…" } }
                @for (line, number) in earlier.iter().zip(spot.line.saturating_sub(earlier.len() as u64)..) {
                    span data-line=(number) { (line) }
                }
                @if blob.len() == 0 { span.faint { "(nothing)" } } @else {
                    span data-line=(spot.line) {
                        (lead) @if let Some((_, class)) = mark { mark class=(class) { (marked) } } (later[0])
                    }
                }
                @for (line, number) in later.iter().zip(spot.line + breaks_marked..).take(LINES).skip(1) {
                    span data-line=(number) { (line) }
                }
                @if has_more_after { span.faint { "…" } }
            }
        }
    })
}

pub fn dialogue(transcript: &[u8]) -> Markup {
    let (all, is_whole) = Utterance::all_in(transcript);
    let shown = &all[all.len().saturating_sub(UTTERANCES)..];
    let spelled = |words: &[u8]| match words.get(..BYTES_BEFORE as usize) {
        Some(start) if start.len() < words.len() => text::escape(start) + "…",
        _ => text::escape(words),
    };
    html! {
        h3 { "Dialogue" @if !is_whole || shown.len() < all.len() { " " small { "its last " (shown.len()) " lines" } } }
        table.dialogue {
            thead { tr { th scope="col" { "Solution" } th scope="col" { "Interactor" } } }
            tbody {
                @for utterance in shown {
                    @match utterance {
                        Utterance::Solution(words) => tr { td { span { (spelled(words)) } } td {} },
                        Utterance::Interactor(words) => tr { td {} td { span { (spelled(words)) } } },
                    }
                }
            }
        }
    }
}

fn lines_of(bytes: &[u8]) -> Vec<String> {
    bytes
        .split(|&byte| byte == b'\n')
        .map(|line| text::escape(line.strip_suffix(b"\r").unwrap_or(line)))
        .collect()
}
