//! Competitive Companion's message, and the folder that it becomes.

use anyhow::{Result, ensure};
use serde::Deserialize;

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
    /// Letters, digits and hyphens only, so it cannot lead out of the working folder.
    pub fn folder_name(&self) -> String {
        let name = self.name.to_lowercase();
        let words: Vec<_> =
            name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let name: String = words.join("-").chars().take(MAX_NAME_CHARACTERS).collect();
        if name.is_empty() { "problem".into() } else { name.trim_end_matches('-').into() }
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
