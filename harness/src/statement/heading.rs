//! Headings. "Input" opens a section the first time, and a sample after that.

use super::pattern::pattern;
use super::table::tables;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Section {
    Story,
    Constraints,
    Input,
    Output,
    /// Notes, and what explains a sample.
    Notes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heading {
    Of(Section),
    SampleInput,
    SampleOutput,
    Interaction,
    /// What follows holds only for some of the tests.
    Scoring,
}

tables! {
    TITLES: Heading {
        "problem statement|statement|problem description|description|legend" => Heading::Of(Section::Story),
            as in "problem statement";
        "constraints?|limits|restrictions" => Heading::Of(Section::Constraints), as in "constraints";
        "inputs?" => Heading::Of(Section::Input), as in "input";
        "outputs?" => Heading::Of(Section::Output), as in "outputs";
        "notes?|hints?|explanations?|examples?|samples?" => Heading::Of(Section::Notes), as in "note";
        "(?:sample|example) inputs?|input (?:sample|example)" => Heading::SampleInput, as in "sample input";
        "(?:sample|example) outputs?|output (?:sample|example)|output for (?:the )?sample input"
            => Heading::SampleOutput, as in "example output";
        "interaction|inputs? and outputs?" => Heading::Interaction, as in "input and output";
        "partial scores?|scoring|subtasks?" => Heading::Scoring, as in "partial score";
    }
}

pub struct Title<'a> {
    pub heading: Heading,
    /// The 2 of "Sample Input 2".
    pub number: Option<u32>,
    /// What follows it on its line.
    pub rest: &'a str,
}

/// How far a reader has come in a statement.
#[derive(Default)]
pub struct Outline {
    has_input: bool,
    is_past_input: bool,
}

impl Outline {
    /// The title that this line is, or starts with.
    pub fn read<'a>(&mut self, line: &'a str) -> Option<Title<'a>> {
        let mut title = title(line).or_else(|| self.opening(line))?;
        let is_of_sample = self.is_past_input || title.number.is_some();
        title.heading = match title.heading {
            Heading::Of(Section::Input) if is_of_sample => Heading::SampleInput,
            Heading::Of(Section::Output) if is_of_sample => Heading::SampleOutput,
            heading => heading,
        };
        self.has_input |= title.heading == Heading::Of(Section::Input);
        self.is_past_input |=
            self.has_input && !matches!(title.heading, Heading::Of(Section::Input | Section::Constraints));
        Some(title)
    }

    /// These words show the section even under a wrong heading.
    fn opening<'a>(&self, line: &'a str) -> Option<Title<'a>> {
        let opens = !self.is_past_input && pattern!(r"(?i)^(?:the )?input is given .* format").is_match(line);
        opens.then_some(Title { heading: Heading::Of(Section::Input), number: None, rest: line })
    }
}

/// The title that a line is, whatever came before it.
pub fn title(line: &str) -> Option<Title<'_>> {
    let form = pattern!(
        r"(?i)^(?:the )?(?<name>[a-z ]{4,30}?)(?: format| specification| description| data| protocol)?",
        r"(?: ?#?(?<number>\d{1,3}))? ?(?:copy)?(?:[:.]?$|: )"
    );
    let line = line.trim();
    let found = form.captures(line)?;
    let name = found["name"].to_lowercase();
    let heading = *TITLES.first(&name).filter(|hit| hit.words() == name)?.meaning();
    let rest = &line[found[0].len()..];
    // "Note: …" is a sentence of the section that it stands in.
    let is_aside = !rest.is_empty()
        && matches!(
            heading,
            Heading::Of(Section::Story | Section::Notes) | Heading::Interaction | Heading::Scoring
        );
    let number = found.name("number").and_then(|digits| digits.as_str().parse().ok());
    (!is_aside).then_some(Title { heading, number, rest })
}
