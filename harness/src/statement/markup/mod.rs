//! Turns any markup into plain lines, with `$` around mathematics and backticks around code.

mod copied;
mod html;
mod latex;
mod markdown;
mod page;
mod plain;

use super::heading::{self, Heading, Section};
use super::pattern::pattern;
pub use html::MAX_TAGS;
pub use page::{Page, Passage};

/// The markup is told from the text, since standard input has no name. `None` if it has too many tags.
pub fn read(source: &str) -> Option<Page> {
    let is_latex = pattern!(r"(?m)^\s*\\(?:(?:sub)*section|paragraph|InputFile|begin\{(?:document|problem))")
        .is_match(source);
    if is_latex {
        Some(latex::read(source))
    } else if is_markdown(source) {
        markdown::read(source)
    } else if pattern!(r"(?i)</(?:p|div|h\d|pre|li|body)>|<(?:p|br ?/?)>").is_match(source) {
        // Text before the first tag has line breaks that matter.
        if source.trim_start().starts_with('<') { html::read(source) } else { markdown::read(source) }
    } else {
        Some(plain::read(source))
    }
}

/// A marked title does not make it so. Nor does anything if the input's heading is a bare line with text
/// right under it, since Markdown would run the two together.
fn is_markdown(source: &str) -> bool {
    let lines: Vec<&str> = source.lines().collect();
    let is_input =
        |line: &str| heading::title(line).is_some_and(|title| title.heading == Heading::Of(Section::Input));
    let unmarked = |line: &'_ str| line.trim_matches(['#', '*', ' ']).to_owned();
    let is_marked_heading =
        |line: &&str| line.starts_with(['#', '*']) && heading::title(&unmarked(line)).is_some();
    let has_blocks = pattern!(r"(?m)^(?:```|~~~|Input *\n[-=]{3})").is_match(source);
    let has_marks = has_blocks || lines.iter().any(is_marked_heading) || source.contains("\n**Input");
    let input = lines.iter().position(|line| is_input(&unmarked(line)));
    let runs_together = input.is_some_and(|at| {
        is_input(lines[at])
            && lines.get(at + 1).is_some_and(|next| !next.trim_matches(['-', '=', ' ']).is_empty())
    });
    let has_tags = source.contains("</");
    has_marks && (has_tags || !runs_together) && !pattern!(r"(?i)^\s*<(?:!doctype|html)").is_match(source)
}
