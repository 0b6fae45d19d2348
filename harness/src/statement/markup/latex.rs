//! LaTeX, with the commands of olymp.sty and of Kattis. Formulas and fonts are left to `notation`.

use super::page::Page;
use crate::statement::pattern::pattern;

pub fn read(source: &str) -> Page {
    let structure = pattern!(
        r"(?s)\\begin\{(?:verbatim|lstlisting|alltt)\}(?<listing>.*?)\\end\{(?:verbatim|lstlisting|alltt)\}",
        r"|\\exmp\s*\{%?(?<sample>[^}]*)\}\s*\{%?(?<answer>[^}]*)\}",
        r"|\\begin\{problem\}(?:\s*\{[^}]*\}){3}\s*\{(?<time>[^}]*)\}(?:\s*\{(?<memory>[^}]*)\})?",
        r"|\\(?:(?:sub)*section|paragraph)\*?\{(?<heading>[^}]*)\}",
        r"|\\(?<named>Input|Output|Examples?|Notes?|Constraints|Interaction|Scoring)(?:File)?\b",
        r"|\\verb\|(?<code>[^|]*)\||(?<escaped>\\%)|(?<comment>%[^\n]*)",
        r"|\\(?:begin|end|documentclass|usepackage|includegraphics|problemname)(?:\[[^\]]*\]|\{[^}]*\})*",
        r"|\\item\b|\\par\b|\\\\|\n[ \t]*\n",
    );
    let (mut page, mut paragraph, mut at) = (Page::default(), String::new(), 0);
    for found in structure.captures_iter(source) {
        paragraph += &source[at..found.get_match().start()];
        at = found.get_match().end();
        if let Some(code) = found.name("code") {
            paragraph += &format!("\\texttt{{{}}}", code.as_str());
        } else if found.name("escaped").is_some() {
            paragraph.push('%');
        } else if found.name("comment").is_none() {
            page.add_prose(&with_plain_quotes(&std::mem::take(&mut paragraph)));
        }
        if let Some(heading) = found.name("heading").or(found.name("named")) {
            page.add_prose(heading.as_str());
        } else if let Some(listing) = found.name("listing") {
            page.add_listing(listing.as_str());
        } else if let Some(sample) = found.name("sample") {
            page.add_prose("Sample input");
            page.add_listing(sample.as_str());
            page.add_prose("Sample output");
            page.add_listing(&found["answer"]);
        } else if let Some(time) = found.name("time") {
            let memory = found.name("memory").map_or("", |memory| memory.as_str());
            page.add_prose(&format!("Time limit: {} Memory limit: {memory}", time.as_str()));
        }
    }
    page.add_prose(&with_plain_quotes(&(paragraph + &source[at..])));
    page
}

fn with_plain_quotes(text: &str) -> String {
    text.replace("``", "\"").replace("''", "\"").replace('`', "'")
}
