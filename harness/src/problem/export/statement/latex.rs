//! Markdown as LaTeX, for the format that takes nothing else.

use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};

/// Text that stays text.
pub fn escape(text: &str) -> String {
    let spell = |letter: char| match letter {
        '{' | '}' | '$' | '&' | '#' | '%' | '_' => format!("\\{letter}"),
        '\\' => "\\textbackslash{}".into(),
        '^' | '~' => format!("\\{letter}{{}}"),
        '<' | '>' => format!("${letter}$"),
        '≤' => "$\\le$".into(),
        '≥' => "$\\ge$".into(),
        '≠' => "$\\ne$".into(),
        _ => letter.into(),
    };
    text.chars().map(spell).collect()
}

pub fn from_markdown<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let mut latex = String::new();
    // The innermost is last.
    let mut open: Vec<Tag> = Vec::new();
    for event in events {
        let piece = match event {
            // A picture's text is for those who cannot see it.
            Event::Text(_) | Event::Code(_) if open.iter().any(|tag| matches!(tag, Tag::Image { .. })) => {
                String::new()
            }
            Event::Text(text) if matches!(open.last(), Some(Tag::CodeBlock(_))) => text.to_string(),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => escape(&text),
            Event::Code(code) => format!("\\texttt{{{}}}", escape(&code)),
            Event::InlineMath(formula) => format!("${formula}$"),
            Event::DisplayMath(formula) => format!("$${formula}$$"),
            Event::SoftBreak => "\n".into(),
            Event::HardBreak => "\\\\\n".into(),
            Event::Start(tag) => {
                let [opening, _] = around(&tag);
                open.push(tag);
                opening
            }
            Event::End(end) => {
                // A row's last cell has none after it.
                if matches!(end, TagEnd::TableHead | TagEnd::TableRow) {
                    latex.truncate(latex.strip_suffix(" & ").map_or(latex.len(), str::len));
                }
                open.pop().map(|tag| around(&tag)[1].clone()).unwrap_or_default()
            }
            _ => String::new(),
        };
        latex += &piece;
    }
    latex.trim_end().to_owned() + "\n"
}

/// What comes before and after a part's text.
fn around(tag: &Tag) -> [String; 2] {
    let pair = |opening: &str, closing: &str| [opening.to_owned(), closing.to_owned()];
    let environment =
        |name: &str, more: &str| [format!("\\begin{{{name}}}{more}\n"), format!("\\end{{{name}}}\n\n")];
    match tag {
        Tag::Paragraph | Tag::HtmlBlock => pair("", "\n\n"),
        Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => pair("\\section*{", "}\n\n"),
        Tag::Heading { .. } => pair("\\subsection*{", "}\n\n"),
        Tag::BlockQuote(_) => environment("quote", ""),
        Tag::CodeBlock(_) => environment("verbatim", ""),
        Tag::List(None) => environment("itemize", ""),
        Tag::List(Some(_)) => environment("enumerate", ""),
        Tag::Item => pair("\\item{} ", "\n"),
        Tag::Table(columns) => environment("tabular", &format!("{{{}}}", "l".repeat(columns.len()))),
        Tag::TableHead => pair("", " \\\\ \\hline\n"),
        Tag::TableRow => pair("", " \\\\\n"),
        Tag::TableCell => pair("", " & "),
        Tag::Emphasis => pair("\\emph{", "}"),
        Tag::Strong => pair("\\textbf{", "}"),
        Tag::Link { dest_url, .. } => pair(&format!("\\href{{{}}}{{", escape(dest_url)), "}"),
        Tag::Image { dest_url, .. } => {
            pair(&format!("\\includegraphics[width=0.6\\textwidth]{{{dest_url}}}"), "")
        }
        _ => pair("", ""),
    }
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::Parser;

    use super::super::MARKDOWN;

    #[test]
    fn formulas_stay_and_text_is_escaped() {
        let markdown = "## Input\n\n*50%* of $a_i \\le 9$ in `x_y` ![alt](a.png)\n\n- one\n\n|a|b|\n|-|-|\n|1|2|\n\n```\n1 & 2\n```\n";
        let latex = "\\section*{Input}\n\n\\emph{50\\%} of $a_i \\le 9$ in \\texttt{x\\_y} \
            \\includegraphics[width=0.6\\textwidth]{a.png}\n\n\\begin{itemize}\n\\item{} one\n\\end{itemize}\n\n\
            \\begin{tabular}{ll}\na & b \\\\ \\hline\n1 & 2 \\\\\n\\end{tabular}\n\n\
            \\begin{verbatim}\n1 & 2\n\\end{verbatim}\n";
        assert_eq!(super::from_markdown(Parser::new_ext(markdown, MARKDOWN)), latex);
    }
}
