//! What rules on a problem's outputs and inputs.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use super::stored_test::Placed;
use crate::compare::Comparison;

#[derive(Clone, Debug)]
pub enum Checker {
    BuiltIn(Comparison),
    Program(Helper),
}

impl Checker {
    pub fn program(&self) -> Option<&Helper> {
        if let Checker::Program(helper) = self { Some(helper) } else { None }
    }
}

/// A checker, interactor or input validator.
#[derive(Clone, Debug)]
pub struct Helper {
    pub protocol: Protocol,
    /// The main source file, or an executable.
    pub source: PathBuf,
    pub args: Vec<String>,
    pub files: Vec<Placed>,
    /// What its package allows it, which counts where that is more than helpers usually get.
    pub time: Duration,
    pub memory: u64,
}

impl Helper {
    pub fn new(protocol: Protocol, source: PathBuf) -> Self {
        Self { protocol, source, args: Vec::new(), files: Vec::new(), time: Duration::ZERO, memory: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Protocol {
    Testlib,
    Kattis,
    /// Never an interactor's.
    Cms,
}

/// `PROTOCOL:FILE`.
fn named_program(text: &str) -> Option<Helper> {
    let (protocol, file) = text.split_once(':').filter(|(_, file)| !file.is_empty())?;
    Some(Helper::new(protocol.parse().ok()?, file.into()))
}

impl FromStr for Helper {
    type Err = String;
    fn from_str(text: &str) -> Result<Helper, String> {
        named_program(text)
            .filter(|helper| helper.protocol != Protocol::Cms)
            .ok_or("say which protocol the program speaks: `testlib:FILE` or `kattis:FILE`".into())
    }
}

impl FromStr for Checker {
    type Err = String;
    fn from_str(text: &str) -> Result<Checker, String> {
        let names_a_file = text.rsplit_once('.').is_some_and(|(_, end)| end.chars().all(char::is_alphabetic));
        let names_a_protocol = text.split_once(':').is_some_and(|(word, _)| word.parse::<Protocol>().is_ok());
        if names_a_file || names_a_protocol {
            named_program(text).map(Checker::Program).ok_or(
                "say which protocol the program speaks: `testlib:FILE`, `kattis:FILE` or `cms:FILE`".into(),
            )
        } else {
            text.parse().map(Checker::BuiltIn)
        }
    }
}
