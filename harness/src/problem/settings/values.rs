//! The values of settings, read alike from a flag and from TOML.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::InputSetting;
use crate::problem::{Expectation, Verdict};
use crate::support::shapes::{OneOrMany, Parsed, list};
use crate::support::shell;
use crate::support::units;

#[derive(Clone, Copy, Debug)]
pub struct Time(pub Duration);

impl FromStr for Time {
    type Err = String;
    fn from_str(text: &str) -> Result<Time, String> {
        units::parse_time(text).map(Time)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Size(pub u64);

impl FromStr for Size {
    type Err = String;
    fn from_str(text: &str) -> Result<Size, String> {
        units::parse_size(text).map(Size)
    }
}

#[derive(Clone, Debug)]
pub struct Generator {
    pub file: PathBuf,
    pub arguments: Vec<String>,
}

impl Generator {
    fn from_words(words: Vec<String>) -> Result<Generator, String> {
        let (file, arguments) = words.split_first().ok_or("name the generator's file")?;
        Ok(Generator { file: file.into(), arguments: arguments.to_vec() })
    }
}

impl FromStr for Generator {
    type Err = String;
    /// A file's name may hold spaces, so only text with `{seed}` in it is split into arguments.
    fn from_str(text: &str) -> Result<Generator, String> {
        let words = if text.contains("{seed}") { shell::split(text) } else { Some(vec![text.to_owned()]) };
        Generator::from_words(words.ok_or("a quote is not closed")?)
    }
}

impl<'de> Deserialize<'de> for Generator {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match OneOrMany::<Parsed<String>>::deserialize(deserializer)? {
            OneOrMany::One(Parsed(text)) => text.parse(),
            OneOrMany::Many(words) => {
                Generator::from_words(words.into_iter().map(|Parsed(word)| word).collect())
            }
        }
        .map_err(D::Error::custom)
    }
}

/// The files that a solution reads and writes. An empty name means the standard stream.
#[derive(Clone, Debug, Default)]
pub struct FileIo {
    pub input: String,
    pub output: String,
}

impl FileIo {
    pub fn new(input: &str, output: &str) -> Result<FileIo, String> {
        match [input, output].iter().find(|name| name.contains('/') || matches!(**name, "." | "..")) {
            Some(name) => Err(format!("`{name}` must be a plain file name, with no folder")),
            None => Ok(FileIo { input: input.to_owned(), output: output.to_owned() }),
        }
    }
}

impl FromStr for FileIo {
    type Err = String;
    fn from_str(text: &str) -> Result<FileIo, String> {
        match text.split_once(',') {
            Some((input, output)) => FileIo::new(input.trim(), output.trim()),
            None => FileIo::new(&format!("{text}.in"), &format!("{text}.out")),
        }
    }
}

impl<'de> Deserialize<'de> for FileIo {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match &list::<_, String>(deserializer)?[..] {
            [name] => name.parse(),
            [input, output] => FileIo::new(input, output),
            _ => Err("give one name, or a list of two: the input's and the output's".into()),
        }
        .map_err(D::Error::custom)
    }
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub file: PathBuf,
    /// The ranges that it can do, each as `--set` takes it.
    pub set: Vec<String>,
}

impl FromStr for Reference {
    type Err = String;
    fn from_str(file: &str) -> Result<Reference, String> {
        Ok(Reference { file: file.into(), set: Vec::new() })
    }
}

impl<'de> Deserialize<'de> for Reference {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct ReferenceTable {
            file: PathBuf,
            #[serde(default, deserialize_with = "ranges")]
            set: Vec<String>,
        }
        struct ReferenceVisitor;
        impl<'de> Visitor<'de> for ReferenceVisitor {
            type Value = Reference;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a file name, or a table with `file` and `set`")
            }
            fn visit_str<E: Error>(self, file: &str) -> Result<Reference, E> {
                file.parse().map_err(E::custom)
            }
            fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Reference, A::Error> {
                let ReferenceTable { file, set } =
                    ReferenceTable::deserialize(MapAccessDeserializer::new(table))?;
                Ok(Reference { file, set })
            }
        }
        deserializer.deserialize_any(ReferenceVisitor)
    }
}

/// A table of names and ranges, each as `--set` takes it.
fn ranges<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    let table = BTreeMap::<String, Parsed<String>>::deserialize(input)?;
    Ok(table.iter().map(|(name, Parsed(range))| format!("{name}={range}")).collect())
}

fn points<'de, D: Deserializer<'de>>(input: D) -> Result<f64, D::Error> {
    let Parsed::<String>(text) = Parsed::deserialize(input)?;
    as_points(&text).ok_or(D::Error::custom("points are a number, from 0 to 1e9"))
}

fn as_points(text: &str) -> Option<f64> {
    text.parse().ok().filter(|points| (0.0..=1e9).contains(points))
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StatedSubtask {
    pub name: Option<String>,
    #[serde(deserialize_with = "points")]
    pub points: f64,
    #[serde(default, deserialize_with = "ranges")]
    pub set: Vec<String>,
    pub input: Option<InputSetting>,
    /// Globs.
    #[serde(default, deserialize_with = "list")]
    pub tests: Vec<String>,
    #[serde(default)]
    pub scoring: Scoring,
}

/// How a subtask's points come from its tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Scoring {
    /// By the worst of them.
    #[default]
    Min,
    /// Each is worth an equal part.
    Sum,
}

/// A solution that must be caught with one of these verdicts.
#[derive(Clone, Debug)]
pub struct Wrong {
    pub file: PathBuf,
    pub verdicts: Vec<Verdict>,
    pub score: Option<f64>,
}

impl Wrong {
    /// Each word is a verdict, but one may be a score.
    fn new<'a>(file: &str, words: impl Iterator<Item = &'a str>) -> Result<Wrong, String> {
        let (mut verdicts, mut score) = (Vec::new(), None);
        for word in words.map(str::trim) {
            match as_points(word) {
                Some(_) if score.is_some() => return Err(format!("`{file}` has two scores")),
                Some(points) => score = Some(points),
                None => verdicts.push(word.parse()?),
            }
        }
        if verdicts.is_empty() && score.is_some() {
            verdicts = Expectation::FAILURES.into();
        }
        if verdicts.is_empty() || verdicts.contains(&Verdict::Ac) {
            return Err(format!("`{file}` is a wrong solution, so it needs a failing verdict such as WA"));
        }
        Ok(Wrong { file: file.into(), verdicts, score })
    }

    pub fn table<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Wrong>, D::Error> {
        #[derive(Deserialize)]
        struct Row(#[serde(deserialize_with = "list")] Vec<Parsed<String>>);
        let rows = BTreeMap::<String, Row>::deserialize(input)?.into_iter();
        rows.map(|(file, Row(words))| Wrong::new(&file, words.iter().map(|Parsed(word)| &**word)))
            .collect::<Result<_, _>>()
            .map_err(D::Error::custom)
    }
}

impl FromStr for Wrong {
    type Err = String;
    fn from_str(text: &str) -> Result<Wrong, String> {
        let (file, words) = text.rsplit_once('=').ok_or("write FILE=VERDICT, such as slow.cpp=TLE")?;
        Wrong::new(file, words.split(','))
    }
}
