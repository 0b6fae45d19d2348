//! Turns any markup into plain lines, with `$` around mathematics and backticks around code.

mod copied;
mod html;
mod latex;
mod markdown;
mod page;

use super::pattern::pattern;
pub use html::MAX_TAGS;
pub use page::{Page, Passage};

/// The markup is told from the text, since standard input has no name. `None` if it has too many tags.
pub fn read(source: &str) -> Option<Page> {
    let has_markdown =
        pattern!(r"(?m)^(?:#{1,6} +\**[A-Za-z]{2}|```|~~~|\*\*Input|Input *\n[-=]{3})").is_match(source);
    if pattern!(r"(?m)^\s*\\(?:(?:sub)*section|paragraph|InputFile|begin\{(?:document|problem))")
        .is_match(source)
    {
        Some(latex::read(source))
    } else if has_markdown && !pattern!(r"(?i)^\s*<(?:!doctype|html)").is_match(source) {
        markdown::read(source)
    } else if pattern!(r"(?i)</(?:p|div|h\d|pre|li|body)>|<(?:p|br ?/?)>").is_match(source) {
        // Text before the first tag has line breaks that matter.
        if source.trim_start().starts_with('<') { html::read(source) } else { markdown::read(source) }
    } else {
        Some(copied::read(source))
    }
}
