//! The statement that goes into a package, and its pictures.

mod latex;

use std::path::{Path, PathBuf};

use anyhow::Result;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};
use regex::Regex;

use super::draft::PackageDraft;
use crate::problem::Problem;
use crate::problem::formats::named_if_present;
use crate::support::{paths, text};
pub use latex::escape;

/// Beside a `problem.toml`, or in a Kattis package.
const PLACES: [&str; 5] = [
    "statement.md",
    "statement.tex",
    "statement/problem.en.md",
    "statement/problem.en.tex",
    "problem_statement/problem.en.tex",
];
const MARKDOWN: Options = Options::ENABLE_MATH.union(Options::ENABLE_TABLES);

pub struct Statement {
    path: PathBuf,
    text: String,
    pub is_markdown: bool,
}

impl Statement {
    pub fn of(problem: &Problem) -> Result<Option<Statement>> {
        let Some(path) = PLACES.iter().map(|place| problem.folder.join(place)).find(|path| path.is_file())
        else {
            return Ok(None);
        };
        let text = text::read(&path)?.trim_end().to_owned() + "\n";
        Ok(Some(Statement {
            is_markdown: path.extension().is_some_and(|extension| extension == "md"),
            text,
            path,
        }))
    }

    pub fn add_as_it_is(problem: &Problem, draft: &mut PackageDraft) -> Result<()> {
        let Some(statement) = Statement::of(problem)? else { return Ok(()) };
        draft.text(if statement.is_markdown { "statement.md" } else { "statement.tex" }, &statement.text);
        statement.add_pictures("", draft)
    }

    /// Without a title, or the frame of a whole document, since a judge adds its own.
    pub fn body(&self) -> &str {
        let text = &*self.text;
        if self.is_markdown {
            return match Parser::new_ext(text, MARKDOWN).into_offset_iter().next() {
                Some((Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }), title)) => {
                    text[title.end..].trim_start_matches('\n')
                }
                _ => text,
            };
        }
        let body = text.split_once("\\begin{document}").map_or(text, |(_, body)| body.trim_start());
        body.split_once("\\end{document}").map_or(body, |(body, _)| body)
    }

    pub fn body_in_latex(&self) -> String {
        if self.is_markdown {
            latex::from_markdown(Parser::new_ext(self.body(), MARKDOWN))
        } else {
            self.body().into()
        }
    }

    pub fn add_pictures(&self, folder: &str, draft: &mut PackageDraft) -> Result<()> {
        let home = paths::or_here(paths::folder_of(&self.path));
        for name in self.pictures()? {
            // LaTeX lets a name do without its extension.
            let spellings =
                ["", ".pdf", ".png", ".jpg", ".jpeg"].map(|extension| format!("{name}{extension}"));
            let found = spellings.iter().find_map(|spelling| named_if_present(home, spelling).ok().flatten());
            match found
                .as_deref()
                .and_then(|file| Some((file, file.strip_prefix(home).ok().and_then(Path::to_str)?)))
            {
                Some((file, inside)) => draft.file(format!("{folder}{inside}"), file)?,
                None => draft
                    .warnings
                    .push(format!("{} shows {name}, which is not in its folder", self.path.display())),
            }
        }
        Ok(())
    }

    fn pictures(&self) -> Result<Vec<String>> {
        if self.is_markdown {
            let address = |event| {
                if let Event::Start(Tag::Image { dest_url, .. }) = event {
                    Some(dest_url.into())
                } else {
                    None
                }
            };
            return Ok(Parser::new_ext(&self.text, MARKDOWN).filter_map(address).collect());
        }
        let command = Regex::new(r"\\(?:includegraphics(?:\[[^\]]*\])?|illustration\{[^}]*\})\{([^}]+)\}")?;
        Ok(command.captures_iter(&self.text).map(|found| found[1].to_owned()).collect())
    }
}
