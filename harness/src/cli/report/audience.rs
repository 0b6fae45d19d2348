//! Who reads standard output. Standard error is always for people.

use std::ffi::OsString;
use std::io::{self, Write};

use anyhow::Error;
use serde_json::{Value, json};

use super::style::{BAD, WARNING, paint};
use super::trouble;
use crate::campaign::NoDescription;
use crate::support::text;
use crate::toolchain::MissingTool;

#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    People,
    /// `--json`: a line for each result.
    Script,
    /// `--events`: a line for each thing that happens.
    Plugin,
}

impl Audience {
    /// From the bare words, since a command line that cannot be parsed has its readers too.
    pub fn of(arguments: &[OsString]) -> Audience {
        let has = |flag: &str| arguments.iter().take_while(|word| *word != "--").any(|word| word == flag);
        match (has("--events"), has("--json")) {
            (true, _) => Audience::Plugin,
            (false, true) => Audience::Script,
            (false, false) => Audience::People,
        }
    }

    /// For people only.
    pub fn say(self, text: &str) -> io::Result<()> {
        if self == Audience::People { anstream::stdout().lock().write_all(text.as_bytes()) } else { Ok(()) }
    }

    /// For plugins only. `fields` gives an object.
    pub fn tell(self, event: &str, fields: impl FnOnce() -> Value) -> io::Result<()> {
        if self != Audience::Plugin {
            return Ok(());
        }
        let mut line = fields();
        line.as_object_mut().expect("fields are an object").shift_insert(0, "event".into(), event.into());
        io::stdout().lock().write_all(format!("{line}\n").as_bytes())
    }

    pub fn warn(self, message: &str) {
        print_warning(message);
        let _ = self.tell("warning", || json!({ "message": message }));
    }

    /// Gives the words that it used.
    pub fn error(self, error: &Error) -> String {
        let message = trouble::describe(error);
        let _ = writeln!(anstream::stderr(), "{} {message}", paint(BAD, "error:"));
        let _ = self.tell("error", || json!({ "message": message, "missing": missing(error) }));
        message
    }

    /// The last line of `--json` when the exit code is 2.
    pub fn end_with_error(self, message: &str) {
        if self == Audience::Script {
            let _ = writeln!(io::stdout(), "{}", json!({ "error": message }));
        }
    }
}

/// What the user could supply to cure the error.
fn missing(error: &Error) -> Value {
    match error.downcast_ref::<MissingTool>() {
        Some(MissingTool { program, language, installer }) => {
            json!({ "what": "compiler", "program": program, "language": language, "install": installer })
        }
        None if error.is::<NoDescription>() => json!({ "what": "description" }),
        None => Value::Null,
    }
}

pub fn print_warning(message: &str) {
    let _ =
        writeln!(anstream::stderr(), "{} {}", paint(WARNING, "warning:"), text::escape(message.as_bytes()));
}
