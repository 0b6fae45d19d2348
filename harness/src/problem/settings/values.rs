//! The values of settings, read alike from a flag and from TOML.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::problem::Verdict;
use crate::support::shapes::{OneOrMany, Parsed, list};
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
        let words = if text.contains("{seed}") { shlex::split(text) } else { Some(vec![text.to_owned()]) };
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
            #[serde(default)]
            set: BTreeMap<String, Parsed<String>>,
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
                Ok(Reference {
                    file,
                    set: set.iter().map(|(name, Parsed(range))| format!("{name}={range}")).collect(),
                })
            }
        }
        deserializer.deserialize_any(ReferenceVisitor)
    }
}

/// A solution that must be caught with one of these verdicts.
#[derive(Clone, Debug)]
pub struct Wrong {
    pub file: PathBuf,
    pub verdicts: Vec<Verdict>,
}

impl Wrong {
    fn new(file: &str, verdicts: Vec<Verdict>) -> Result<Wrong, String> {
        if verdicts.is_empty() || verdicts.contains(&Verdict::Ac) {
            return Err(format!("`{file}` is a wrong solution, so it needs a failing verdict such as WA"));
        }
        Ok(Wrong { file: file.into(), verdicts })
    }

    pub fn table<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Wrong>, D::Error> {
        #[derive(Deserialize)]
        struct Verdicts(#[serde(deserialize_with = "list")] Vec<Parsed<Verdict>>);
        let rows = BTreeMap::<String, Verdicts>::deserialize(input)?.into_iter();
        rows.map(|(file, Verdicts(verdicts))| {
            Wrong::new(&file, verdicts.into_iter().map(|Parsed(v)| v).collect())
        })
        .collect::<Result<_, _>>()
        .map_err(D::Error::custom)
    }
}

impl FromStr for Wrong {
    type Err = String;
    fn from_str(text: &str) -> Result<Wrong, String> {
        let (file, verdicts) = text.rsplit_once('=').ok_or("write FILE=VERDICT, such as slow.cpp=TLE")?;
        Wrong::new(file, verdicts.split(',').map(|own| own.trim().parse()).collect::<Result<_, _>>()?)
    }
}
