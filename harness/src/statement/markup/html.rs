//! HTML, as a site serves it or as a browser saves it after drawing the formulas.

use ego_tree::iter::Edge;
use ego_tree::{NodeId, NodeRef};
use scraper::node::Element;
use scraper::{Html, Node};

use super::page::Page;
use crate::statement::pattern::pattern;

/// The parser takes time that grows as the square of the nesting.
pub const MAX_TAGS: usize = 20_000;

#[derive(Clone, Copy, PartialEq)]
enum Display {
    Hidden,
    Inline,
    Paragraph,
    /// Its lines stay apart, as those of an input's format must.
    Quotation,
    Listing,
    Mathematics,
    Code,
    Script(char),
}

#[derive(Default)]
struct Flattener {
    page: Page,
    text: String,
    /// The open elements that change how their content is read.
    open: Vec<(NodeId, Display)>,
}

/// `None` if it has too many tags.
pub fn read(source: &str) -> Option<Page> {
    if pattern!("<[A-Za-z]").find_iter(source).count() > MAX_TAGS {
        return None;
    }
    let mut flattener = Flattener::default();
    for edge in Html::parse_document(source).tree.root().traverse() {
        match edge {
            Edge::Open(node) => flattener.enter(node),
            Edge::Close(node) => flattener.leave(node),
        }
    }
    flattener.end_paragraph();
    Some(flattener.page)
}

fn display(element: &Element) -> Display {
    let has = |wanted: &str| element.classes().any(|class| class.starts_with(wanted));
    let is_tex = element
        .attr("type")
        .or(element.attr("encoding"))
        .is_some_and(|kind| kind.contains("tex") && !kind.starts_with("text"));
    match element.name() {
        "script" | "annotation" if is_tex => Display::Mathematics,
        "head" | "script" | "style" | "nav" | "button" | "mrow" | "select" => Display::Hidden,
        _ if ["lang-ja", "katex-html", "MathJax", "btn", "input-output-copier"].into_iter().any(has) => {
            Display::Hidden
        }
        _ if has("tex-span") => Display::Mathematics,
        _ if has("tex-font-style-tt") => Display::Code,
        "var" => Display::Mathematics,
        "code" | "tt" | "kbd" | "samp" => Display::Code,
        "sub" => Display::Script('_'),
        "sup" => Display::Script('^'),
        "pre" => Display::Listing,
        "blockquote" => Display::Quotation,
        "p" | "div" | "li" | "ul" | "ol" | "br" | "tr" | "td" | "th" | "section" | "center" | "dt" | "dd"
        | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Display::Paragraph,
        _ => Display::Inline,
    }
}

impl Flattener {
    fn is_in(&self, display: Display) -> bool {
        self.open.iter().any(|(_, own)| *own == display)
    }

    fn enter(&mut self, node: NodeRef<Node>) {
        match node.value() {
            _ if self.is_in(Display::Hidden) => {}
            Node::Text(text) if self.is_in(Display::Quotation) || self.is_in(Display::Listing) => {
                self.text += text
            }
            Node::Text(text) => self.text += &text.replace('\n', " "),
            Node::Element(element) => {
                // A fence such as ```input1 is a sample that has no heading.
                if let Some(fence) = element
                    .attr("class")
                    .and_then(|class| pattern!(r"^language-(input|output)(\d*)").captures(class))
                {
                    self.page.add_prose(&format!("Sample {} {}", &fence[1], &fence[2]));
                }
                let display = display(element);
                let is_redundant =
                    self.is_in(display) || display == Display::Code && self.is_in(Display::Listing);
                if display == Display::Paragraph {
                    self.end_paragraph();
                } else if display != Display::Inline && !is_redundant {
                    self.mark(display, true);
                    self.open.push((node.id(), display));
                }
            }
            _ => {}
        }
    }

    fn leave(&mut self, node: NodeRef<Node>) {
        if let Some((_, display)) = self.open.pop_if(|(id, _)| *id == node.id()) {
            self.mark(display, false);
        } else if !self.is_in(Display::Hidden)
            && node.value().as_element().map(display) == Some(Display::Paragraph)
        {
            self.end_paragraph();
        }
    }

    fn mark(&mut self, display: Display, opens: bool) {
        match display {
            Display::Mathematics => self.text.push('$'),
            Display::Code => self.text.push('`'),
            Display::Script(sign) if opens => self.text.extend([sign, '{']),
            Display::Script(_) => self.text.push('}'),
            Display::Listing if !opens => self.page.add_listing(&std::mem::take(&mut self.text)),
            Display::Listing | Display::Quotation => self.end_paragraph(),
            Display::Hidden | Display::Inline | Display::Paragraph => {}
        }
    }

    fn end_paragraph(&mut self) {
        if !self.is_in(Display::Listing) {
            std::mem::take(&mut self.text).lines().for_each(|line| self.page.add_prose(line));
        } else if !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }
}
