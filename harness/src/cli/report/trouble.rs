//! Errors, warnings and inconclusive runs, each with the input that it is about shown and saved.

use anyhow::{Error, Result};

use super::excerpt::{self, excerpt_of};
use super::files::Folder;
use super::{style, wording};
use crate::campaign::{Reason, Warning};
use crate::problem::Problem;
use crate::support::blob::Blob;
use crate::support::{paths, text};
use crate::trial::{Exhibit, Fault};

/// An error as safe text.
pub fn describe(error: &Error) -> String {
    let details = error.downcast_ref::<Fault>().map(fault_details).unwrap_or_default();
    with_details(&format!("{error:#}"), &details)
}

pub fn inconclusive(problem: &Problem, solution: &str, reason: &Reason) -> String {
    let details = match reason {
        Reason::ReferenceFails(fault) | Reason::BothCrash(fault) => fault_details(fault),
        Reason::Disputed { input, answer, output, .. } => {
            let outputs = [("reference", "reference.txt", answer), ("got", "got.txt", output)];
            exhibit(problem, &format!("{solution} and a reference differ"), input, &outputs)
        }
        Reason::NeedsChecker { input, answer, output } => {
            let outputs = [("expected", "expected.txt", answer), ("got", "got.txt", output)];
            exhibit(problem, &format!("{solution} gives another answer"), input, &outputs)
        }
        Reason::InputInDoubt { input, answer, output, .. } => {
            let expected = answer.iter().map(|answer| ("expected", "expected.txt", answer));
            let outputs: Vec<_> = expected.chain([("got", "got.txt", output)]).collect();
            exhibit(problem, &format!("{solution} fails on a doubtful input"), input, &outputs)
        }
        _ => String::new(),
    };
    with_details(&wording::reason(problem, solution, reason), &details)
}

/// Shows and saves an input and some outputs, each with its label and its file's name.
fn exhibit(problem: &Problem, title: &str, input: &Blob, outputs: &[(&str, &str, &Blob)]) -> String {
    let save = || {
        let folder = Folder::of(&problem.target.id, title, input)?;
        outputs.iter().try_for_each(|(_, file, text)| folder.keep(file, text).map(drop))?;
        Ok(folder)
    };
    let shown = [("input", input)].into_iter().chain(outputs.iter().map(|&(label, _, text)| (label, text)));
    let shown: String = shown.flat_map(|(label, text)| excerpt_of(label, text)).collect();
    format!("{shown}the input {}", whereabouts(save()))
}

/// The input that it is about is shown if it is short.
pub fn warning(problem: &Problem, warning: &Warning) -> String {
    let words = wording::warning(warning);
    let (label, input) = match warning {
        Warning::ExecutorAtFault { input, .. } => ("a resident or a fork differs from a new process", input),
        Warning::ReferenceOverflows { input, .. } => ("a reference overflows", input),
        Warning::ReferenceFails(fault) if fault.input.is_some() => {
            ("a reference fails", fault.input.as_ref().unwrap())
        }
        _ => return words,
    };
    let short =
        input.in_memory().filter(|text| text.len() <= 60).map(|text| text::escape(text.trim_ascii_end()));
    let shown = short.map(|text| format!(" `{}`", text.replace('\n', " / "))).unwrap_or_default();
    format!(
        "{}\nthe input{shown} {}",
        words.trim_end(),
        whereabouts(Folder::of(&problem.target.id, label, input))
    )
}

fn fault_details(fault: &Fault) -> String {
    let mut details: String = fault.input.iter().flat_map(|input| excerpt_of("input", input)).collect();
    details += &match &fault.exhibit {
        Some(Exhibit::Output(output)) => excerpt_of("output", output).unwrap_or_default(),
        Some(Exhibit::Dialogue(dialogue)) => excerpt::dialogue(dialogue),
        None => String::new(),
    };
    details += &excerpt::labelled("stderr", &excerpt::ending(&fault.stderr, 6));
    let Some(input) = &fault.input else { return details };
    let save = || {
        let folder = Folder::of(&fault.role.to_string(), &format!("a fault of {}", fault.name), input)?;
        match &fault.exhibit {
            Some(Exhibit::Output(output)) => drop(folder.keep("got.txt", output)?),
            Some(Exhibit::Dialogue(dialogue)) => {
                drop(folder.keep("dialogue.txt", &Blob::from(&dialogue[..]))?)
            }
            None => {}
        }
        Ok(folder)
    };
    let beside = if fault.exhibit.is_some() { ", beside what the solution said" } else { "" };
    format!("{details}the input {}{beside}", whereabouts(save()))
}

fn whereabouts(saved: Result<Folder>) -> String {
    match saved {
        Ok(folder) => format!("is saved as {}", style::path(&paths::tidy(&folder.input))),
        Err(error) => format!("is not saved: {}", style::name(&format!("{error:#}"))),
    }
}

fn with_details(message: &str, details: &str) -> String {
    format!("{}\n{}", text::escape(message.as_bytes()), anstream::adapter::strip_str(details))
        .trim_end()
        .to_owned()
}
