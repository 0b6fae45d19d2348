//! Text with no markup, where only the headings show what is prose and what is a sample.

use super::copied::Mender;
use super::page::Page;
use crate::statement::heading::{Heading, Outline};
use crate::statement::pattern::pattern;

/// A heading's line, and those under it.
#[derive(Default)]
struct Part<'a> {
    heading: Option<(Heading, &'a str)>,
    lines: Vec<&'a str>,
}

pub fn read(source: &str) -> Page {
    let source = source.replace(['\u{a0}', '\u{2009}', '\u{202f}'], " ");
    let parts = parts(&source);
    let mender = Mender::for_text(&source);
    let mut page = Page::default();
    for (at, part) in parts.iter().enumerate() {
        let Some((heading, title)) = part.heading else {
            mender.add(&part.prose(), &mut page);
            continue;
        };
        page.add_prose(title);
        let (sample, explanation) = match heading {
            Heading::SampleInput | Heading::SampleOutput if part.is_fenced() => part.fenced_sample(),
            Heading::SampleInput => (Some(&part.lines[..]), &[][..]),
            Heading::SampleOutput => part.answer(&source, at + 1 == parts.len()),
            _ => {
                mender.add(&part.prose(), &mut page);
                continue;
            }
        };
        match sample {
            Some(lines) => page.add_listing(&dedented(lines)),
            // An empty listing leaves the sample without an answer.
            None => page.add_listing(""),
        }
        mender.add(&explanation.join("\n"), &mut page);
    }
    page
}

fn parts(source: &str) -> Vec<Part<'_>> {
    let mut outline = Outline::default();
    let mut parts = vec![Part::default()];
    for line in source.lines() {
        let unmarked = line.trim_matches(['#', '*', ' ']);
        match outline.read(unmarked) {
            Some(title) => {
                let name = unmarked.trim().strip_suffix(title.rest).filter(|name| !name.is_empty());
                let lines = if title.rest.is_empty() { Vec::new() } else { vec![title.rest] };
                parts.push(Part { heading: Some((title.heading, name.unwrap_or(""))), lines });
            }
            None if line.trim() == "Copy" => {}
            None => parts.last_mut().into_iter().for_each(|part| part.lines.push(line)),
        }
    }
    parts
}

impl<'a> Part<'a> {
    /// Without the few marks that people type in plain text too.
    fn prose(&self) -> String {
        let lines = self.lines.iter().filter(|line| !is_fence(line));
        let unmarked = lines.map(|line| pattern!(r"^(?:#{1,6} +|[-*•] +|> *)").replace(line, ""));
        unmarked.collect::<Vec<_>>().join("\n")
    }

    fn is_fenced(&self) -> bool {
        self.lines.iter().find(|line| !line.trim().is_empty()).is_some_and(|line| is_fence(line))
    }

    /// The sample, and the lines after it.
    fn fenced_sample(&self) -> (Option<&[&'a str]>, &[&'a str]) {
        let mut pieces = self.lines.splitn(3, |line| is_fence(line)).skip(1);
        (pieces.next(), pieces.next().unwrap_or_default())
    }

    /// The answer, and the lines that explain it. A wrong answer would accuse a right solution, so there is
    /// none unless it is plain where it ends.
    fn answer(&self, source: &str, ends_the_text: bool) -> (Option<&[&'a str]>, &[&'a str]) {
        let is_told_elsewhere = |words: &str| source.matches(words.trim()).nth(1).is_some();
        let is_explanation = |line: &&str| is_sentence(line) && !is_told_elsewhere(line);
        let end = self.lines.iter().position(is_explanation).unwrap_or(self.lines.len());
        let (answer, explanation) = self.lines.split_at(end);
        let paragraphs = answer.split(|line| line.trim().is_empty()).filter(|lines| !lines.is_empty());
        let [lines] = paragraphs.collect::<Vec<_>>()[..] else { return (None, explanation) };
        // A formula may open the explanation, and a page's footer may follow the last sample.
        let is_foreign = |line: &&str| {
            !line.is_ascii()
                || line.contains(['$', '='])
                || pattern!("[A-Za-z]{4}").is_match(line) && !is_told_elsewhere(line)
        };
        let is_closed = explanation.is_empty() && !ends_the_text;
        ((is_closed || !lines[1..].iter().any(is_foreign)).then_some(lines), explanation)
    }
}

fn is_fence(line: &str) -> bool {
    line.starts_with("```") || line.starts_with("~~~")
}

fn is_sentence(line: &str) -> bool {
    pattern!(
        r"[A-Za-z]{2,} .*[.:,]\s*$|(?i)\b(?:the|is|are|we|of|and|for|there|this)\b.* .* |^[A-Z][a-z]+ .* $"
    )
    .is_match(line)
}

fn dedented(lines: &[&str]) -> String {
    let filled = lines.iter().filter(|line| !line.trim().is_empty());
    let indent =
        filled.map(|line| line.len() - line.trim_start_matches([' ', '\t']).len()).min().unwrap_or(0);
    lines.iter().map(|line| format!("{}\n", line.get(indent..).unwrap_or_default())).collect()
}
