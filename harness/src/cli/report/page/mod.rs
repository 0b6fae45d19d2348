//! The report as one page of HTML. It has no script and loads nothing, and `maud` escapes all text.

mod figure;
mod plot;
mod solution;
mod source;
mod svg;
mod table;
mod texts;

use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use maud::{Markup, PreEscaped, html};

use super::destination::{Destination, Kind};
use super::{Report, style};
use crate::campaign::Judgement;
use crate::exec::Limits;
use crate::problem::Problem;
use crate::support::units::{size, time};

/// Every page of ours begins so, and no other is replaced.
const OPENING: &str = "<!DOCTYPE html>\n<!-- A report by judge, which may replace this file. -->\n";
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

pub struct Page {
    destination: Destination,
    parts: Mutex<Vec<Part>>,
}

/// One problem's part of the page, or an error that came before any.
#[derive(Default)]
struct Part {
    title: String,
    time_limit: Duration,
    heading: Markup,
    table: Markup,
    sections: Vec<Markup>,
    /// Errors that come now are not this problem's.
    is_concluded: bool,
}

impl Page {
    pub fn new(path: &Path, problems: &[&Problem]) -> Result<Page> {
        let begins = |start: &[u8]| start.starts_with(OPENING.as_bytes());
        let kind = Kind { flag: "--html", noun: "page of judge's", usual_name: "report.html", begins };
        Ok(Page { destination: Destination::claim(path, kind, problems)?, parts: Mutex::default() })
    }

    pub fn begin(&self, problem: &Problem, limits: Limits) {
        let title = style::name(problem.title.as_ref().unwrap_or(&problem.target.id));
        let heading = html! {
            header {
                h1 { (title) }
                p.faint {
                    (time(limits.cpu)) ", " (size(limits.memory))
                    @for note in &problem.notes { " · " (style::name(note)) }
                }
            }
        };
        self.parts.lock().unwrap().push(Part { title, time_limit: limits.cpu, heading, ..Part::default() });
    }

    /// Also writes the page as it stands.
    pub fn add(&self, report: &Report) -> Result<()> {
        self.extend(|part| {
            let section = solution::section(report, part.time_limit)?;
            part.sections.push(section);
            std::io::Result::Ok(())
        })?;
        self.write()
    }

    pub fn add_error(&self, message: &str) {
        let section =
            html! { section { h2 { span.badge.doubt { "Error" } " No verdict" } (texts::plain(message)) } };
        self.extend(|part| part.sections.push(section));
    }

    pub fn conclude(&self, judgements: &[Judgement], limits: Limits) {
        self.extend(|part| {
            part.table = table::of_solutions(judgements, limits.cpu);
            part.is_concluded = true;
        });
    }

    fn extend<T>(&self, change: impl FnOnce(&mut Part) -> T) -> T {
        let mut parts = self.parts.lock().unwrap();
        let mut part = parts.pop_if(|part| !part.is_concluded).unwrap_or_default();
        let result = change(&mut part);
        parts.push(part);
        result
    }

    pub fn write(&self) -> Result<()> {
        let parts = self.parts.lock().unwrap();
        let page = html! {
            (PreEscaped(OPENING))
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { @if let [only] = &parts[..] { (only.title) " · " } "judge" }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    main {
                        @for part in parts.iter() {
                            (part.heading)
                            (part.table)
                            @for section in &part.sections { (section) }
                        }
                    }
                }
            }
        };
        self.destination.write(&page.into_string())
    }
}
