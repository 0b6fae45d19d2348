//! Competitive Companion's message, and the folder that it becomes.

use anyhow::{Result, ensure};
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::cli::new::{Draft, Template};
use crate::support::units;
use crate::toolchain::Site;

const MAX_SAMPLES: usize = 1000;
/// At four bytes a character, still within a file name's 255.
const MAX_NAME_CHARACTERS: usize = 48;

const INTERACTIVE: &str = r#"
# This problem is interactive. Its samples are the two sides of a dialogue, which cannot be judged
# as tests, so they are in dialogues/. `judge new . --interactor` begins an interactor, whose inputs
# go in tests/.
"#;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    name: String,
    /// The judge, and after ` - ` the contest if there is one.
    group: Option<String>,
    url: Option<String>,
    interactive: Option<bool>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    tests: Vec<SampleTest>,
    input: Option<Channel>,
    output: Option<Channel>,
}

#[derive(Deserialize)]
struct SampleTest {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
enum Channel {
    Stdin,
    Stdout,
    File {
        file_name: String,
    },
    /// The newest download that matches a pattern: the contestant runs the solution, on any streams.
    Regex,
}

impl Message {
    pub fn folder_name(&self) -> String {
        let name = shortened(&hyphenated(&self.name));
        if name.is_empty() { "problem".into() } else { name }
    }

    /// `None` if the message names no contest and no judge.
    pub fn contest_folder_name(&self) -> Option<String> {
        let group = self.group.as_deref()?;
        let name = match group.split_once(" - ") {
            Some((judge, contest)) if contest.contains(judge) => hyphenated(contest),
            _ => hyphenated(group),
        };
        let short = shortened(&name);
        // The divisions of one round may differ only at the end.
        let mark = format!("-{:04x}", xxh3_64(name.as_bytes()) as u16);
        (!name.is_empty()).then(|| if short == name { name } else { short + &mark })
    }

    pub fn draft(&self, template: &Template) -> Result<Draft> {
        ensure!(self.tests.len() <= MAX_SAMPLES, "it has more than {MAX_SAMPLES} samples");
        let mut draft = Draft::new(&self.name, template, self.file_io()?);
        draft.set("tests", "tests");
        let site = self.url.as_deref().and_then(Site::of_url).map(|site| site.to_string());
        let optional = [
            ("time_limit", self.time()),
            ("memory_limit", self.memory()),
            ("site", site),
            ("submit", self.url.clone()),
        ];
        for (key, value) in optional {
            value.into_iter().filter(|value| !value.is_empty()).for_each(|value| draft.set(key, value));
        }
        let (folder, advice) = if self.is_interactive() { ("dialogues", INTERACTIVE) } else { ("tests", "") };
        draft.add_settings(advice);
        let has_answers = self.has_answers();
        for (number, sample) in (1..).zip(&self.tests) {
            draft.add_file(format!("{folder}/{number}.in"), sample.input.as_str());
            if has_answers {
                draft.add_file(format!("{folder}/{number}.ans"), sample.output.as_str());
            }
        }
        Ok(draft)
    }

    /// What was received, and what the user still has to supply.
    pub fn summary(&self) -> String {
        let samples = match self.tests.len() {
            _ if self.is_interactive() => "interactive, so it needs an interactor and tests".into(),
            0 => "no samples".into(),
            _ if !self.has_answers() => "samples without answers".into(),
            1 => "1 sample".into(),
            count => format!("{count} samples"),
        };
        let time = self.time().unwrap_or("no time limit given".into());
        let memory = self.memory().unwrap_or("no memory limit given".into());
        let streams = match self.input {
            Some(Channel::Regex) => ", on standard input and output",
            _ if self.file_io().is_ok_and(|names| names != ["", ""]) => ", with files for input or output",
            _ => "",
        };
        format!("{samples}, {time}, {memory}{streams}")
    }

    fn is_interactive(&self) -> bool {
        self.interactive == Some(true)
    }

    /// Outputs that are all blank were not on the page, and would pass a solution that prints nothing.
    fn has_answers(&self) -> bool {
        self.tests.iter().any(|sample| !sample.output.trim().is_empty())
    }

    fn time(&self) -> Option<String> {
        self.time_limit.map(|ms| format!("{ms}ms")).filter(|text| units::parse_time(text).is_ok())
    }

    fn memory(&self) -> Option<String> {
        self.memory_limit.map(|mb| format!("{mb}MB")).filter(|text| units::parse_size(text).is_ok())
    }

    fn file_io(&self) -> Result<[&str; 2]> {
        let names = [&self.input, &self.output].map(|stream| match stream {
            _ if self.is_interactive() || matches!(self.input, Some(Channel::Regex)) => "",
            Some(Channel::File { file_name }) => file_name,
            _ => "",
        });
        for name in names {
            let is_plain =
                name.chars().all(|c| c.is_alphanumeric() || "._- ".contains(c)) && !name.starts_with('.');
            ensure!(is_plain, "`{name}` is not a plain file name");
        }
        Ok(names)
    }
}

/// Letters, digits and hyphens only, so it cannot lead out of the working folder.
fn hyphenated(title: &str) -> String {
    let title = title.to_lowercase();
    let words = title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}

fn shortened(name: &str) -> String {
    name.chars().take(MAX_NAME_CHARACTERS).collect::<String>().trim_end_matches('-').to_owned()
}
