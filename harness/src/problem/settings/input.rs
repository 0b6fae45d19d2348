//! The `input` setting: a description, and where it was written, so that errors can point there.

use std::convert::Infallible;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Result, bail};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use crate::description::Description;
use crate::support::diagnostic::Diagnostic;
use crate::support::text;

#[derive(Clone, Debug)]
pub struct InputSetting {
    text: String,
    /// Where the value starts in its TOML file.
    start: usize,
    /// That file's path and text.
    home: Option<(Box<Path>, String)>,
}

impl FromStr for InputSetting {
    type Err = Infallible;
    fn from_str(text: &str) -> Result<InputSetting, Infallible> {
        Ok(InputSetting { text: text.to_owned(), start: 0, home: None })
    }
}

impl<'de> Deserialize<'de> for InputSetting {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Spanned::<String>::deserialize(deserializer)?;
        Ok(InputSetting { start: text.span().start, text: text.into_inner(), home: None })
    }
}

impl InputSetting {
    pub fn found_in(&mut self, file: &Path, file_text: &str) {
        self.home = Some((file.into(), file_text.to_owned()));
    }

    /// The file that `@FILE` names.
    pub fn file(&self) -> Option<Box<Path>> {
        self.text.strip_prefix('@').map(|name| self.folder().join(name).into())
    }

    fn folder(&self) -> &Path {
        self.home.as_ref().and_then(|(file, _)| file.parent()).unwrap_or(Path::new(""))
    }

    pub fn parse(&self) -> Result<Description> {
        if let Some(file) = self.file() {
            return Ok(Description::parse(&text::read_settings(&file)?, &file.to_string_lossy())?);
        }
        let looks_like_a_file = !self.text.contains([':', ' ', '"']) && self.text.contains('.');
        if looks_like_a_file || self.folder().join(&self.text).is_file() {
            bail!(
                "`input` takes a description, not a file name; to read one from a file, write @{}",
                self.text
            );
        }
        let origin =
            self.home.as_ref().map_or("--input".into(), |(file, _)| format!("{} (input)", file.display()));
        Ok(Description::parse(&self.text, &origin).map_err(|error| self.placed(error))?)
    }

    /// Moves an error into the TOML file, where the description stands there with no escapes.
    fn placed(&self, error: Diagnostic) -> Diagnostic {
        let Some((file, source)) = &self.home else { return error };
        let Some(offset) = source[self.start..].find(&error.source).map(|at| self.start + at) else {
            return error;
        };
        let span = error.span.start + offset..error.span.end + offset;
        Diagnostic { origin: file.display().to_string(), source: source.clone(), span, ..error }
    }
}
