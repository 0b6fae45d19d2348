//! An error that points at a place in a user's text, drawn as rustc draws its own.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub title: String,
    /// A file's path or a flag's name.
    pub origin: String,
    pub source: String,
    /// Byte offsets into `source`.
    pub span: Range<usize>,
    /// The cause or the cure, shown under the span.
    pub label: String,
}

impl fmt::Display for Diagnostic {
    /// Leaves out the leading `error: `, which whoever reports an error adds.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let boundary = |at: usize| (0..=at).rfind(|&at| self.source.is_char_boundary(at)).unwrap_or(0);
        let span = boundary(self.span.start)..boundary(self.span.end.max(self.span.start));
        let snippet = Snippet::source(&self.source)
            .path(&self.origin)
            .annotation(AnnotationKind::Primary.span(span).label(&self.label));
        let drawn = Renderer::plain().render(&[Level::ERROR.primary_title(&self.title).element(snippet)]);
        f.write_str(drawn.strip_prefix("error: ").unwrap_or(&drawn))
    }
}

impl std::error::Error for Diagnostic {}
