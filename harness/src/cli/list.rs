//! `judge list`: the user's problems, or the book's.

use std::io::Write;

use anyhow::Result;
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use crate::cli::report::style::{self, STRONG, paint};
use crate::problem::Problem;
use crate::problem::catalog;
use crate::problem::settings::Settings;

pub fn run(with_book: bool, json: bool) -> Result<()> {
    let mut stdout = anstream::stdout();
    let mut rows = vec![["ID", "TITLE", "LANGUAGES", "SUBMIT TO"].map(String::from)];
    let mut unreadable = Ok(());
    for target in catalog::everything(with_book)? {
        let problem = match Problem::load(target, &Settings::default()) {
            Ok(problem) => problem,
            Err(error) => {
                unreadable = unreadable.and(Err(error));
                continue;
            }
        };
        let sources = problem
            .submissions
            .iter()
            .filter(|submission| submission.is_meant_to_pass())
            .flat_map(|submission| &submission.source);
        let mut languages: Vec<&str> = sources.map(|source| problem.recipe.language_name(source)).collect();
        languages.dedup();
        let Problem { target, title, submit, .. } = &problem;
        let name = target.short_name();
        if json {
            writeln!(
                stdout,
                "{}",
                json!({ "problem": target.id, "target": name, "title": title, "languages": languages, "submit": submit })
            )?;
        }
        let cells = [&name, &title.clone().unwrap_or_default(), &languages.join(", "), &submit.join(", ")];
        rows.push(cells.map(|cell| style::name(cell)));
    }
    if !json {
        let widths: [usize; 4] =
            std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
        for (position, row) in rows.iter().enumerate() {
            let line: String = row
                .iter()
                .zip(widths)
                .map(|(cell, width)| cell.clone() + &" ".repeat(width + 2 - cell.width()))
                .collect();
            writeln!(
                stdout,
                "{}",
                if position == 0 { paint(STRONG, line.trim_end()) } else { line.trim_end().to_owned() }
            )?;
        }
    }
    unreadable
}
